import { flag } from "./kinds.ts";
import { findSetting, settingOf } from "./settings.ts";

/** Of an event's variables, those that can only make us record, show or send less, whatever the user's own settings are. */
export const stricterVariables = (variables: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(variables).filter(([variable, text]) => {
      const name = typeof text === "string" && findSetting(variable);
      if (!name) return false;
      const { kind, trust } = settingOf(name);
      const value = kind === flag ? flag.parse(text) : undefined;
      return (
        trust === "additive" || (typeof trust === "function" && value !== undefined && trust(value, !value, () => {}))
      );
    }),
  );
