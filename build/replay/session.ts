/** Writes a Claude Code transcript of given changes, with the false starts and gaps that real ones have. */
import { join } from "node:path";
import { unwrapped } from "../../src/text/same-line.ts";
import type { Bench } from "../bench/harness.ts";
import type { Hunk } from "./source.ts";

export interface Dice {
  below(limit: number): number;
  /** True so many times in 100. */
  chance(percent: number): boolean;
}

export class Session {
  readonly id = crypto.randomUUID();
  /** By path, the trimmed lines of all the new text that its edit tools were given. */
  readonly wrote = new Map<string, Set<string>>();
  /** All that it really added, as it would be after any formatter. */
  added = "";
  readonly #records: Record<string, unknown>[];
  readonly #subagentRecords: Record<string, unknown>[] = [];
  /** Whether its version of the tool reports the whole file that it found. */
  readonly #reportsOriginal: boolean;

  /** A fork begins with a copy of another session's records. */
  constructor(
    private readonly dice: Dice,
    readonly root: string,
    public at: number,
    forkOf?: Session,
  ) {
    this.#records = forkOf ? forkOf.#records.map((record) => ({ ...record, sessionId: this.id })) : [];
    this.#reportsOriginal = dice.chance(75);
  }

  /** One turn, which makes the changes in order. */
  work(hunks: Hunk[]): void {
    this.#add(this.#records, "user", { role: "user", content: `Change ${hunks[0]?.path}` });
    this.added += unwrapped(hunks.flatMap(({ added }) => added).join(""));
    const records = this.dice.chance(10) ? this.#subagentRecords : this.#records;
    for (const [path, own] of Map.groupBy(hunks, (hunk) => hunk.path)) {
      const isUnbroken = own.every((hunk, index) => index === 0 || own[index - 1]?.after === hunk.before);
      const whole = { path, before: own[0]?.before ?? "", after: own.at(-1)?.after ?? "" };
      const isWhole = !whole.before || (isUnbroken && this.dice.chance(7));
      for (const { before, after, added } of isWhole ? [{ ...whole, added: own.flatMap((h) => h.added) }] : own) {
        const draft = this.dice.chance(25) ? this.#draftOf(after, added) : after;
        if (this.dice.chance(5)) this.#call(records, "Edit", this.#replacement(path, before, draft), "No match");
        this.#change(records, path, before, draft, isWhole);
        if (draft !== after) this.#change(records, path, draft, after, false);
      }
    }
    this.#add(this.#records, "assistant", { role: "assistant", content: [{ type: "text", text: "Done." }] });
  }

  run(command: string): void {
    this.#call(this.#records, "Bash", { command }, { stdout: "" });
  }

  save(bench: Bench, folder: string): void {
    const save = (name: string, records: object[]) =>
      bench.write(join(folder, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    save(`${this.id}.jsonl`, this.#records);
    const agentId = this.id.slice(0, 8);
    const delegated = this.#subagentRecords.map((record) => ({ ...record, isSidechain: true, agentId }));
    if (delegated.length > 0) save(join(this.id, "subagents", `agent-${agentId}.jsonl`), delegated);
  }

  /** The text with one word of one new line wrong. */
  #draftOf(text: string, added: string[]): string {
    const line = added[this.dice.below(added.length)] ?? "";
    return line.trim() && text.split(line).length === 2 ? text.replace(line, () => line.replace(/\w+/, "draft")) : text;
  }

  #change(records: object[], path: string, before: string, after: string, isWhole: boolean): void {
    const original = this.#reportsOriginal ? { originalFile: before } : {};
    const input = isWhole ? { file_path: `${this.root}/${path}`, content: after } : undefined;
    const replacement = input ? undefined : this.#replacement(path, before, after);
    const result = input ? { type: before ? "update" : "create", ...original } : original;
    this.#call(records, input ? "Write" : "Edit", input ?? replacement, result);
    const lines = this.wrote.getOrInsertComputed(path, () => new Set());
    for (const line of (replacement?.new_string ?? after).split("\n")) lines.add(line.trim());
  }

  /** The difference, widened until it is unique: by whole lines, or now and then by words. */
  #replacement(path: string, before: string, after: string) {
    let [start, tail] = [0, 0];
    const shorter = Math.min(before.length, after.length);
    while (start < shorter && before[start] === after[start]) start++;
    while (start + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const edge = this.dice.chance(20) ? /\s/ : /\n/;
    const sideOf = (text: string) => text.slice(start, text.length - tail);
    for (let spare = this.dice.below(3); ; spare--) {
      while (start > 0 && !edge.test(before[start - 1] ?? "")) start--;
      while (tail > 0 && !edge.test(before.at(-tail) ?? "")) tail--;
      const old = sideOf(before);
      const isUnique = old.trim() && before.indexOf(old) === before.lastIndexOf(old);
      if ((isUnique && spare <= 0) || start + tail === 0) break;
      [start, tail] = [Math.max(0, start - 1), Math.max(0, tail - 1)];
    }
    return { file_path: `${this.root}/${path}`, old_string: sideOf(before), new_string: sideOf(after) };
  }

  /** A result that is a string is an error. */
  #call(records: object[], name: string, input: unknown, result: object | string): void {
    const id = `toolu_${crypto.randomUUID()}`;
    const use = { type: "tool_use", id, name, input };
    this.#add(records, "assistant", { id: `msg_${id}`, role: "assistant", model: "claude-opus-5-6", content: [use] });
    const content = [{ type: "tool_result", tool_use_id: id, content: "…", is_error: typeof result === "string" }];
    this.#add(records, "user", { role: "user", content }, result);
  }

  #add(records: { uuid?: unknown }[], type: string, message: object, toolUseResult?: unknown): void {
    this.at += 200 + this.dice.below(type === "user" ? 1000 : 10_000);
    const place = { parentUuid: records.at(-1)?.uuid ?? null, cwd: this.root, sessionId: this.id };
    const timestamp = new Date(this.at).toISOString();
    records.push({ ...place, ...{ type, message, timestamp, toolUseResult }, uuid: crypto.randomUUID() });
  }
}
