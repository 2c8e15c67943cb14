/** Short texts, with the filter's matches marked. */
import type { Title } from "../../../model/intent.ts";
import { Marked } from "../parts/filter.tsx";

const SOURCES = {
  prompt: "",
  request: "from a request",
  proposal: "the assistant's proposal",
  plan: "the assistant's plan",
  step: "the assistant's words",
  session: "named by the assistant",
};

/** Says whose words a title is, unless it is the prompt's. */
export const sourceOf = (source?: Title["source"] | "session" | null): string => SOURCES[source ?? "prompt"];

/** One line, in which a pair of backticks marks a name. */
export const Line = ({ text }: { text: string }) =>
  text.split(/(?<!`)`([^`]+)`(?!`)/).map((part, index) =>
    index % 2 ? (
      <code class="named">
        <Marked text={part} />
      </code>
    ) : (
      <Marked text={part} />
    ),
  );
