import type { UntimedCall } from "../import/shell-starts.ts";
import type { JobRunner } from "../runtime/queue.ts";
import { scanCheckout } from "../scan/scan.ts";

export const scanJob: JobRunner = async (runtime, subject) => {
  const untimed = runtime.store.all<UntimedCall>(
    `SELECT calls.id, session_id, at FROM checkouts
     CROSS JOIN visits ON checkout_id = checkouts.id AND active_at >= scanned_at CROSS JOIN calls USING (session_id)
     WHERE checkouts.id = ? AND at >= scanned_at AND writes NOT NULL AND NOT timed`,
    subject.checkout,
  );
  if (untimed.length) await (await import("../import/shell-starts.ts")).narrowShellCalls(runtime, untimed);
  return scanCheckout(runtime, subject);
};
