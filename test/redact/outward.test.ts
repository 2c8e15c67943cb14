import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { loadConfig } from "../../src/config/load.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { createOutwardRedactor } from "../../src/redact/outward.ts";
import { createRedactor, MARKER } from "../../src/redact/redact.ts";
import { outwardRedactorFor } from "../../src/runtime/outward.ts";
import { Sandbox } from "../support/sandbox.ts";
import { BARE } from "./forms.ts";
import { MIXED } from "./mixed-forms.ts";
import { generator } from "./samples.ts";
import { UNSEEN } from "./unseen-forms.ts";

const outward = createOutwardRedactor(createRedactor({ patterns: [], credentials: [] }), () => []);
const { base62, base64, hex } = generator(2);
const UUID = "3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a";

test.each(BARE)("%j hides its value", (place, value) => {
  expect(outward(place.replace("§", () => value))).toBe(place.replace("§", MARKER));
});

/** The forms of which eight characters in a row are left, or all of a shorter secret. */
const leaksAmong = (forms) =>
  forms.filter(([place, value]) => {
    const text = outward(place.replace("§", () => value));
    const pieces = Array.from({ length: Math.max(1, value.length - 7) }, (_, at) => value.slice(at, at + 8));
    return pieces.some((piece) => text.includes(piece) && !place.includes(piece));
  });

test("none of the mixed forms gets out, and at most 5 of 89 that the rules were not tuned on", () => {
  expect(leaksAmong(MIXED)).toEqual([]);
  expect(UNSEEN).toHaveLength(89);
  expect(leaksAmong(UNSEEN).length).toBeLessThanOrEqual(5);
});

test.each(["hex", "lower", "upper", "letters", "base62", "base64", "base64url"])(
  "99 in 100 keys of 32 %s characters are masked whole",
  (alphabet) => {
    const keys = Array.from({ length: 1000 }, generator(3)[alphabet].bind(null, 32));
    expect(keys.filter((key) => outward(`try ${key} now`) !== `try ${MARKER} now`).length).toBeLessThan(10);
  },
);

test.each([
  `${UUID}, job_${UUID}, ${UUID.slice(0, 30)}... and 01KVCD01JNGDNFSACE4TA54ZGF`,
  `dist/index-${base62(16)}.js /var/folders/x1/${base62(28)}/T/out --out=/tmp/${base62(16)}/a src/a/${hex(32)}.ts:12`,
  "XMLHttpRequestUpload Ed25519PrivateKey TestHTTP2ServerPushV2 kCFStreamSSLPeerName aarch64-unknown-linux-gnu",
  "AWS_S3_BUCKET_V2_URL pthread_mutexattr_setpshared i18nBundleLoader claude-sonnet-4-5-20250929 useSWRInfinite",
  "Geschwindigkeitsbegrenzung, najprawdopodobniej, 2030-01-02T03-04-05-678Z, 12345678901234567890, React@18.3.1",
  `sha256:${hex(64)}, trace id ${hex(32)}, sha512-${base64(86)}==, ${hex(12)}, https://${hex(32)}.example.com/a`,
  "On login, the admin page calls i18nLoader, Web3Provider and toBase64, as e2e-tests and actions/checkout@v6 do",
  "Owner/Repo#1234 and API_KEY_ID=XXXXXXXXXXXXXXXXXXXXXXXX",
])("leaves %j alone", (text) => {
  expect(outward(text)).toBe(text);
});

test.each(["a", "aB3", "a/", "a.", ".", "a-", `${hex(32)} `])("masks a key after half a megabyte of %j", (filler) => {
  expect(outward(`${filler.repeat(500_000 / filler.length)} ${base62(32)}`)).toEndWith(` ${MARKER}`);
});

function outwardIn(repo, texts, env) {
  const [context, checkout] = [repo.context(env), findCheckout(repo.path)];
  const place = { context, checkout, config: loadConfig(context, checkout) };
  const redact = outwardRedactorFor(place, texts);
  return texts.map((text) => redact(text));
}

test("git is asked once, and only about a long hexadecimal word; without it a commit's id is masked", () => {
  const repo = new Sandbox().repo();
  const id = repo.git("rev-parse", "HEAD");
  const bin = repo.sandbox.folder("bin");
  bin.write({ git: `#!/bin/sh\necho "$1" >>${bin.file("calls")}\nexec ${Bun.which("git")} "$@"\n` });
  chmodSync(bin.file("git"), 0o755);
  const env = { PATH: bin.path };

  expect(outwardIn(repo, [id.slice(0, 8), base62(32)], env)).toEqual([id.slice(0, 8), MARKER]);
  expect(bin.has("calls")).toBe(false);
  const ids = [`Undo ${id}.`, `${id.slice(0, 24)}..HEAD`, `https://example.com/shop/tree/${id}`];
  expect(outwardIn(repo, [...ids, hex(40)], env)).toEqual([...ids, MARKER]);
  expect(bin.read("calls")).toBe("cat-file\n");
  expect(outwardIn(repo, [`Undo ${id}.`], { PATH: repo.path })).toEqual([`Undo ${MARKER}.`]);
});

test("a partial clone does not ask its remote about a word", () => {
  const origin = new Sandbox().repo();
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("clone", "-q", "--filter=blob:none", `file://${origin.path}`, "../clone");
  const clone = origin.sandbox.folder("clone");
  const [known, later] = [origin.git("rev-parse", "HEAD"), origin.write({ "a.txt": "a" }).commit("Later")];
  expect(outwardIn(clone, [later, known])).toEqual([MARKER, known]);
});

test("a repeated character is not random, and does not hide a key that is", () => {
  expect(outward(`no${"w".repeat(40)} ${"X".repeat(32)}`)).toBe(`no${"w".repeat(40)} ${"X".repeat(32)}`);
  expect(outward(`${"A".repeat(21)}${base62(40)}`)).toBe(MARKER);
});
