import { dirname } from "node:path";
import { findCheckout } from "../../src/git/checkout.ts";
import { openGit } from "../../src/git/open.ts";
import { findTool, Sandbox } from "../support/sandbox.ts";

const newestGit = findTool("git");
const hasReftable = Bun.semver.satisfies(
  Bun.spawnSync([newestGit, "--version"])
    .stdout.toString()
    .match(/\d+\.\d+\.\d+/)[0],
  ">=2.45",
);

export const author = { name: "Claude", email: "noreply@example.com" };

export const newSandbox = () =>
  new Sandbox({ path: [newestGit, findTool("git-lfs") ?? newestGit].map(dirname).join(":") });

/** Each opens a repository in one of the ways that a user can. */
export const PROVIDERS = {
  git: (repo, env, inHook) => open(repo, env, "git", inHook),
  auto: (repo, env, inHook) => open(repo, env, "auto", inHook),
  "no git on PATH": (repo, env, inHook) => open(repo, { ...env, PATH: repo.sandbox.home }, "auto", inHook),
};

const open = (repo, env, gitProvider, inHook) =>
  openGit(repo.context(env), findCheckout(repo.path), { gitProvider, gitCommand: "git" }, inHook);

export const FILES = {
  ".gitignore": "*.log\n",
  "README.md": "# Shop\n",
  "src/cart.ts": "export const cart = [];\n",
  "src/old.ts": "export const old = 1;\n",
  "src/zähler é.ts": "let count = 0;\n",
  "logo.bin": "first logo\n",
};

function after(commands, files = FILES) {
  return (sandbox) => {
    const repo = sandbox.repo("shop", null);
    for (const command of commands) repo.git(...command.split(" "));
    repo.write(files).commit("Start");
    return repo;
  };
}

const EVERYTHING = ["resolve", "status", "ignored", "diff", "read", "log", "commit", "updateRef"];

/** `refuses` lists what cannot be done without git, and `because` the cause that must be named. */
export const KINDS = {
  plain: { make: after([]) },
  packed: {
    make(sandbox) {
      const repo = sandbox.repo("shop", FILES);
      repo.git("gc", "-q");
      return repo;
    },
  },
  "linked worktree": {
    make(sandbox) {
      const first = sandbox.repo("first", FILES);
      first.git("switch", "-qc", "other");
      first.git("worktree", "add", "-q", "../shop", "main");
      first.write({ "elsewhere.ts": "1\n" }).commit("Elsewhere");
      return sandbox.folder("shop");
    },
  },
  submodule: {
    make(sandbox) {
      const origin = sandbox.repo("origin", FILES);
      sandbox.repo("outer").git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.path, "shop");
      return sandbox.folder("outer/shop");
    },
  },
  "index v4": { make: after(["config index.version 4", "config index.skipHash true"]) },
  "split index": {
    make: after(["config core.splitIndex true"]),
    refuses: ["status", "ignored", "staged", "commit"],
    because: "the index is split",
  },
  "SHA-256": {
    make: (sandbox) => sandbox.repo("shop", FILES, ["--object-format=sha256"]),
    refuses: [...EVERYTHING, "staged"],
    because: "SHA-256",
  },
  reftable: {
    make: (sandbox) => sandbox.repo("shop", FILES, ["--ref-format=reftable"]),
    refuses: [...EVERYTHING, "staged", "head"],
    because: "reftable",
    missing: !hasReftable,
  },
  LFS: {
    make: after(["lfs install --local"], { ...FILES, ".gitattributes": "*.bin filter=lfs -text\n" }),
    refuses: ["status", "commit"],
    because: "logo.bin has the attribute filter=lfs",
    missing: !findTool("git-lfs"),
  },
  "eol=crlf": {
    make(sandbox) {
      const repo = sandbox.repo("shop", { ...FILES, ".gitattributes": "* text eol=crlf\n" });
      repo.write({ src: null, "README.md": null }).git("checkout", "-q", ".");
      return repo;
    },
  },
  "global ignore": {
    make(sandbox) {
      sandbox.folder(sandbox.home).write({ "my-ignores": ".env\n" });
      const repo = after(["config --global core.excludesFile ~/my-ignores"])(sandbox);
      return repo.write({ ".env": "private\n" });
    },
  },
  alternates: {
    make(sandbox) {
      sandbox.repo("origin", FILES).git("clone", "-q", "--shared", ".", "../shop");
      return sandbox.folder("shop");
    },
    refuses: [...EVERYTHING.filter((name) => name !== "ignored"), "staged"],
    because: "borrows objects",
  },
};
