import type { CommandGroup } from "./command.ts";
import { history } from "./history/index.ts";
import { lines } from "./lines/index.ts";
import { record } from "./record/index.ts";
import { review } from "./review/index.ts";
import { services } from "./services/index.ts";
import { sessions } from "./sessions/index.ts";
import { setup } from "./setup/index.ts";
import { share } from "./share/index.ts";
import { transcripts } from "./transcripts/index.ts";

const GROUPS: CommandGroup[] = [setup, sessions, transcripts, lines, history, review, share, services, record];

export const COMMANDS = new Map(GROUPS.flatMap((group) => Object.entries(group.commands)));

/** Every command, loaded, under its heading. */
export const loadGroups = () =>
  Promise.all(
    GROUPS.map(async ({ title, commands }) => ({
      title,
      commands: await Promise.all(
        Object.entries(commands).map(async ([name, load]) => ({ name, ...(await load()).command })),
      ),
    })),
  );
