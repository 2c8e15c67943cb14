/** Takes in the database and the settings of simple-ai-provenance, and changes neither. */

import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { join } from "node:path";
import { typedText } from "../assistants/claude/prompt.ts";
import { configFileIn } from "../config/load.ts";
import { settingOf } from "../config/settings.ts";
import { describeProblem, fromConfigFile } from "../config/sources.ts";
import { knownPrompts } from "../conversation/known-prompts.ts";
import { addCarried } from "../store/commits.ts";
import { forgottenOf } from "../store/forgotten.ts";
import { addPrompt, storedText } from "../store/prompts.ts";
import { writeInSteps } from "../store/write-in-steps.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { configFolder } from "../system/folders.ts";
import { portable } from "./paths.ts";
import type { ImportRun } from "./run.ts";
import { markOf } from "./seen-items.ts";
import { sessionWriter } from "./session-writer.ts";

interface TheirPrompt {
  prompt_id: string;
  session_id: string;
  repo_path: string;
  branch_name: string;
  cwd: string;
  prompt_text: string;
  timestamp: string;
  commit_hash: string | null;
}

const provenanceDatabase = ({ home }: Context): string => join(home, ".claude", "provenance", "provenance.db");

/** Returns the names of the settings that it copied. */
export async function importProvenance(run: ImportRun, failures: string[]) {
  const { context, store } = run;
  async function whenChanged<Result>(path: string, work: () => Result): Promise<Awaited<Result> | undefined> {
    const [file, log] = [path, `${path}-wal`].map((each) => statSync(each, { throwIfNoEntry: false }));
    const stamp = `${file?.size}:${file?.mtimeMs}:${log?.size ? log.mtimeMs : 0}`;
    if (!file || store.get("SELECT 1 FROM transcripts WHERE path = ? AND stamp = ?", path, stamp)) return undefined;
    try {
      const result = await work();
      store.run("INSERT OR REPLACE INTO transcripts (path, stamp) VALUES (?, ?)", path, stamp);
      return result;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failures.push(error.message);
      return undefined;
    }
  }
  const database = provenanceDatabase(context);
  await whenChanged(database, () => {
    const { prompts, otherRepositories } = readDatabase(database);
    for (const [key, ofSession] of Map.groupBy(prompts, (prompt) => prompt.session_id)) {
      takeSession(run, key, ofSession, otherRepositories);
    }
  });
  const settings = join(context.home, ".claude", "simple-ai-provenance-config.json");
  return (await whenChanged(settings, () => copySettings(context, settings))) ?? [];
}

type OtherRepositories = Map<string, { repo_path: string }[]>;

function readDatabase(path: string): { prompts: TheirPrompt[]; otherRepositories: OtherRepositories } {
  try {
    using database = new Database(path, { readonly: true });
    const all = <Row>(sql: string) => database.query(sql).all() as Row[];
    const prompts = all<TheirPrompt>(
      `SELECT prompt_id, session_id, repo_path, branch_name, cwd, prompt_text, timestamp, commit_hash FROM prompts
       ORDER BY timestamp`,
    );
    // Its first versions did not follow prompts into other repositories.
    const crosses = all("SELECT 1 FROM sqlite_schema WHERE name = 'prompt_repos'").length > 0;
    const others = crosses ? all<{ prompt_id: string; repo_path: string }>("SELECT * FROM prompt_repos") : [];
    return { prompts, otherRepositories: Map.groupBy(others, (row) => row.prompt_id) };
  } catch (error) {
    throw new Failure(`${path} cannot be read as a database of simple-ai-provenance (${messageOf(error)})`);
  }
}

function takeSession(run: ImportRun, key: string, prompts: TheirPrompt[], others: OtherRepositories): void {
  const { store, sites, seen, tally } = run;
  const first = prompts[0] as TheirPrompt;
  const cwd = portable(first.cwd || first.repo_path);
  const home = sites.folder(cwd);
  if (!home.config.settings.enabled) return;
  const redact = sites.redactor(home);
  const branch = first.branch_name && first.branch_name !== "unknown" ? first.branch_name : undefined;
  const session = sessionWriter(run, { key, assistant: "claude", cwd, branch, home: home.checkout });
  const recognise = knownPrompts(
    store.all("SELECT * FROM prompts WHERE session_id = ?", session.id()),
    forgottenOf(store, key),
  );
  const typed = prompts.flatMap((prompt) => {
    const [text, at] = [typedText(String(prompt.prompt_text)), Date.parse(prompt.timestamp)];
    return text && at ? { ...prompt, at, text: storedText(redact, text) } : [];
  });

  function write({
    prompt_id: id,
    repo_path: repository,
    commit_hash: commit,
    at,
    text,
  }: (typeof typed)[number]): void {
    const match = recognise({ at, text });
    const isNew = seen.add(markOf(`provenance ${id}`), markOf(key));
    if (match === "forgotten" || !(isNew || (match && commit))) return;
    const sessionId = session.add(at);
    const promptId = match?.id ?? addPrompt(store, redact, { sessionId, at, text });
    const folders = [repository, ...(others.get(id) ?? []).map((row) => row.repo_path)];
    const [checkoutId] = folders.map((folder) => session.visit(sites.folder(portable(folder)).checkout));
    if (checkoutId && commit && /^[0-9a-f]{40,64}$/.test(commit))
      addCarried(store, commit, { checkoutId, at, prompts: [promptId] });
    if (!match) tally.prompts++;
  }
  writeInSteps(store, typed, write, () => session.save(true));
}

/** Copies to the user's own settings what differs from the default and is not set there already. */
async function copySettings(context: Context, path: string): Promise<string[]> {
  const theirs = fromConfigFile(path);
  const unreadable = theirs?.problems.find(({ blocking }) => blocking);
  if (unreadable) throw new Failure(describeProblem(unreadable));
  const ours = configFileIn(configFolder(context));
  const set = new Set(fromConfigFile(ours)?.entries.map(({ name }) => name));
  const wanted = (theirs?.entries ?? []).filter(
    ({ name, value }) => settingOf(name).presentation && !set.has(name) && value !== settingOf(name).default,
  );
  for (const { name, value } of wanted) (await import("../config/write.ts")).writeSetting(ours, name, value, 0o600);
  return wanted.map(({ name }) => name);
}
