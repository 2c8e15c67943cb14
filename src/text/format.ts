export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** `2027-01-02 14:30`, in the local time zone. */
export function localTime(at: number): string {
  const date = new Date(at);
  const day = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** `45s`, `12m`, `2h` or `1h 23m`. */
export function duration(ms: number): string {
  if (ms < MINUTE) return `${Math.floor(ms / 1000)}s`;
  const minutes = Math.floor((ms % HOUR) / MINUTE);
  if (ms < HOUR) return `${minutes}m`;
  return `${Math.floor(ms / HOUR)}h${minutes ? ` ${minutes}m` : ""}`;
}

/** `12,345`. `toLocaleString` would load the locale data, which costs more than most commands. */
export const grouped = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");

/** `1 prompt`, `2 prompts`. */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;
