import "./conversation.css";
import { useMemo } from "preact/hooks";
import type { ShownTurn } from "../../../report/shown-turn.ts";
import { counted } from "../../../text/format.ts";
import { useQuery } from "../data.ts";
import { Filter, Words, wordsOf } from "../parts/filter.tsx";
import { Answered, Empty } from "../parts/notice.tsx";
import { amendRoute, linkTo, type Route } from "../route.ts";
import { useTitle } from "../title.ts";
import { Contents, type Entry } from "./contents.tsx";
import { Heading, Linked } from "./heading.tsx";
import { turnMatches } from "./matching.ts";
import { ChangeRow, CommitRow, changeMatches, commitMatches } from "./outcome.tsx";
import { changeId, indexInView, linkWithin, turnId, useTarget, useTurnKeys } from "./places.ts";
import { Turn, titleOf } from "./turn.tsx";
import { type Commit, keysOf, type Outline, useSession } from "./use-session.ts";
import { sourceOf } from "./words.tsx";

/** Besides `id` and `turn`, the address may have a `change` (a path), a `part` and a `filter`. */
export function Conversation({ route }: { route: Route }) {
  return <Followed key={route.id} route={route} />;
}

function Followed({ route }: { route: Route }) {
  const asked = useQuery("session", { id: route.id }, { follow: true });
  return <Answered asked={asked}>{(outline) => <Session key={outline.session_id} {...{ outline, route }} />}</Answered>;
}

const isOf = (turn: ShownTurn, { prompt_numbers }: Commit) =>
  keysOf(turn).some((key) => prompt_numbers.includes(Number(key)));

function Session({ outline, route }: { outline: Outline; route: Route }) {
  const { filter } = route;
  const repo = outline.repo_path;
  const words = useMemo(() => wordsOf(filter), [filter]);
  const { turns, hasSteps, isSearching, outcome, caveats, askWhole } = useSession(outline, words.length > 0);
  const shown = useMemo(() => turns.filter((turn) => turnMatches(turn, words)), [turns, words]);
  const changes = useMemo(() => outcome?.changes.filter((each) => changeMatches(each, words)) ?? [], [outcome, words]);
  const commits = outcome?.commits.filter((each) => commitMatches(each, words)) ?? [];

  const named = route.turn && turns.find((turn) => keysOf(turn).includes(route.turn ?? ""))?.key;
  useTarget(
    route.change ? changeId(route.change) : named ? turnId(named) : route.part,
    filter,
    `${hasSteps} ${!!outcome}`,
  );
  useTurnKeys(shown.map(({ key }) => key));
  useTitle(outline.title);

  /** Matches are read from the top. Once the filter is cleared, the turn that was found stays in view. */
  function changeFilter(text: string): void {
    const reading = text ? undefined : shown[indexInView(shown.map(({ key }) => turnId(key)))];
    if (text) scrollTo(0, 0);
    amendRoute({ filter: text, turn: reading?.key, change: undefined, part: undefined });
  }

  // Moving changes the address, and should not draw every turn again.
  const conversation = useMemo(() => {
    const changed = new Set(outcome?.changes.map(({ path }) => path));
    return shown.map((turn) => (
      <Turn
        key={turn.prompt_id ?? turn.key}
        turn={turn}
        id={turnId(turn.key)}
        href={linkWithin({ turn: turn.key })}
        linkToFile={(change) => (changed.has(change) ? linkWithin({ change }) : undefined)}
        linkToCode={(path, line) => linkTo("code", { repo, path, line })}
        onAbridged={() => askWhole(turn.key)}
      >
        {outcome?.commits.map((commit) => isOf(turn, commit) && <CommitRow commit={commit} repo={repo} />)}
      </Turn>
    ));
  }, [shown, outcome]);

  const high = changes.filter(({ level }) => level === "high").length;
  const part = (id: string, title: string, count: number, more = ""): Entry[] =>
    count ? [{ id, title, href: linkWithin({ part: id, filter }), note: count + more }] : [];
  const entries = [
    ...shown.map((turn) => ({
      id: turnId(turn.key),
      href: linkWithin({ turn: turn.key, filter }),
      label: turn.number ?? "·",
      title: titleOf(turn),
      note: [sourceOf(turn.intent?.source), turn.files.length && counted(turn.files.length, "file")]
        .filter(Boolean)
        .join(" · "),
    })),
    ...part("changes", "Changes", changes.length, high ? `, ${high} high` : ""),
    ...part("commits", "Commits", commits.length),
  ];
  const found = Object.entries({ turn: shown, change: changes, commit: commits })
    .flatMap(([noun, { length }]) => (length ? counted(length, noun) : []))
    .join(", ");
  const notes = [...caveats, ...(route.turn && !named && hasSteps ? [`There is no turn ${route.turn}.`] : [])];

  return (
    <Words.Provider value={words}>
      <div class="session column">
        <Heading outline={outline} />
        <div class="session-side">
          <Filter value={filter} onChange={changeFilter} />
          <Contents entries={entries} />
        </div>
        <div class="session-body">
          <p class="session-found quiet" role="status">
            {words.length > 0 && (isSearching ? "Searching…" : found ? `Found in ${found}` : "No match")}
          </p>
          {notes.map((note) => (
            <p class="session-caveat">{note}</p>
          ))}
          <section>
            <h2 class="unseen">Conversation</h2>
            {conversation}
            {turns.length === 0 && hasSteps && <Empty title="This session has no turns" />}
            <Linked how="Continued in" sessions={words.length > 0 ? [] : outline.continued_by} />
          </section>
          {changes.length > 0 && (
            <section id="changes" tabIndex={-1}>
              <h2>Net changes, by impact</h2>
              <div class="card">
                {changes.map((change) => (
                  <ChangeRow key={change.path} {...{ change, turns, repo }} open={change.path === route.change} />
                ))}
              </div>
            </section>
          )}
          {commits.length > 0 && (
            <section id="commits" tabIndex={-1}>
              <h2>Commits</h2>
              <div class="card">
                {commits.map((commit) => (
                  <CommitRow commit={commit} repo={repo} turns={turns.filter((turn) => isOf(turn, commit))} />
                ))}
              </div>
            </section>
          )}
        </div>
      </div>
    </Words.Provider>
  );
}
