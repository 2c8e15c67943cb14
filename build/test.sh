#!/bin/sh
# Runs every test but those in test/e2e, which need more than git and Bun. Arguments go to `bun test`.
set -eu
case " $* " in
*test/e2e*) ;;
*) set -- --path-ignore-patterns 'test/e2e/**' "$@" ;;
esac
exec sh "$(dirname -- "$0")/bun.sh" test --timeout 60000 "$@"
