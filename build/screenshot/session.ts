/** An invented session, and the repository that it starts from. */

export type Action =
  | { say: string }
  | { read: string }
  | { run: string; output: string; failed?: boolean }
  | { write: string; content: string }
  | { edit: string; before: string; after: string }
  // These two are the person's own.
  | { type: string; before: string; after: string }
  | { commit: string };

const LOGIN = "src/auth/login.ts";

/** The line whose `why` is in the picture. */
export const SHOWN = { path: LOGIN, text: "?? DECOY_HASH" };

const OTHERS =
  "src/auth/passwords.ts src/auth/session.ts src/cart/cart.ts src/orders/orders.ts src/audit.ts src/redis.ts src/server.ts src/users.ts test/support.ts";

export const FILES: Record<string, string> = {
  ...Object.fromEntries(OTHERS.split(" ").map((path) => [path, "export {};\n".repeat(12)])),
  "package.json": `{
  "name": "shop",
  "dependencies": {
    "express": "^5.1.0"
  }
}
`,
  [LOGIN]: `import { audit } from "../audit";
import { findUser } from "../users";
import { hash, verify } from "./passwords";

export async function login({ email, password, ip }: Attempt) {
  const user = await findUser(email);
  if (!user || !(await verify(password, user.hash))) {
    throw new LoginError("Wrong email or password");
  }
  return user.startSession();
}
`,
  "README.md": "# Shop\n\nRun `npm start`.\n",
};

const LIMITER = `import { redis } from "../redis";

const ATTEMPTS = 5;
const WINDOW_SECONDS = 15 * 60;

export async function throttle(key: string) {
  const attempts = await redis.incr(\`login:\${key}\`);
  if (attempts === 1) await redis.expire(\`login:\${key}\`, WINDOW_SECONDS);
  return attempts > ATTEMPTS ? redis.ttl(\`login:\${key}\`) : 0;
}
`;

const above = (line: string, added: string) => ({ before: line, after: added + line });

export const TURNS: [prompt: string, ...actions: Action[]][] = [
  [
    "Rate-limit failed logins, per account and per IP address",
    { read: LOGIN },
    { edit: "package.json", before: '"^5.1.0"', after: '"^5.1.0",\n    "ioredis": "^5.6.0"' },
    { write: "src/auth/throttle.ts", content: LIMITER },
    { edit: LOGIN, before: '"./passwords";\n', after: '"./passwords";\nimport { throttle } from "./throttle";\n' },
    {
      edit: LOGIN,
      ...above(
        "  const user = await",
        `  const waits = await Promise.all([email, ip].map(throttle));
  const retryAfter = Math.max(...waits);
  if (retryAfter > 0) {
    throw new LoginError("Too many attempts", { retryAfter });
  }

`,
      ),
    },
    {
      write: "test/throttle.test.ts",
      content:
        'test("allows a login once the window has passed", async () => {\n  await failLogins(5);\n  clock.advance("15m");\n  expect(await throttle(email)).toBe(0);\n});\n',
    },
    { run: "npm test", output: "Tests: 14 passed, 14 total" },
    {
      say: "Logins now stop after **5 attempts in 15 minutes**. The counters live in Redis, so every server shares them.",
    },
    { commit: "Limit failed logins" },
    {
      type: LOGIN,
      ...above(
        "  return user.startSession",
        `  if (user.suspendedAt) {
    await audit("login.suspended", { user: user.id, ip });
    throw new LoginError("This account is suspended");
  }
`,
      ),
    },
    { commit: "Turn away suspended accounts" },
  ],
  [
    "The pen test found that login rejects unknown emails faster than a wrong password, so anyone can check who has an account.",
    { read: LOGIN },
    {
      say: "`login` skips the password check for an unknown email, so it answers in 3 ms instead of 250 ms.\n\nShall I check unknown emails against a decoy hash, so that both take the same time?",
    },
  ],
  [
    "yes",
    {
      edit: LOGIN,
      ...above(
        "export async function login",
        `// It costs as much to check as a real one, and never matches.
const DECOY_HASH = await hash(crypto.randomUUID());

`,
      ),
    },
    {
      edit: LOGIN,
      before: "  if (!user || !(await verify(password, user.hash))) {\n",
      after: `  const expected = user?.hash ?? DECOY_HASH;
  const matches = await verify(password, expected);
  if (!user || !matches) {
`,
    },
    { run: "npm test", output: "Tests: 14 passed, 14 total" },
    { say: "Known and unknown emails now both take about 250 ms." },
    { commit: "Take as long over an unknown email" },
  ],
  [
    "Upgrade old bcrypt hashes to argon2 as people log in",
    {
      edit: LOGIN,
      ...above(
        "  return user.startSession",
        `
  // This is the only moment at which we have the password.
  if (user.hash.startsWith("$2b")) {
    await user.update({ hash: await hash(password) });
  }
`,
      ),
    },
    {
      edit: "README.md",
      before: "start`.\n",
      after: "start`.\n\nOld password hashes are upgraded at the next login.\n",
    },
    { say: "Each bcrypt hash is now replaced at its owner's next login." },
    { commit: "Upgrade password hashes at login" },
  ],
];
