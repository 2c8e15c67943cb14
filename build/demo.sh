#!/bin/sh
# Builds convtrack and shows it at work in a scratch repository. Your own settings are neither read nor changed.
exec sh "$(dirname -- "$0")/bun.sh" build/demo.ts
