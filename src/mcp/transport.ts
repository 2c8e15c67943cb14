import {
  deserializeMessage,
  INVALID_REQUEST,
  PARSE_ERROR,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";

/**
 * One message a line. The SDK's own transport drops the requests that are in flight when stdin closes and says nothing
 * to a malformed one; with this one the process ends once it has answered all that it was sent.
 */
export function lineTransport(lines: AsyncIterable<string>, write: (text: string) => void): Transport {
  function take(line: string): void {
    try {
      transport.onmessage?.(deserializeMessage(line));
    } catch (thrown) {
      const error =
        thrown instanceof SyntaxError
          ? { code: PARSE_ERROR, message: "The line is not JSON" }
          : { code: INVALID_REQUEST, message: "The line is not a JSON-RPC message" };
      write(`${JSON.stringify({ jsonrpc: "2.0", id: null, error })}\n`);
    }
  }
  async function listen(): Promise<void> {
    for await (const line of lines) if (line.trim()) take(line.trim());
  }
  const transport: Transport = {
    start: async () => void listen(),
    send: async (message) => write(serializeMessage(message)),
    close: async () => transport.onclose?.(),
  };
  return transport;
}
