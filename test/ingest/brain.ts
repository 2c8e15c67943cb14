import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

export const KEY = ["brain", "key", "0123456789"].join("-");

const brains = [];

export function stopBrains() {
  for (const brain of brains.splice(0)) brain.stop();
}

/**
 * Open Brain on loopback, with the rules of its two ingest functions. Each entry of `faults` answers one request in the
 * server's place; it is given the body, and a function that does the real work.
 */
export class Brain {
  requests = [];
  /** The texts that were stored, in order, repeats included. */
  stored = [];
  jobs = [];
  faults = [];
  key = KEY;
  maxCharacters = 100_000;

  constructor() {
    brains.push(this);
    this.start();
  }

  start() {
    this.server = Bun.serve({ hostname: "127.0.0.1", port: this.port ?? 0, fetch: (request) => this.#answer(request) });
    this.port = this.server.port;
    this.url = `http://127.0.0.1:${this.port}`;
    this.env = { SUPABASE_URL: this.url, MCP_ACCESS_KEY: KEY };
  }

  stop() {
    return this.server.stop(true);
  }

  get text() {
    return this.stored.join("\n");
  }

  async #answer(request) {
    const body = await request.json();
    const path = new URL(request.url).pathname;
    this.requests.push({ path, body, at: Date.now() });
    if (request.headers.get("x-brain-key") !== this.key)
      return Response.json({ error: "Unauthorized" }, { status: 401 });
    if (body.text.length > this.maxCharacters) return Response.json({ error: "Too large" }, { status: 413 });
    const work = (outcome) => (path.endsWith("/smart-ingest") ? this.#extract(body, outcome) : this.#upsert(body));
    const fault = this.faults.shift();
    return fault ? fault(body, work) : work();
  }

  #upsert({ text }) {
    if (!this.stored.includes(text)) this.stored.push(text);
    return Response.json({ job_id: 0, status: "complete", extracted_count: 1 });
  }

  #extract({ text, reprocess, source_metadata: { import_key: key } }, outcome = "complete") {
    if (/\bpassword\s*[:=]\s*\S/i.test(text)) return Response.json({ error: "Restricted content" }, { status: 403 });
    const byKey = key && this.jobs.find((job) => job.key === key);
    const byText = this.jobs.find((job) => job.text === text);
    if (!reprocess && byKey) return Response.json({ status: "existing", job_id: byKey.id });
    if (!reprocess && byText) return Response.json({ ...byText.columns, status: "existing", job_id: byText.id });
    const columns = {
      error_message: outcome === "failed" ? "the model failed" : null,
      completed_at: outcome === "complete" ? new Date().toISOString() : null,
    };
    const id = this.jobs.push({ id: this.jobs.length + 1, key, text, columns });
    if (outcome === "failed") return Response.json({ error: "Extraction failed", job_id: id }, { status: 500 });
    if (outcome === "complete") this.stored.push(text);
    return Response.json({ status: "complete", job_id: id, failed_count: 0 });
  }
}

export const status = (code, headers) => () => Response.json({ error: "Trouble" }, { status: code, headers });

export const never = () => new Promise(() => {});

/** A session that also writes its transcript, as Claude Code does. */
export class Conversation extends ClaudeSession {
  lines = [];

  note(type, content, fields) {
    const { id: sessionId, folder, promptId } = this;
    const record = {
      type,
      sessionId,
      promptId,
      uuid: crypto.randomUUID(),
      parentUuid: this.lines.at(-1)?.uuid ?? null,
    };
    const place = { cwd: folder.path, gitBranch: "main", timestamp: new Date().toISOString() };
    this.lines.push({ ...record, ...place, message: { role: type, content }, ...this.fields, ...fields });
    folder.write({ [this.transcriptPath]: this.lines.map((line) => `${JSON.stringify(line)}\n`).join("") });
    return this;
  }

  say(text) {
    return this.note("assistant", [{ type: "text", text }]);
  }

  turn(prompt, ...replies) {
    this.prompt(prompt).note("user", prompt);
    for (const reply of replies) this.say(reply);
    return this.stop(replies.at(-1) ?? "");
  }

  /** A turn that no hook saw. */
  unhooked(prompt, reply) {
    this.promptId = crypto.randomUUID();
    return this.note("user", prompt).say(reply);
  }

  chat(count = 3, topic = "Question") {
    for (let number = 1; number <= count; number++) this.turn(`${topic} ${number}`, `Answer to ${topic} ${number}`);
    return this;
  }
}

/** A repository whose user has turned ingest on, unless `settings` is null. */
export function setUp(settings = {}) {
  const brain = new Brain();
  const sandbox = new Sandbox();
  const configure = (ingest, others) =>
    sandbox.configure({ ingest: { supabaseUrl: brain.url, accessKey: KEY, ...ingest }, ...others });
  if (settings) configure(settings);
  const repo = sandbox.repo();
  const run = (...args) => repo.convtrackAsync(...args);
  return {
    brain,
    sandbox,
    repo,
    configure,
    run,
    session: new Conversation(repo),
    flush: () => run("flush"),
    unsent: async () => JSON.parse((await run("ingest", "--status", "--json")).stdout).unsent,
    log: () => repo.read(`${sandbox.data}/convtrack.log`),
  };
}

export async function until(condition) {
  while (!(await condition())) await Bun.sleep(25);
}
