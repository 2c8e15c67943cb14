import { type Receipt, USER } from "./receipts.ts";

/** One line of `doctor`'s report. */
export interface Diagnosis {
  subject: string;
  /** `failed` means that something which should be recorded is not. */
  status: "ok" | "warning" | "failed";
  message: string;
  hint?: string;
}

const finding =
  (status: Diagnosis["status"]) =>
  (subject: string, message: string, hint?: string): Diagnosis => ({ subject, status, message, hint });

export const fine = finding("ok");
export const warning = finding("warning");
export const failed = finding("failed");

export const initCommand = ({ scope }: Receipt): string =>
  scope === USER ? "convtrack init --global" : "convtrack init";
