/** Plays a Claude Code session through the compiled binary's hooks, changing files as the real one would. */
export class ClaudeSession {
  constructor(folder, { id = crypto.randomUUID(), env, transcriptPath } = {}) {
    this.folder = folder;
    this.id = id;
    this.env = env;
    this.transcriptPath = transcriptPath ?? `${folder.sandbox.home}/.claude/projects/-shop/${id}.jsonl`;
  }

  payload(event, fields = {}) {
    const { id, transcriptPath, folder, promptId } = this;
    const common = { session_id: id, transcript_path: transcriptPath, cwd: folder.path, prompt_id: promptId };
    return JSON.stringify({ ...common, hook_event_name: event, ...fields });
  }

  send(event, fields) {
    const result = this.folder.convtrack("hook", event, "--from", "claude", {
      input: this.payload(event, fields),
      env: this.env,
    });
    if (result.status !== 0 || result.stdout || result.stderr)
      throw new Error(`The hook was not silent: ${JSON.stringify(result)}`);
    return this;
  }

  prompt(text) {
    this.promptId = crypto.randomUUID();
    return this.send("UserPromptSubmit", { prompt: text });
  }

  tool(name, input, response = {}, fields = {}) {
    const call = {
      tool_name: name,
      tool_input: input,
      tool_response: response,
      tool_use_id: `toolu_${crypto.randomUUID()}`,
    };
    return this.send("PostToolUse", { model: "claude-opus-5-6", ...call, ...fields });
  }

  edit(name, oldText, newText, fields) {
    const originalFile = this.folder.read(name);
    if (!originalFile.includes(oldText)) throw new Error(`${name} does not hold ${oldText}`);
    this.folder.write({ [name]: originalFile.replace(oldText, () => newText) });
    const input = { file_path: this.folder.file(name), old_string: oldText, new_string: newText };
    return this.tool("Edit", input, { originalFile }, fields);
  }

  write(name, content, fields) {
    const originalFile = this.folder.has(name) ? this.folder.read(name) : null;
    this.folder.write({ [name]: content });
    const response = { type: originalFile === null ? "create" : "update", originalFile };
    return this.tool("Write", { file_path: this.folder.file(name), content }, response, fields);
  }

  /** Runs a command for real. A model takes a while to answer, so unless `atOnce` the worker has seen what was dirty by then. */
  shell(command, { atOnce = false } = {}) {
    if (!atOnce) this.folder.convtrack("flush", { env: this.env });
    const start = Date.now();
    const { status, stdout, stderr } = this.folder.exec(["sh", "-c", command], {
      env: { ...this.env, CLAUDE_CODE_SESSION_ID: this.id },
    });
    if (status !== 0) throw new Error(`${command} exited with ${status}:\n${stderr}`);
    return this.tool("Bash", { command }, { stdout, stderr }, { duration_ms: Date.now() - start });
  }

  stop(reply = "Done.") {
    return this.send("Stop", { last_assistant_message: reply });
  }

  end(reason = "other") {
    return this.send("SessionEnd", { reason });
  }
}
