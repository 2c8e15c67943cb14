/** A report may be shown where the browser refuses all storage, as in a CI's frame. Nothing is then remembered. */
export function ifAllowed<Result>(useStorage: () => Result): Result | undefined {
  try {
    return useStorage();
  } catch {
    return undefined;
  }
}
