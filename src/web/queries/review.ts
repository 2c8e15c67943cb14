import * as z from "zod";
import type { Config } from "../../config/load.ts";
import { resolveRange } from "../../git/range.ts";
import { reviewChoices } from "../../report/range/choices.ts";
import { reviewOf } from "../../report/range/range.ts";
import type { Review } from "../../report/range/review.ts";
import { stepsOfPrompts } from "../../report/range/turn-steps.ts";
import { withGit } from "../../runtime/git-workspace.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { addressOf, type Saved } from "../requests.ts";
import { query } from "./query.ts";

export const reviewQueries = {
  review_choices: query({
    input: {},
    run: ({ runtime, workspace }) => reviewChoices(runtime.store, withGit(workspace)),
  }),
  review: query({
    input: { range: z.string().min(1) },
    async run(call, { range }) {
      const workspace = withGit(call.workspace);
      return reviewOf(call.runtime, workspace, await resolveRange(workspace.git, workspace.checkout, range), range);
    },
  }),
  review_steps: query({
    input: { prompts: z.string().regex(/^\d+(-\d+)*$/) },
    run: ({ runtime, config }, { prompts }) => stepsOfPrompts(runtime, config, prompts.split("-").map(Number)),
  }),
};

export async function savedReview(runtime: Runtime, config: Config, review: Review): Promise<Saved> {
  const ids = review.turns.flatMap(({ prompt_id }) => prompt_id ?? []);
  const start = addressOf("review", { range: review.range });
  const steps = addressOf("review_steps", { prompts: ids.join("-") });
  return {
    title: review.title,
    start,
    answers: { [start]: review, [steps]: await stepsOfPrompts(runtime, config, ids) },
  };
}
