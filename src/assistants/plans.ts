/** Approving a plan can send the model's own plan back to it as a prompt, often in a new session. */

export const PLAN_LEAD = "Implement the following plan:";

/** What stands for such a prompt: the plan's heading, since the person typed none of it. */
export const planPrompt = (plan: string): string =>
  `${PLAN_LEAD} ${plan.match(/[^\s#].*/)?.[0].replace(/^Plan: /, "") ?? ""}`;
