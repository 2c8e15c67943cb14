#!/bin/sh
# Installs this machine's binary from a folder of release files, and checks that a prompt reaches a commit.
set -eu
cd -- "$1"
release=$(pwd -W 2>/dev/null || pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" USERPROFILE="$scratch" CONVTRACK_HOME="$scratch/data" CONVTRACK_INSTALL_DIR="$scratch/bin"
export XDG_CONFIG_HOME="$scratch/config" CLAUDE_CONFIG_DIR="$scratch/claude" PATH="$scratch/bin:$PATH"

CONVTRACK_BASE_URL="file:///${release#/}" sh ./install.sh
git init -q "$scratch/shop"
cd "$scratch/shop"
here=$(pwd -W 2>/dev/null || pwd)
convtrack init --assistant claude
send() { printf '{"session_id":"try","cwd":"%s",%s}' "$here" "$2" | convtrack hook "$1" --from claude; }
send UserPromptSubmit '"prompt":"Write the notes"'
echo notes >notes.md
send PostToolUse '"tool_name":"Write","tool_input":{"file_path":"'"$here"'/notes.md","content":"notes\n"}'
convtrack flush
git add notes.md
git -c user.name=Dev -c user.email=dev@example.com commit -qm "Add notes"
convtrack flush
git log -1 --format=%B | grep "Write the notes"
