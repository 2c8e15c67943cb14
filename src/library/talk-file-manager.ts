import { basename } from "node:path";
import { checkoutHere } from "../git/checkout.ts";
import { isSummaryPath, locateTalk, readTalk, summaryName, type TalkFolder } from "../talk/folder.ts";
import { createTalk, summaryNames } from "../talk/scaffold.ts";
import { type Configuration, openWorkspace, type Surroundings } from "./config-manager.ts";

/** The `.talk/` folder, or the one that `talkDirectory` names. */
export class TalkFileManager {
  readonly settings: Configuration;

  constructor(
    talkDirectory?: string,
    private readonly surroundings: Surroundings = {},
  ) {
    this.settings = talkDirectory === undefined ? {} : { talkDirectory };
  }

  /** Adds the files that `convtrack init` would. A tracker does not need them. */
  async initialize(): Promise<void> {
    const workspace = openWorkspace(this.settings, this.surroundings);
    createTalk(checkoutHere(workspace.context), workspace.config.settings);
  }

  /** The ids of the summaries, oldest first. */
  async listConversations(): Promise<string[]> {
    return summaryNames(this.#folder())
      .map((name) => basename(name, ".md"))
      .sort();
  }

  async readConversation(id: string): Promise<string | undefined> {
    return basename(id) === id && isSummaryPath(summaryName(id))
      ? readTalk(this.#folder(), summaryName(id))
      : undefined;
  }

  #folder(): TalkFolder {
    const { context, checkout, config } = openWorkspace(this.settings, this.surroundings);
    return locateTalk(checkout ?? context.cwd, config.settings);
  }
}
