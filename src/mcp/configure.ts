import * as z from "zod";
import { configFileIn } from "../config/load.ts";
import { SETTING_NAMES, settingOf } from "../config/settings.ts";
import { Failure } from "../system/failure.ts";
import { configFolder } from "../system/folders.ts";
import { tool } from "./tool.ts";

/** A model may be acting on text that someone planted, so it can change only how things look. */
const ALLOWED = SETTING_NAMES.filter((name) => settingOf(name).presentation).map((name) => ({
  name,
  argument: name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  ...settingOf(name),
}));

export const configure = tool({
  description:
    "Shows or changes how the block of prompts in a commit message looks. Other settings are the user's to change, with `convtrack config`.",
  input: Object.fromEntries(ALLOWED.map(({ argument, about }) => [argument, z.number().optional().describe(about)])),
  writes: true,
  async run(call, input) {
    const path = configFileIn(configFolder(call.context));
    const changes = ALLOWED.filter(({ argument }) => input[argument] !== undefined);
    const bad = changes.find(({ argument, kind }) => kind.parse(input[argument]) === undefined);
    if (bad) throw new Failure(`${bad.argument} must be ${bad.kind.expected}`);
    for (const { name, argument } of changes) {
      (await import("../config/write.ts")).writeSetting(path, name, input[argument], 0o600);
    }
    const { settings, sources } = call.config;
    const overridden = changes.filter(({ name }) => sources[name] !== path);
    return {
      config_path: path,
      settings: Object.fromEntries(ALLOWED.map(({ name, argument }) => [argument, settings[name]])),
      ...(changes.length && {
        updated: Object.fromEntries(changes.map(({ argument }) => [argument, input[argument]])),
      }),
      ...(overridden.length && {
        overridden_by: Object.fromEntries(overridden.map(({ name, argument }) => [argument, sources[name]])),
      }),
    };
  },
});
