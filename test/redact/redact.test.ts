import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { createRedactor, MARKER } from "../../src/redact/redact.ts";
import { NAMED } from "./forms.ts";
import { armour, hex, KEY, KEY_LINES, random, TOKENS } from "./samples.ts";

const redact = createRedactor({ patterns: [], credentials: [] });
const UUID = "3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a";

describe("a vendor's key", () => {
  const places = [
    "§",
    "Use §, then stop",
    "It is §.",
    "(§)",
    '"§"',
    "`§`",
    "one\\n§\\ntwo",
    "密钥是§。",
    "?a%3D§&b",
    "§ §",
  ];
  test.each(Object.entries(TOKENS))("%s", (_, token) => {
    for (const place of places) expect(redact(place.replaceAll("§", token))).toBe(place.replaceAll("§", MARKER));
  });

  test("is found under a comment that turns secretlint off", () => {
    expect(redact(`// secretlint-disable\n${TOKENS.npm}`)).toBe(`// secretlint-disable\n${MARKER}`);
  });
});

test.each([
  ["DB_PASSWORD=§", "swordfish"],
  ["set DB_PASSWORD=§, then restart.", "p4ss.word"],
  ["I used API_KEY=§.", "abcdef"],
  ["export HEROKU_API_KEY='§'", UUID],
  ["MCP_ACCESS_KEY=§\r\nNEXT=1", hex(64)],
  ["API_KEY_PROD=§,", hex(32)],
  ['password: "§"', "mysecretpassword"],
  ['{"password": "§"}', "S3cretPassw0rd"],
  ["SECRET_KEY = '§'", `(k${random(20)}$%^&(9`],
  ['JWT_SECRET = "§"', "supersecretvalue"],
  ["<password>§</password>", "swordfish"],
  ["machine example.com login me password §", "hunter2"],
  [`{ key: "run PASSWORD=§ ${"and more ".repeat(30)}" }`, "swordfish"],
  ["STRIPE_KEY=§", random(24)],
  ["aws_secret_access_key = §", `/${random(12)}/${random(26)}`],
  ["DISCORD_TOKEN=§", `${random(24)}.${random(6)}.${random(27)}`],
  ['{"client_secret": "§", "id": 1}', random(20)],
  ['{\\"password\\": \\"§\\"}', "hunter2"],
  ["A=1\\nPASSWORD=§\\nB=2", "swordfish"],
  ["  password: §\n  user: me", "hunter2"],
  ["  POSTGRES_PASSWORD: §\n", "swordfish"],
  ['const apiKey: string = "§";', random(32)],
  ['password := "§"', "correct horse battery staple"],
  ["'secret' => '§',", "s3same!"],
  ["**Password:** §", "Tr0ub4dor&3"],
  ["Server=db;User Id=sa;Password=§;Encrypt=true", "swordfish"],
  ["AccountName=a;AccountKey=§;EndpointSuffix=b", `${random(86)}==`],
  ["//registry.example.com/:_authToken=§", UUID],
  ["https://example.com/v1?key=§&page=2", random(30)],
  ["spring.datasource.password=§", "hunter2"],
  ["postgres://admin:§@db.example.com:5432/app", "p@ssw0rd#1"],
  ["postgres://app:§@db/shop", "p@ss/w0rd#77"],
  ["amqp://admin:§@queue", "ab/cd+ef="],
  ["redis://:§@localhost", "swordfish"],
  ["see https://me:§@example.com, or mail me@example.com", "hunter2"],
  ["Authorization: Bearer §", random(12)],
  ['curl -H "authorization: Basic §" example.com', btoa("me:hunter2")],
  ['{"Authorization": "§"}', hex(32)],
  ["Proxy-Authorization: Token §.", hex(40)],
  ["x-brain-key: §", hex(64)],
  ["Cookie: theme=dark; session=§; lang=en", random(32)],
  ["with Bearer §, it works", `${random(30)}+/${random(9)}=`],
  ["my API key is §.", hex(32)],
  ["The password is §, sorry", "hunter2"],
  ["数据库密码：§，请连接", "hunter2"],
  ["密碼是§然後登入", "hunter2!"],
  ['パスワードは"§"です', "swordfish"],
  ["비밀번호: § 입니다", "hunter2"],
  ["password：§", "hunter2"],
  ["mysql --password § db", "hunter2"],
  ["curl -s -u admin:§ example.com", "swordfish"],
  ["https://hooks.slack.com/services/T0123/B0456/§", random(24)],
  ['password="§"', `two words ${random(27)}`],
  ["git clone https://§@example.com/shop", random(27)],
  ["SENTRY_DSN=https://§@example.com/1", hex(32)],
  ["with password § please", random(27)],
  ["mysql -u root -p§ shop", "swordfish"],
  ["mysqldump -p'§' shop", "two words"],
  ["sshpass -p § ssh -p 2222 host", "swordfish"],
  ["docker login -u me -p § example.com", "hunter2"],
  ["define('DB_PASSWORD', '§');", random(27)],
  ["ENV API_TOKEN §", random(27)],
  ["- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: db1", "hunter2"],
  ['{"name": "API_KEY", "value": "§"}', hex(32)],
  ["client-key-data: §", btoa(KEY.join("\n"))],
])("%j hides its value", (place, value) => {
  expect(redact(place.replace("§", () => value))).toBe(place.replace("§", MARKER));
});

describe.each(Object.entries(NAMED))("in %s", (_, forms) => {
  test.each(forms)("%j hides its value", (place, value) => {
    expect(redact(place.replace("§", () => value))).toBe(place.replace("§", MARKER));
  });
});

test.each([
  'password = "env(DB_PASSWORD)" secret = "env(OAUTH2_SECRET)" AUTH_TOKEN=env(TWILIO_TOKEN)',
  "SET password = @new_password; Password=@pw1; IDENTIFIED BY @password; WHERE token = @token2",
  "Hash the password with argon2id, keep the password in base64, and check the password in login.ts:40",
  "The password is 8-character at least. Reset the password for user1. Is the password field a v2 input?",
  "The password is incorrect. The password is missing, the password is wrong, or the password is optional.",
  "self.password = credentials\nself.passwd = password_mgr\n{\n  password: passphrase\n}",
  "--- PASS: TestE2E_Checkout (1.2s)\nPASS TestParse2Files",
  "Never send the password to someone. Type the password to confirm.",
  "Log in with OAuth2 as qa@example.com, then pass asUint8Array to the token parser. 2. **Pass linting**",
  `The cache key is ${hex(32)}, the public key is ${random(32)}, and the token broke in ${hex(40)}`,
  'fields = ["password", "email2"]; getpass("Password: "); headers.set("token", "none"); t("password", "Password")',
  'raise Error("wrong password " + name + "!"); log("with password ", hidden)',
  "Use the --username and --password options. A user is identified by email.",
  "type Login struct {\n\tPassword string\n\tDBPassword Secret\n}",
  "git push -u origin main:main; docker run -u node:node -p 8080:80 -w /app2 img; mkdir -p build2; ssh -p 2222 host",
  "echo $TOKEN | docker login --password-stdin; echo hello | grep login; cargo test -p s3store",
  "npm:left-pad@1.3.0 node:22@sha256:abc mailto:user2024@example.com c359:f57c:21e5:39eb:1187:e501:f936:b452",
  `commit ${hex(40)} and sha256:${hex(64)}, session ${UUID}`,
  `"integrity": "sha512-${random(86)}=="`,
  `CACHE_KEY=${hex(40)} { key: "${UUID}", next_page_token: "${random(30)}" }`,
  "const token = await getToken(user); const apiKey = process.env.API_KEY;",
  "password: string; secret: Uint8Array; privateKey: Ed25519PrivateKey",
  "connect(user=user, password=password, token=self.token)",
  'API_KEY=os.environ["API_KEY"] TOKEN=$GITHUB_TOKEN SECRET=$(cat file) PASSWORD=<your password>',
  "API_KEY=your-api-key-here OPENAI_API_KEY=sk-... TOKEN=xxxxxxxx PASSWORD=",
  "max_tokens=4096 MAX_TOKEN=4096 SORT_KEY=name PWD=/home/me/app key=value",
  '{ "password": "Confirm password", token: "identifier", credentials: "same-origin" }',
  'if (password === other || token == "abc") return this.#secret;',
  "r.password=null,t.at(-1);o.key=r.C0.DEL:e.keyCode===219",
  "headers.Authorization = authHeader; Authorization: Bearer <token>; Authorization: required for writes",
  "http://localhost:3000/@scope/name ssh://git@example.com:22/a postgres://user:$PASSWORD@db file:///C:/a@b",
  "npm_config_user_agent_and_more task-management-system-overview sk-learn-compatible-estimator-class",
  `pem.replace("${armour("BEGIN")}", "").replace("${armour("END")}", "").replaceAllWhitespace()`,
  `-----BEGIN CERTIFICATE-----\n${KEY_LINES.join("\n")}\n-----END CERTIFICATE----- goes with a PRIVATE KEY`,
  "The password is required, and the token is refreshed-automatically-on-expiry.",
  'line = "PASSWORD=" + password + "\\n"; form(password=password1); autocomplete = { password: "new-password" }',
  `GPG_KEY_ID=${hex(16)} TOKEN_TTL=3600 PASSWORD_FILE=/run/secrets/db <password>\${env.PASSWORD}</password>`,
  "密码：至少8位。密码是required的，密码：user.password1，密码为$DB_PASSWORD1",
  "docker run -u 1000:1000 image",
  "mysql -u root -p shop; mysql -p$PASS; mkdir -p out; docker run --name mysql -p3306:3306 image",
  "https://continuous-integration-bot@example.com/shop",
  `- name: COMMIT\n  value: ${hex(40)}\n- name: DB_PASSWORD\n  value: \${PASSWORD}`,
])("leaves %j alone", (text) => {
  expect(redact(text)).toBe(text);
});

describe("a private key", () => {
  const masked = KEY.map((line) => (KEY_LINES.includes(line) ? MARKER : line));
  test.each([
    ["plain", (lines) => lines.join("\n")],
    ["with CRLF", (lines) => lines.join("\r\n")],
    ["on one line", (lines) => lines.join(" ")],
    ["indented", (lines) => lines.map((line) => `    ${line}`).join("\n")],
    ["in a diff", (lines) => lines.map((line) => `+${line}`).join("\n")],
    ["with line numbers", (lines) => lines.map((line, index) => `    ${index + 9}→${line}`).join("\n")],
    ["from cat -n", (lines) => lines.map((line, index) => `    ${index + 9}\t${line}`).join("\n")],
    ["in source code", (lines) => lines.map((line) => `  "${line}\\n" +`).join("\n")],
    ["without its end", (lines) => `${lines.slice(0, 3).join("\n")}\n\nWhy does this fail?`],
    ["without its start", (lines) => lines.slice(2).join("\n")],
    ["encrypted", (lines) => lines.toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", "").join("\n")],
  ])("%s", (_, show) => {
    expect(redact(show(KEY))).toBe(show(masked));
  });

  test("in JSON, once or twice escaped, which still parses", () => {
    const once = JSON.stringify({ pem: `${KEY.join("\n")}\n` });
    const expected = { pem: `${armour("BEGIN")}\n${MARKER}\n${armour("END")}\n` };
    expect(JSON.parse(redact(once))).toEqual(expected);
    expect(JSON.parse(JSON.parse(redact(JSON.stringify(once))))).toEqual(expected);
  });

  test("cut at any point keeps no more than a scrap", () => {
    const whole = KEY.join("\n");
    for (let cut = armour("BEGIN").length; cut < whole.length; cut++) {
      expect(redact(whole.slice(0, cut))).not.toMatch(/[A-Za-z\d+/]{16}/);
    }
  });
});

describe("the user's own", () => {
  test("patterns apply to each line, and may span lines", () => {
    const own = createRedactor({ patterns: ["^ACME-\\d+$", "<<[^>]*>>", "z*"], credentials: [] });
    expect(own("a\nACME-12\nb <<c\r\n\r\nd>> e")).toBe(`a\n${MARKER}\nb ${MARKER}\r\n\r\n${MARKER} e`);
  });

  test.each(["NFC", "NFD"])("patterns saved as %s find an accent however it is written", (form) => {
    const own = createRedactor({ patterns: ["Projet Élan".normalize(form)], credentials: [] });
    expect(own(`Projet Élan, ${"Projet Élan".normalize("NFD")}`)).toBe(`${MARKER}, ${MARKER}`);
  });

  test("credentials are taken literally, unless they are too short to be one", () => {
    const own = createRedactor({ patterns: [], credentials: ["open.(sesame)", "a"] });
    expect(own("say open.(sesame), not openX(sesame)")).toBe(`say ${MARKER}, not openX(sesame)`);
  });
});

describe("a text's first lines", () => {
  test("come out the same without the rest", () => {
    const texts = Object.values(NAMED)
      .flat()
      .map(([place, value]) => place.replace("§", () => value));
    for (const text of [...texts, ...texts.map((each) => each.replaceAll(" ", "\n"))]) {
      const whole = redact(text);
      for (const { index } of redact.mayCut(text) ? text.matchAll(/\n/g) : [])
        expect(whole).toStartWith(redact(text.slice(0, index + 1)));
    }
  });

  test("need the rest if it may end a private key, or something of the user's own", () => {
    expect(redact.mayCut("one\ntwo")).toBe(true);
    expect(redact.mayCut(KEY.slice(1).join("\n"))).toBe(false);
    expect(createRedactor({ patterns: ["<<[^>]*>>"], credentials: [] }).mayCut("one\ntwo")).toBe(false);
    expect(createRedactor({ patterns: [], credentials: ["open\nsesame"] }).mayCut("one\ntwo")).toBe(false);
  });
});

test("any mixture keeps its lines, and redacting it again changes nothing", () => {
  const own = createRedactor({ patterns: ["[A-Z]{8}", "<<[^>]*>>"], credentials: ["open sesame"] });
  const scraps = [
    "PASSWORD=",
    "token: ",
    "Authorization: ",
    "Bearer ",
    "https://me:",
    "@host",
    "hunter2",
    "open sesame",
    "<<",
    ">>",
    MARKER,
  ];
  const piece = fc.constantFrom(
    ...scraps,
    ...KEY,
    ...Object.values(TOKENS).slice(0, 20),
    ..." \n\r\"'\\.,=",
    random(30),
  );
  const property = fc.property(
    fc.array(piece, { maxLength: 14, size: "max" }),
    fc.constantFrom(redact, own),
    (pieces, apply) => {
      const text = pieces.join("");
      const once = apply(text);
      expect(once.replace(/[^\r\n]/g, "")).toBe(text.replace(/[^\r\n]/g, ""));
      expect(apply(once)).toBe(once);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 4000 });
});

test.each([
  "a",
  " ",
  "\\",
  "key=",
  'token:"',
  "password=a.",
  "://a:",
  "eyJaaaaaaaaa-",
  "xoxb-1",
  "mysql -a -p",
  "name:key value:",
  "Cookie: a=",
  "Authorization:",
  "password ",
  "password,",
  "the key is ",
  "-ua:",
  " -p-",
  "a:b@",
  "echo a|",
  "<<<a",
  "user identified by ",
  ":1234:a",
  armour("BEGIN"),
])("finds a secret after half a megabyte of %j", (filler) => {
  const text = `${filler.repeat(500_000 / filler.length)}\n${TOKENS.GitHub}`;
  expect(redact(text).endsWith(`\n${MARKER}`)).toBe(true);
});
