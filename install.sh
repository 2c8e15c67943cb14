#!/bin/sh
# Installs convtrack into $CONVTRACK_INSTALL_DIR (default ~/.local/bin), then runs it with any arguments.
# In a checkout it builds the binary. Otherwise it downloads one, from $CONVTRACK_BASE_URL or its own release.
set -eu

# A release writes its address here.
release_url=''

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

detect_platform() {
  case $(uname -m) in
  x86_64 | amd64) cpu=x64 ;;
  aarch64 | arm64) cpu=arm64 ;;
  *) cpu=unknown ;;
  esac
  case $(uname -s) in
  Linux)
    platform=linux-$cpu
    case $(ldd --version 2>&1 || :) in *musl*) platform=$platform-musl ;; esac
    ;;
  Darwin)
    # A shell under Rosetta reports x86_64.
    [ "$(sysctl -n hw.optional.arm64 2>/dev/null || :)" != 1 ] || cpu=arm64
    platform=darwin-$cpu
    ;;
  MINGW* | MSYS* | CYGWIN*) platform=windows-$cpu program=convtrack.exe ;;
  *) platform=unknown ;;
  esac
}

fetch() {
  if has curl; then
    curl -fsSL --proto-redir =https --connect-timeout 30 -o "$stage/$1" "$base_url/$1"
  elif has wget; then
    wget -q -T 30 -O "$stage/$1" "$base_url/$1"
  else
    fail "downloading needs curl or wget"
  fi || fail "could not download $1; check the network and CONVTRACK_BASE_URL"
}

sha256() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "checking the download needs sha256sum or shasum"
  fi
}

download() {
  archive=convtrack-$platform.tar.gz
  fetch SHA256SUMS
  expected=$(sed -n "s/^\([0-9a-f]\{64\}\) [ *]$archive\$/\1/p" "$stage/SHA256SUMS")
  [ -n "$expected" ] || fail "this release has no binary for $(uname -s) on $(uname -m)"
  fetch "$archive"
  actual=$(sha256 <"$stage/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "$archive does not match its SHA-256 sum, so nothing was installed"
  (cd "$stage" && tar -xzof "$archive" "$program")
  # tar writes in small pieces, which the system then caches as small pages. A copy starts a third faster.
  cp "$stage/$program" "$stage/copy"
  mv -f "$stage/copy" "$stage/$program"
}

build() {
  # Piped into a shell, this script has no folder, and the working one may be anybody's.
  checkout=$(dirname -- "$0")
  if [ "${0##*/}" != install.sh ] || [ ! -f "$checkout/build/compile.ts" ]; then
    fail "run ./install.sh in a checkout, or set CONVTRACK_BASE_URL to the address of a release"
  fi
  echo "Building convtrack" >&2
  sh "$checkout/build/bun.sh" build/compile.ts "$stage/$program" >/dev/null
}

main() {
  program=convtrack
  detect_platform
  base_url=${CONVTRACK_BASE_URL:-$release_url}
  base_url=${base_url%/}
  folder=${CONVTRACK_INSTALL_DIR:-$HOME/.local/bin}
  case $folder in \~/*) folder=$HOME/${folder#??} ;; esac
  if ! mkdir -p -- "$folder" || [ ! -w "$folder" ]; then
    fail "cannot write to $folder; set CONVTRACK_INSTALL_DIR to a folder of yours"
  fi
  folder=$(CDPATH='' cd -- "$folder" && pwd)
  [ ! -d "$folder/$program" ] || fail "$folder/$program is a folder"

  # Beside the old binary, so that one rename replaces it and no hook ever runs half a file.
  stage=$(mktemp -d "$folder/.convtrack.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  if [ -n "$base_url" ]; then download; else build; fi
  chmod 755 "$stage/$program"
  case $platform in *musl) advice="; it needs libstdc++ (apk add libstdc++)" ;; *) advice='' ;; esac
  version=$("$stage/$program" --version </dev/null) || fail "the binary does not run on this machine$advice"
  mv -f "$stage/$program" "$folder/$program"
  rm -rf "$stage"

  printf 'Installed %s as %s\n' "$version" "$folder/$program" >&2
  case :$PATH: in
  *:"$folder":* | *:"$folder"/:*) ;;
  *) printf 'That folder is not on your PATH. Add this to your shell profile:\n  export PATH="%s:%s"\n' "$folder" "\$PATH" >&2 ;;
  esac
  if [ $# -eq 0 ]; then
    echo "Next, in a repository: convtrack init" >&2
  elif [ "${0##*/}" != install.sh ] && (: </dev/tty) 2>/dev/null; then
    # Standard input is the pipe that this script came down, and `monitor` opens a shell.
    exec "$folder/$program" "$@" </dev/tty
  else
    exec "$folder/$program" "$@"
  fi
}

# In braces, so that a download cut short runs nothing.
{ main "$@"; }
