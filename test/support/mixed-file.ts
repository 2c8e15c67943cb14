import { ClaudeSession } from "./claude-session.ts";
import { installGitHooks } from "./git-hooks.ts";
import { Sandbox } from "./sandbox.ts";

export const CART = "src/shop/cart.ts";

/** The lines of `CART` are: unrecorded, one intent's, a person's, a second intent's (a "yes"), the first's, and not committed. */
export function mixedRepository(files = {}) {
  const lines = [
    'import { prices } from "./prices";\n',
    "const cents = (amount) => Math.round(amount * 100);\n",
    "export const currency = process.env.CURRENCY;\n",
    "export const salesTax = (total) => total * taxRate(region);\n",
    "export const rounded = (amount) => cents(amount) / 100;\n",
    "console.log('typed by hand, and not committed');\n",
  ];
  const only = (...numbers) => numbers.map((number) => lines[number - 1]).join("");
  const repo = new Sandbox().repo("shop", { [CART]: only(1), "src/server.ts": "listen();\nwait();\n", ...files });
  installGitHooks(repo);
  const session = new ClaudeSession(repo);
  session
    .prompt("Round prices to whole cents")
    .edit(CART, only(1), only(1, 2, 5))
    .stop();
  repo.flush().commit("Round prices");
  repo.write({ [CART]: only(1, 2, 3, 5) }).commit("Name the currency");
  session.prompt("Why is the cart's total lower than the invoice's?");
  session.stop("It leaves out tax. Shall I add sales tax to the cart's total?");
  session.prompt("yes").edit(CART, only(3), only(3, 4)).stop();
  repo.flush().commit("Add tax");
  return repo.flush().write({ [CART]: lines.join("") });
}
