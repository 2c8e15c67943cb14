throw new Error(
  "The convtrack library runs on Bun, whose SQLite it uses. From Node, run the `convtrack` command with --json.",
);
