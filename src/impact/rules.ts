/** Which judge reads which file. A name only picks the judge: the judge goes by what changed. */
import type { FileDiff } from "../model/change.ts";
import { CHECKSUMS, LOCK_FILE, MINIFIED, VENDORED } from "../model/generated.ts";
import { codeIn, sourceIn } from "./code/source.ts";
import { SYNTAX } from "./code/syntax.ts";
import { apiSchema, ci, configuration, data, deployment, settings, verbOf } from "./data/config.ts";
import { buildScript, goModule, lockFile, manifest, requirements } from "./data/manifests.ts";
import { definitionsIn, migration, sql } from "./data/schemas.ts";
import { type Finding, low, lowOrMid, mid, midOrHigh } from "./finding.ts";
import { go } from "./languages/go.ts";
import { csharp, java } from "./languages/java.ts";
import { python } from "./languages/python.ts";
import { rust } from "./languages/rust.ts";
import { typescript } from "./languages/typescript.ts";

export interface Rule {
  /**
   * What moving such a file does, or changing it unseen: `contract` files are found by their path and matter whole,
   * a `module` is imported by its path, and nothing depends on an `aside`.
   */
  role: "contract" | "module" | "aside";
  /** Matches the path with a slash before it. */
  path: RegExp;
  /** `siblings` are the changed files of the same folder that this rule covers. */
  judge(diff: FileDiff, siblings: FileDiff[]): Finding[];
  /** Whether `judge` looks at them. */
  spansFolder?: boolean;
}

const contract = (path: RegExp, judge: Rule["judge"]): Rule => ({ role: "contract", path, judge });
const module = (path: RegExp, judge: Rule["judge"]): Rule => ({ role: "module", path, judge });
const aside = (path: RegExp, what: string, level = low): Rule => ({
  role: "aside",
  path,
  judge: (diff) => [level(`${verbOf(diff)} ${what}`)],
});

/** The first that matches a path applies. */
// biome-ignore format: one rule a line reads as a table
export const RULES: Rule[] = [
  aside(/\/(fixtures?|__fixtures__|testdata|test[-_]data|__snapshots__|__mocks__)\/|\.snap$/, "test data"),
  aside(VENDORED, "vendored code", midOrHigh),
  contract(/\/(requirements|constraints)([-_.][\w.-]+)?\.(txt|in)$|\/[\w-]+[-_]requirements\.txt$|\/requirements\/[^/]+\.(txt|in)$/, requirements),
  contract(/\/CMakeLists\.txt$/, settings("the build script", "")),
  aside(/\.(md|mdx|markdown|rst|adoc|txt|1)$|\/(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES)(-\w+)?$|\/\.github\/ISSUE_TEMPLATE\/|\/mkdocs\.yml$/i, "documentation"),
  contract(/^\/(\.(github|gitea|forgejo)\/(workflows|actions)|\.circleci|\.buildkite|\.gitlab|\.woodpecker|\.azure-pipelines)\/|^\/\.?ci\/(?!.*\.(py|[jt]s)$)|\/(Jenkinsfile[^/]*|[\w.-]*(gitlab-ci|travis|drone|woodpecker|appveyor|-pipelines?[\w.-]*|cloudbuild|buildspec)\.ya?ml|action\.ya?ml)$/, ci),
  aside(/\/(tests?|__tests__|e2e|cypress|[\w.]+\.\w*Tests?|(android|integration)Test)\/|\/spec\/.*\.(rb|js)$|[._-](tests?|spec|cy|stories|bench)\.([cm]?[jt]sx?|py|go|rb|rs|exs|dart|cc|cpp|c)$|\/(test_[^/]*|tests?|conftest)\.(py|rs|[cm]?js)$|[a-z\d](Tests?|IT)\.(java|kt|cs|swift|php|scala)$/, "tests"),
  aside(/^\/(examples?|samples?|benches|benchmarks?)\//, "an example"),

  contract(/\/(package|composer|deno|bower|vcpkg)\.jsonc?$/, manifest({ named: /^(?:\w*[dD]ependencies|overrides|resolutions|pnpm>overrides|require(?:-dev)?)>([^>]+)/, listed: /^dependencies$/ })),
  contract(/\/(Cargo\.toml|pubspec\.yaml)$/, manifest({ named: /(?:^|>)(?:(?:dev[-_]|build-)?dependencies|dependency_overrides|patch>[^>]+)>([^>]+)/ })),
  contract(/\/(pyproject\.toml|Pipfile|setup\.cfg|environment\.ya?ml)$/, manifest({ named: /^(?:tool>poetry>(?:group>[^>]+>|dev-)?dependencies|(?:dev-)?packages)>([^>]+)/, listed: /(?:^|[>_-])(?:dependencies|dependency-groups|requires|extras_require)(?:>|$)(?<!python_requires)/ })),
  contract(/\/pom\.xml$/, manifest({ named: />(?:dependency|plugin|parent)>([^>]+)/ })),
  contract(/\.(cs|fs|vb)proj$|\/(Directory\.\w+\.props|packages\.config)$/, manifest({ named: />(?:Package(?:Reference|Version)|package)>([^>]+)/ })),
  contract(/\.versions\.toml$/, manifest({ named: /^(?:versions|libraries|plugins)>([^>]+)/ })),
  contract(/\/go\.(mod|work)$/, goModule),
  contract(/\.gradle(\.kts)?$/, buildScript(/\b\w*(?:[iI]mplementation|[aA]pi|Only|Processor|classpath|kapt|ksp|[cC]ompile) (?:\( )?(?:platform \( )?"([\w.-]+:[\w.-]+)[^\0]*\0(?:\) )*/g)),
  contract(/\/(Gemfile|Podfile)$|\.gemspec$/, buildScript(/\b(?:gem|pod|add_\w*dependency) (?:\( )?"([^\0]+)\0[^\n]*/g)),
  contract(/\/setup\.py$/, buildScript(/(?<=(?:_requires?|REQUIRE\w{0,9}) = [[{] [^\]]{0,2000})"([A-Za-z][\w.-]*)[^\0]*\0/g)),
  contract(/\/(mix\.exs|build\.sbt|Package\.swift)$/, buildScript(/\{ : (\w+) , "[^\0]*\0|% (?:% )?"([\w.-]+)\0% "[^\0]*\0/g)),
  aside(CHECKSUMS, "checksums", lowOrMid),
  contract(LOCK_FILE, lockFile),

  contract(/\/(migrations?|migrate|alembic\/versions|db\/changelog|drizzle)\/(.*\.(sql|xml|ya?ml)|(.*\/)?[^/]*\d[^/]*\.\w+)$|\/V\d[\d_.]*__\w+\.sql$|\/db\/schema\.rb$|ModelSnapshot\.cs$/i, migration),
  contract(/\.(sql|ddl)$/i, sql),
  contract(/\.(proto|thrift|prisma|fbs)$/, definitionsIn(SYNTAX.c)),
  contract(/\.(graphqls?|gql)$/, definitionsIn(SYNTAX.graphql)),
  contract(/\.(avsc|xsd)$|[/.](schema|openapi|swagger)\.(json|ya?ml)$/, apiSchema),

  contract(/\/((Docker|Container)file([.-]\w+)?(?<!\.(py|ts|js|go|rs))|[^/]*\.[dD]ockerfile|Procfile|Caddyfile|Vagrantfile|(docker-)?compose[\w.-]*\.ya?ml|(fly|netlify|wrangler|vercel|render|serverless|firebase|Chart)\.(toml|jsonc?|ya?ml))$|\.(tf|tfvars|hcl|bicep|nomad|service)$|\/(k8s|kubernetes|helm|charts|deploy(ments?)?|infra|ansible)\/.*\.(ya?ml|json|tpl|sh|conf)$|\/deploy[\w-]*\.sh$/, deployment),
  aside(/\/\.(gitignore|editorconfig|prettier\w+(\.\w+)?|clang-format|mailmap|gitkeep|git-blame-ignore-revs)$|\/\.?rustfmt\.toml$|\/\.(vscode|idea)\//, "editor or formatter settings", lowOrMid),
  aside(/\/(locales?|i18n|l10n|translations|lang)\/.*\.(json|ya?ml|properties|xml)$|\.(po|pot|xlf|resx|strings|arb)$|\/messages\w*\.properties$/, "translations"),
  contract(/\/(GNUm|M)akefile$|\/(justfile|BUILD|WORKSPACE)$|\.(mk|cmake|bazel|bzl|sln)$/, settings("the build script", "", midOrHigh)),
  contract(/^(?!.*\/(src|lib)\/).*\.(config|conf)\.[cm]?[jt]s$|\/\.\w+rc(\.\w+)?$|\/\.env(\.[\w.-]+)?$|\.(env|ini|cfg|conf|config|properties|plist|props|targets)$|\/(CODEOWNERS|AndroidManifest\.xml|\.(gitmodules|gitattributes|dockerignore|npmignore|htaccess|tool-versions|\w+-version))$|\/\.husky\/|\/\.talk\/config$/, configuration),
  contract(/\/([^/]*(config|settings)[^/]*|biome|turbo|nx|lerna|angular|renovate|manifest|app|global|web|logback|log4j2?)\.(jsonc?|json5|xml)$|\/(conf|configs?|settings)\/.*\.(jsonc?|xml)$|^\/config\/.*\.(rb|php|exs)$/i, configuration),
  { role: "aside", path: /\.(jsonc?|json5|ya?ml|toml|xml)$/i, judge: data },

  aside(/^\/docs?\//, "documentation"),
  aside(MINIFIED, "generated code", lowOrMid),
  module(/\.[cm]?[jt]sx?$/, sourceIn(typescript)),
  module(/\.pyi?$/, sourceIn(python)),
  { ...module(/\.go$/, sourceIn(go)), spansFolder: go.spansFolder },
  module(/\.rs$/, sourceIn(rust)),
  module(/\.java$/, sourceIn(java)),
  { ...module(/\.cs$/, sourceIn(csharp)), spansFolder: csharp.spansFolder },
  module(/\.(c|h|cc|cpp|cxx|hpp|m|mm|kts?|scala|swift|dart|groovy|zig|sol|fs|cu|glsl)$/, codeIn(SYNTAX.c)),
  module(/\.(rb|rake|exs?|pl|pm|r|jl|nim|sh|bash|zsh|fish|ps1|tcl|cr|coffee|gd|nix|erl|clj|ml|vb|bat)$/i, codeIn(SYNTAX.hash)),
  module(/\.php$/, codeIn(SYNTAX.mixed)),
  module(/\.(lua|hs|elm)$/, codeIn(SYNTAX.dashes)),
  module(/\.(vue|svelte|astro|cshtml|razor)$/, codeIn(SYNTAX.markup)),

  aside(/\.(css|scss|sass|less)$/, "styles"),
  aside(/\.html?$/, "markup", lowOrMid),
  aside(/\.(png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|eot|mp[34]|wav|webm|pdf|csv|tsv|jsonl|log)$/i, "an asset or data file"),
  aside(/\.(jar|dll|so|dylib|exe|wasm|node|whl)$/, "a compiled program", mid),
];

/** A file of no known kind is a script if it says so. */
export const OTHER: Rule = {
  role: "aside",
  path: /^/,
  judge: (diff) =>
    (diff.after ?? diff.before)?.startsWith("#!")
      ? codeIn(SYNTAX.hash)(diff)
      : [lowOrMid(`${verbOf(diff)} a file of no known kind`)],
};
