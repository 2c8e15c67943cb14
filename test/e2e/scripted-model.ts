/**
 * A model on loopback that plays a fixed list of tool calls and then says "Done." It speaks the streaming forms of
 * Anthropic Messages, OpenAI Responses and Gemini.
 */
const USAGE = { input: 100, output: 20 };

function anthropic(call, id, request) {
  const block = (index, content_block, delta) => [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: request.model, content: [] };
  const use = call && { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} };
  return [
    { type: "message_start", message: { ...message, usage: { input_tokens: USAGE.input, output_tokens: 1 } } },
    ...block(0, { type: "text", text: "" }, { type: "text_delta", text: call ? `Running ${call.name}.` : "Done." }),
    ...(use ? block(1, use, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }) : []),
    {
      type: "message_delta",
      delta: { stop_reason: call ? "tool_use" : "end_turn" },
      usage: { output_tokens: USAGE.output },
    },
    { type: "message_stop" },
  ];
}

function responses(call, id) {
  const named = { call_id: `call_${id}`, name: call?.name, namespace: call?.namespace };
  let item = { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: "Done." }] };
  if (typeof call?.input === "string") item = { type: "custom_tool_call", ...named, input: call.input };
  else if (call) item = { type: "function_call", ...named, arguments: JSON.stringify(call.input) };
  const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: USAGE.input + USAGE.output };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function gemini(call) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  const usageMetadata = { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}

const FORMATS = [
  [/\/messages$/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent$/, gemini],
];

/** The task that a subagent is given, by which, without the person's prompt, its requests are known. */
export const SUBAGENT_TASK = "Do the delegated part";

/** `calls` are `{name, input}`, one a request. `delegated` are those of a subagent. */
export function startModel({ prompt, calls, delegated = [], thinkMs = 0, port = 0 }, onRequest) {
  return Bun.serve({
    hostname: "127.0.0.1",
    port,
    async fetch(incoming) {
      const format = FORMATS.find(([path]) => path.test(new URL(incoming.url).pathname))?.[1];
      if (!format) return Response.json({}, { status: 404 });
      const request = await incoming.json();
      onRequest(request);
      const heard = JSON.stringify(request.messages ?? request.input ?? request.contents);
      const script =
        heard.includes(SUBAGENT_TASK) && !heard.includes(JSON.stringify(prompt).slice(1, -1)) ? delegated : calls;
      // Side requests, such as for a title, offer no tools and must not use up a call.
      const call = format === responses || request.tools?.length > 0 ? script.shift() : undefined;
      if (call) await Bun.sleep(thinkMs);
      const events = format(call, crypto.randomUUID().replaceAll("-", ""), request);
      const body = events.map(
        (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      return new Response(body.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
}
