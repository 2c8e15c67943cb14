import { useContext, useState } from "preact/hooks";
import type { ShownStep } from "../../../report/shown-turn.ts";
import { counted } from "../../../text/format.ts";
import { Marked, Words } from "../parts/filter.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Fold } from "./fold.tsx";
import { stepMatches } from "./matching.ts";
import { EditTally, FoldedStep, type StepActions } from "./step.tsx";
import { Line } from "./words.tsx";

/** More calls in a row than this are folded together. */
const LONGEST_OPEN_RUN = 5;

const DECISIONS = {
  correction: "Added while it worked",
  answer: "Answered",
  refusal: "Refused a call",
  "plan-refusal": "Refused the plan",
};

/** The key stays with a step while others come and go, so that its fold stays open. */
type Keyed = { key: string; step: ShownStep };

const isFolded = ({ type, subagent }: ShownStep) => subagent || type === "call" || type === "thinking";

function Run({ run, ...actions }: { run: Keyed[] } & StepActions) {
  const isFiltered = useContext(Words).length > 0;
  const rows = () => run.map(({ key, step }) => <FoldedStep key={key} step={step} {...actions} />);
  const steps = run.map(({ step }) => step);
  const calls = steps.filter((step) => step.type === "call");
  const tools = [...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, own]) => `${tool} ×${own.length}`);
  const failures = calls.filter(({ failed }) => failed).length;
  const isShort = isFiltered || run.length <= LONGEST_OPEN_RUN;
  const heading = (
    <>
      <span class="step-tool">{counted(run.length, "step")}</span>
      <span class="step-summary quiet">{tools.join(", ")}</span>
      {failures > 0 && <span class="tag high">{failures} failed</span>}
      <EditTally steps={steps} />
    </>
  );
  return (
    <Fold class="turn-run card" heading={isShort ? undefined : heading}>
      {rows}
    </Fold>
  );
}

function OpenStep({ step }: { step: ShownStep }) {
  const isFiltered = useContext(Words).length > 0;
  if (step.type === "call") return null;
  if (step.type === "decision") {
    return (
      <div class="step turn-decision">
        <p class="turn-label">{DECISIONS[step.kind]}</p>
        {step.question && (
          <p class="quiet">
            The assistant asked: <Marked text={step.question} />
          </p>
        )}
        <p class="turn-prompt">
          <Marked text={step.text} />
        </p>
      </div>
    );
  }
  const text = () => <Markdown text={step.text} />;
  if (step.type !== "plan") return <div class="step turn-reply">{text()}</div>;
  const heading = (
    <>
      <span class="step-tool edit">The assistant's plan</span>
      <span class="step-summary plan">
        <Line text={step.text.match(/[^\s#].*/)?.[0] ?? ""} />
      </span>
      <span class="tag low">approved</span>
    </>
  );
  return (
    <Fold class="step turn-plan card" heading={heading} open={isFiltered}>
      {text}
    </Fold>
  );
}

/** Replies, plans and decisions stand in the open, with what was done between them folded. */
export function Steps({ steps, ...actions }: { steps: ShownStep[] } & StepActions) {
  const words = useContext(Words);
  const seen = new Map<string, number>();
  const groups: [Keyed, ...Keyed[]][] = [];
  for (const step of steps) {
    const kind = step.subagent ? "subagent" : step.type;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    if (!stepMatches(step, words)) continue;
    const keyed = { key: `${kind} ${seen.get(kind)}`, step };
    const last = groups.at(-1);
    if (last && isFolded(last[0].step) && isFolded(step)) last.push(keyed);
    else groups.push([keyed]);
  }
  return groups.flatMap((group, index) => {
    const [{ key, step }] = group;
    const isAssistantsTurn =
      step.type !== "decision" && (groups[index - 1]?.[0].step.type ?? "decision") === "decision";
    return [
      isAssistantsTurn && (
        <p key={`before ${key}`} class="turn-label">
          Assistant
        </p>
      ),
      isFolded(step) ? <Run key={key} run={group} {...actions} /> : <OpenStep key={key} step={step} />,
    ];
  });
}

export function FoldedSteps({ steps, ...actions }: { steps: ShownStep[] } & StepActions) {
  const words = useContext(Words);
  const [isOpen, setOpen] = useState(false);
  const count = isOpen ? 0 : steps.filter((step) => stepMatches(step, words)).length;
  if (count === 0) return <Steps steps={steps} {...actions} />;
  return (
    <button type="button" class="text-button turn-more" onClick={() => setOpen(true)}>
      Show {counted(count, "matching step")}
    </button>
  );
}
