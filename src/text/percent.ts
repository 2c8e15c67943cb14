/** `40%`. Some is never shown as none, nor most as all. */
export function percentOf(part: number, whole: number): string {
  const percent = Math.round((100 * part) / (whole || 1));
  return percent === 0 && part > 0 ? "<1%" : percent === 100 && part < whole ? ">99%" : `${percent}%`;
}
