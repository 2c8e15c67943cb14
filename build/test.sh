#!/bin/sh
# Runs every test but those in test/e2e, which need more than git and Bun. Arguments go to `bun test`.
set -eu
run() { sh "$(dirname -- "$0")/bun.sh" test --timeout 60000 "$@"; }
case " $* " in
*test/e2e*) run "$@" ;;
*) run --path-ignore-patterns 'test/e2e/**' "$@" ;;
esac
# The files that depend most on the system run again, on a build that behaves as it does on macOS.
if [ $# = 0 ] && [ "$(uname)" = Linux ]; then
  export CONVTRACK_TEST_AS=macos
  run test/provenance/commit-forms.test.ts test/capture/assistants.test.ts test/capture/spelling.test.ts
fi
