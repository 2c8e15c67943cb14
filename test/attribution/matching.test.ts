import { describe, expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { text, Workshop } from "./workshop.ts";

const TOTAL = ["function total(items) {", "  return items.reduce(addPrice, 0);", "}"];
const TAX = [
  "function tax(amount) {",
  "  if (!amount) {",
  "    return null;",
  "  }",
  "  return amount * TAX_RATE;",
  "}",
];
const SHIP = [
  "function ship(order) {",
  "  if (!order.address) {",
  "    return null;",
  "  }",
  "  return courier.book(order);",
  "}",
];

const cart = (options) => new Workshop({ files: { "cart.js": text(...TOTAL) }, ...options });
const range = (start, end) => Array.from({ length: end - start + 1 }, (_, index) => start + index);

/** The same answer is wanted before and after the commit. */
async function expectCredited(shop, lines, path = "cart.js") {
  expect(await shop.credited(path)).toEqual(lines);
  await shop.commit();
  expect(await shop.credited(path)).toEqual(lines);
}

describe("a person's lines are not credited", () => {
  test("beside an assistant's, with brackets and idioms like its own", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    shop.repo.write({ "cart.js": text(...TOTAL, "", ...TAX, "", ...SHIP) });
    await expectCredited(shop, range(4, 10));
  });

  test("when they reword one, or wrap one in a block", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    shop.type("cart.js", "(!amount)", "(amount <= 0)");
    shop.type(
      "cart.js",
      "  return amount * TAX_RATE;\n",
      text("  if (taxable) {", "    return amount * TAX_RATE;", "  }"),
    );
    await expectCredited(shop, [4, 5, 7, 8, 10, 12]);
  });

  test("when they replace its function in a later commit", async () => {
    const shop = cart()
      .prompt("Add total")
      .write("cart.js", text(...TAX, "", ...TOTAL));
    await shop.commit();
    shop.type("cart.js", text(...TAX), text("function discount(code) {", "  return codes.get(code);", "}"));
    await expectCredited(shop, []);
  });

  test("when they copy its committed function", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    await shop.commit();
    shop.repo.write({ "cart.js": text(...TOTAL, "", ...TAX, "", ...TAX), "other.js": text(...TAX) });
    await expectCredited(shop, range(4, 10));
    expect(await shop.credited("other.js")).toEqual([]);
    expect(await shop.sessionsOf()).toEqual({});
  });

  test("when they copy a line from a commit that was since amended", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    const old = await shop.commit();
    await shop.announce({ rewrites: [[old, shop.commitUnseen("Better", "--amend")]] });
    shop.type("cart.js", "  return items", "  return amount * TAX_RATE;\n  return items");
    await expectCredited(shop, range(5, 11));
  });

  test("when an assistant rewrites the file around them", async () => {
    const shop = cart();
    shop.repo.write({ "cart.js": text(...TOTAL, "", ...SHIP) });
    shop.prompt("Add tax").write("cart.js", text(...TOTAL, "", ...SHIP, "", ...TAX));
    await expectCredited(shop, range(11, 17));
  });

  test("when it rewrites the file without saying what was there", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX), { withoutOldText: true });
    shop.prompt("Add shipping").write("cart.js", text(...TOTAL, "", ...TAX, "", ...SHIP), { withoutOldText: true });
    await shop.commit();
    const prompts = (await shop.blame("cart.js")).map(({ ai }) => ai?.prompt);
    expect(prompts).toEqual([
      ...Array(3).fill(undefined),
      ...Array(7).fill("Add tax"),
      ...Array(7).fill("Add shipping"),
    ]);
  });

  test("when they copy a line that its rewrite of the file only repeated", async () => {
    const shop = new Workshop({ files: { "cart.js": text(...TOTAL, "", ...SHIP) } });
    shop.prompt("Add tax").write("cart.js", text(...TOTAL, "", ...SHIP, "", ...TAX), { withoutOldText: true });
    await shop.commit();
    shop.type("cart.js", SHIP[4], `${TOTAL[1]}\n${SHIP[4]}`);
    await expectCredited(shop, range(12, 18));
  });

  test("when they bring back, under a new name, a file that it once rewrote whole", async () => {
    const shop = new Workshop({ files: { "cart.js": text(...TOTAL, "", ...SHIP) } });
    const after = text(...TOTAL, "", ...SHIP, "", ...TAX);
    await shop.prompt("Add tax").write("cart.js", after, { withoutOldText: true }).commit();
    shop.repo.write({ "cart.js": null });
    await shop.commit();
    shop.repo.write({ "basket.js": after });
    await shop.commit();
    expect((await shop.credited("basket.js")).filter((line) => line <= 10)).toEqual([]);
  });

  test("when the diff pairs their idiom with one in the function that they replaced", async () => {
    const guard = ["  if (failure) {", "    return fail(e);", "  }"];
    const shop = cart().prompt("Add a check");
    shop.write("cart.js", text(...TOTAL, "function checkInventory(order) {", ...guard, "  reserveStock(order);", "}"));
    await shop.commit();
    shop.repo.write({ "cart.js": text(...TOTAL, "function refund(payment) {", "  undo(payment);", ...guard, "}") });
    await expectCredited(shop, []);
  });

  test("when its edit was thrown away", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    shop.repo.write({ "cart.js": text(...TOTAL, "", "function rate(code) {", "  return rates[code];", "}") });
    await expectCredited(shop, []);
  });

  test("when they take a space out of a string", async () => {
    const shop = cart().prompt("Greet").write("hi.js", text('greet("hello world");', "wave(visitor);"));
    await expectCredited(shop.type("hi.js", "hello world", "helloworld"), [2], "hi.js");
  });

  test("when they use its idiom in the next function", async () => {
    const shop = cart()
      .prompt("Count")
      .replace("cart.js", text(TOTAL[0]), text(TOTAL[0], "  count++;", "  audit(items);"));
    shop.repo.write({ "cart.js": text(...TOTAL, "", "function skip() {", "  count++;", "}") });
    await expectCredited(shop, []);
  });

  test("when they committed in the same second that it rewrote the file", async () => {
    const shop = cart();
    shop.repo.write({ "ship.js": text(...SHIP) });
    shop.commitUnseen();
    shop
      .wait(-119_700)
      .prompt("Add tax")
      .write("ship.js", text(...SHIP, ...TAX), { withoutOldText: true });
    await expectCredited(shop, range(7, 12), "ship.js");
  });

  test("when it writes the same line seconds after their commit", async () => {
    const shop = new Workshop({ files: { "log.txt": text("the standard rate applies to every order") } });
    shop.wait(-115_000).prompt("Again").write("log.txt", shop.repo.read("log.txt").repeat(2));
    await expectCredited(shop, [2], "log.txt");
  });

  test("when a command only brought them", async () => {
    const shop = cart()
      .prompt("Think")
      .write("cart.js", text(...TOTAL, "", ...TAX), { evidence: "indirect" });
    await expectCredited(shop, []);
  });
});

describe("an assistant's lines are credited", () => {
  test("exactly, where a shell command seemed to write them too", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "// Tax is added at checkout"));
    const after = text(...TOTAL, "// Tax is added at checkout", "// Generated by make");
    shop.repo.write({ "cart.js": after });
    shop.prompt("Generate").record({ type: "write", path: "cart.js", before: text(...TOTAL), after }, "inferred");
    await shop.commit();
    const credits = (await shop.blame("cart.js")).slice(3).map(({ ai }) => [ai.prompt, ai.evidence]);
    expect(credits).toEqual([
      ["Add tax", "exact"],
      ["Generate", "inferred"],
    ]);
  });

  test("from fragments of a line, one on top of another, and replaced everywhere", async () => {
    const shop = cart().prompt("Start at one").replace("cart.js", ", 0", ", 1");
    shop.prompt("Start at two").replace("cart.js", "1)", "2)");
    await shop.commit();
    expect(await shop.annotated("cart.js")).toEqual([
      TOTAL[0],
      "Start at two|   return items.reduce(addPrice, 2);",
      "}",
    ]);
    shop.prompt("Rename").replace("cart.js", "items", "goods");
    await expectCredited(shop, [1, 2]);
  });

  test("from a fragment that begins in mid-line and ends with the line", async () => {
    await expectCredited(cart().prompt("Start at one").replace("cart.js", " 0);\n", " 1);\n"), [2]);
  });

  test("with the bracket of its function, though the diff pairs that with one that was removed", async () => {
    const shop = new Workshop({ files: { "cart.js": text(...TOTAL, "", ...SHIP) } });
    shop.prompt("Add tax").write("cart.js", text(...TOTAL, "", ...SHIP, "", ...TAX));
    shop.repo.write({ "cart.js": text(...TOTAL, "", ...TAX) });
    await shop.commit();
    expect(await shop.credited("cart.js")).toEqual(expect.arrayContaining(range(5, 10)));
  });

  test("in a file that repeats them, after a person rewords the lines around them", async () => {
    const body = [
      "  const server = createServer(settings);",
      "  server.register(loggingPlugin);",
      "  await server.ready();",
    ];
    const cases = (kind) =>
      [1, 2, 3].flatMap((n) => [`${kind}("case ${n}", async () => {`, ...body, `  ${kind}.done();`, "});"]);
    const shop = cart()
      .prompt("Test")
      .write("cart.test.js", text(...cases("test")));
    await shop.commit();
    shop.repo.write({ "cart.test.js": text(...cases("check")) });
    await expectCredited(shop, [2, 3, 4, 8, 9, 10, 14, 15, 16], "cart.test.js");
  });

  test("from a fragment that it replaced twice in one line", async () => {
    const shop = new Workshop({ files: { "cart.js": text("const sum = price + price / 5;") } });
    await expectCredited(shop.prompt("Rename").replace("cart.js", "price", "net"), [1]);
  });

  test("when it wrote only a bracket or a blank line", async () => {
    const shop = new Workshop({ files: { "cart.js": text(...TOTAL.slice(0, 2), ...TAX) } });
    shop.prompt("Mend the syntax").write("cart.js", text(...TOTAL, "", ...TAX));
    await expectCredited(shop, [3, 4]);
  });

  test("when they are short, or all the same", async () => {
    const shop = cart()
      .prompt("Data")
      .write("short.txt", text("a", "b", "c"));
    shop.write("same.csv", "0,0\n".repeat(3000)).type("short.txt", "b", "x");
    await expectCredited(shop, [1, 3], "short.txt");
    expect(await shop.credited("same.csv")).toHaveLength(3000);
  });

  test("after a formatter has split, joined and requoted them", async () => {
    const shop = cart().prompt("Greet");
    shop.write(
      "hi.js",
      text("greet('hello', visitor, { loud: true })", "wave(", "  visitor.companion", ")", "leave('now')"),
    );
    const formatted = [
      "greet(",
      '  "hello",',
      "  visitor,",
      "  { loud: true },",
      ");",
      "wave(visitor.companion);",
      'leave("now");',
    ];
    shop.repo.write({ "hi.js": text(...formatted, "sleep(untilMorning);") });
    await expectCredited(shop, range(1, 7), "hi.js");
  });

  test("after a later commit reindents them and changes their line endings", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    await shop.commit();
    shop.type("cart.js", "  ", "\t").type("cart.js", "\n", "\r\n");
    await expectCredited(shop, range(4, 10));
  });

  test("after a later commit requotes and rewraps them, but not the person's beside them", async () => {
    const shop = cart().prompt("Greet");
    shop.write("hi.js", text("greet('hello', visitor, { loud: true })", "wave(", "  companion", ")", "leave('now')"));
    await shop.commit();
    await shop.type("hi.js", "leave('now')\n", text("leave('now')", "rest('all night')", "leave('now')")).commit();
    const split = ["greet(", '  "hello",', "  visitor,", "  { loud: true },", ");"];
    shop.repo.write({
      "hi.js": text(...split, "wave(companion);", 'leave("now");', 'rest("all night");', 'leave("now");'),
    });
    const old = await shop.commit();
    expect(await shop.credited("hi.js")).toEqual(range(1, 7));
    await shop.announce({ rewrites: [[old, shop.commitUnseen("Format", "--amend")]] });
    expect(await shop.credited("hi.js")).toEqual(range(1, 7));
  });

  test("after one commit renames their file and another requotes them", async () => {
    const shop = cart().prompt("Greet");
    await shop.write("hi.js", text("greet('hello', visitor, { loud: true })", "leave('now')")).commit();
    shop.git("mv", "hi.js", "hello.js");
    await shop.commit();
    await shop.type("hello.js", "'", '"').commit();
    expect(await shop.credited("hello.js")).toEqual([1, 2]);
  });

  test("after they are reverted and put back", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("cart.js", text(...TOTAL, "", ...TAX));
    await shop.write("ship.js", text(...SHIP)).commit();
    for (const _ of [1, 2]) {
      shop.git("revert", "--no-edit", "HEAD");
      await shop.announce();
    }
    expect([await shop.credited("cart.js"), await shop.credited("ship.js")]).toEqual([range(4, 10), range(1, 6)]);
  });

  test("when they hold a secret, which the note does not", async () => {
    const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
    const shop = cart()
      .prompt(`Use ${token}`)
      .write("auth.js", text(`const token = "${token}";`, "signIn(token);"));
    await expectCredited(shop, [1, 2], "auth.js");
    expect(shop.repo.git("notes", "--ref=convtrack", "show")).toContain("Use [REDACTED]");
  });

  test("when its new file is renamed before it is committed", async () => {
    const shop = cart()
      .prompt("Add tax")
      .write("tax.js", text(...TAX));
    shop.repo.write({ "tax.js": null, "lib/vat.js": text(...TAX) });
    await expectCredited(shop, range(1, 6), "lib/vat.js");
  });

  test.each(["税 率.js", 'a "quoted"\ttab.js', "-dash[1]*.js", "b/new\nline.js"])(
    "in a file named %j",
    async (path) => {
      await expectCredited(
        cart()
          .prompt("Add tax")
          .write(path, text(...TAX)),
        range(1, 6),
        path,
      );
    },
  );

  test("in a file whose lines look like a diff, or are not UTF-8", async () => {
    const shop = cart()
      .prompt("Add a patch")
      .write("a.patch", text("++ b/cart.js", "diff --git a/x b/x", "@@ -1 +1 @@"));
    shop.repo.write({
      "a.patch": Buffer.concat([Buffer.from(shop.repo.read("a.patch")), Buffer.from([0xb0, 0xa1, 10])]),
    });
    await expectCredited(shop, [1, 2, 3], "a.patch");
  });

  test("when it resolves a merge conflict", async () => {
    const shop = cart();
    shop.git("checkout", "-qb", "other");
    shop.type("cart.js", ", 0", ", 1").commitUnseen();
    shop.git("checkout", "-q", "main");
    shop.type("cart.js", ", 0", ", 2").commitUnseen();
    expect(() => shop.git("merge", "other")).toThrow("CONFLICT");
    shop.prompt("Resolve").write("cart.js", text(TOTAL[0], "  return items.reduce(addPrice, 1 + 2);", "}"));
    await shop.commit();
    expect(await shop.credited("cart.js")).toEqual([2]);
  });

  test("in a SHA-256 repository, whatever its diff settings", async () => {
    const repo = new Sandbox().repo("shop", null, ["--object-format=sha256"]);
    for (const pair of [
      "diff.noprefix true",
      "color.ui always",
      "diff.external false",
      "log.showRoot false",
      "diff.suppressBlankEmpty true",
    ]) {
      repo.git("config", ...pair.split(" "));
    }
    await expectCredited(new Workshop({ repo }).prompt("Add tax").write("cart.js", text(...TAX)), range(1, 6));
  });
});
