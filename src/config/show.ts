import { Failure } from "../system/failure.ts";
import { findSetting, type SettingName, type Settings, settingOf } from "./settings.ts";

export function requireSetting(key: string): SettingName {
  const name = findSetting(key);
  if (name) return name;
  throw new Failure(`There is no setting named ${key}`, { hint: "`convtrack config list` names them.", misuse: true });
}

/** A setting's value as it may be shown: with no credential, nor a password or query in a URL. */
export function shownValue(name: SettingName, settings: Settings): unknown {
  const value = settings[name];
  if (settingOf(name).trust === "credential") return value && "(hidden)";
  return typeof value === "string" && /^https?:/i.test(value)
    ? value.replace(/(?<=\/\/)[^/]+(?=@)|(?<=\?).+/g, "(hidden)")
    : value;
}
