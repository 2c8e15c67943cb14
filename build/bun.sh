#!/bin/sh
# Runs the pinned Bun in the project's root, with dependencies installed: ./build/bun.sh run lint
# If that version is not at hand, npm or another Bun fetches it into .cache/.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."

version=$(sed -n 's/.*"packageManager": "bun@\(.*\)".*/\1/p' package.json)

find_bun() {
  for bun in "$(command -v bun || :)" "$PWD"/.cache/bun/node_modules/@oven/*/bin/bun*; do
    [ "$("$bun" --version 2>/dev/null)" != "$version" ] || return 0
  done
  return 1
}

fetch_bun() (
  echo "Fetching Bun $version into .cache/bun" >&2
  rm -rf .cache/bun
  mkdir -p .cache/bun
  cd .cache/bun
  echo "{ \"dependencies\": { \"bun\": \"$version\" } }" >package.json
  if command -v npm >/dev/null; then
    npm install --prefix . --ignore-scripts --include=optional --no-audit --no-fund --loglevel=error >&2
  else
    bun install --ignore-scripts --linker hoisted >&2
  fi
)

if ! find_bun; then
  command -v npm >/dev/null || command -v bun >/dev/null || {
    echo "Building convtrack needs npm or Bun, and neither is on PATH." >&2
    exit 1
  }
  fetch_bun
  find_bun || {
    echo "Bun $version does not run on this machine." >&2
    exit 1
  }
fi

PATH=$(dirname -- "$bun"):$PATH
output=$("$bun" install --frozen-lockfile 2>&1) || {
  printf '%s\n' "$output" >&2
  exit 1
}
exec "$bun" "$@"
