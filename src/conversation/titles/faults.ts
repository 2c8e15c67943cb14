/** What keeps a phrase from making sense by itself. The patterns are English: other languages go by place and evidence. */

/** The stems of verbs that say how code changes. */
const CHANGES = `add fix implement creat mak mov extract remov delet drop replac updat renam support handl wir writ rewrit refactor
  chang us allow avoid prevent stop keep skip show print log retr cach rais lower limit convert migrat switch split merg simplif
  document test cover validat reject expos introduc put set enabl disabl sort filter pars build generat restor revert
  guard ensur wrap includ extend inline clean unif consolidat bump upgrad stream track stor sav load preserv dedup tighten round
  treat delay reus fold spool surfac port check lock apply increas reduc adjust align center hid display render resiz animat redesign
  improv optimi[sz] configur install initiali[sz] integrat connect send expand reorder rework restructur resolv translat defin register`;

const NAMES_CHANGE = new RegExp(
  `^(?:\\S+: |(?:we|you) (?:should|must|need to) |I(?:['’]ve)? |\\w+ly )?(?:${CHANGES.split(/\s+/).join("|")}|modif|built)(?:.?(?:e|ed|ing|y))? |^(?:\\S+ ){1,6}now (?!has|is )\\w+s `,
  "iu",
);

/** Verbs are without number, but a sentence that only says how things stand shows it by a few small words. */
const OBSERVES =
  /^(?:the|a|an|all|no|our|my|there|what|I|we|it|this|that|as|since|if|when)\b|^(?:(?!(?:that|which|when|where|if|so|to) )\S+ ){1,7}(?:is|are|was|were|has|have|had|does|will|would|already|\w+n['’]t)\b/i;

export type Form = "change" | "observation" | "other" | "foreign";

export const formOf = (text: string): Form =>
  NAMES_CHANGE.test(text) ? "change" : OBSERVES.test(text) ? "observation" : "other";

/** It is about how to work, or where the work came from. */
export const PROCESS =
  /\b(commits|committed|commit \d|rebase|new branch|branch off|(on|one|this|the) branch|PRs?|(sub)?agents? (dev|review|per)|subagent|review\w*|findings|feedback|keep \w+ing|continue|(task|phase|step) \d+)\b/i;

/** Three words or fewer. */
export const SHORT = /^\S*(?: \S+){0,2}$(?<![\u0e00-\u0e7f\u3040-\u9fff].{7,})/;

/** Each with its weight. */
const FAULTS: [RegExp, number][] = [
  [SHORT, 1.2],
  // It points at something that it does not name. Late in a sentence, "it" stands for something earlier in that.
  [
    /^.{0,40}\b(th(is|ese|ose|em|ere(?! is| are))|it)\b|\b(this|here|my|your?|suggested|above|again|too|as well|ones|maybe|previously|thing|same (?!\w+ as))\b|\bthat\b(?! \S+ \S)|#\d(?!\d*\)$)|\b(do|for|with|address|tackle|option|point) \d|^\d/i,
    1,
  ],
  [PROCESS, 1],
  [/^(read|look|see|find|explor|investigat|verif|(re-?)?run|think|go|map|start|try|check (?!that))\w{0,3}\b/i, 1],
  // It tells how the work is going.
  [/\b(tests?|build|checks?|suite|lint\w*) (\w+ )?(pass(es|ed)?|clean|green)\b/i, 2],
  [/\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,8}\b|^(committed|pushed)\b|\b(is|are) (staged|committed|pushed)\b/i, 1.5],
  [/\b(complete[d]?|done|compiles?|works|task list|both)\b/i, 0.5],
  [/^(I|we|they|he|she)\b(?!['’]ve| \w+ed | should | must )|\?$/i, 0.4],
  // It is cut short, or is a condition with nothing to follow.
  [/(\.\.\.| (to|with|in|on|that|be|so|now|based))$|(^|, )(when|if|since|because)\b[^,]*$/i, 0.8],
  // It is mostly code, paths or figures.
  [/^(?=(?:\S+ ){3})(?!(?:(?:\S+ )*?[a-z'’-]+[,.:]?(?: |$)){3})[\0-\x7f]*$|(?:^| )`?[/~]\S{20}/i, 1],
];

export const faultsIn = (text: string): number =>
  FAULTS.reduce((sum, [pattern, weight]) => sum + (pattern.test(text) ? weight : 0), 0);
