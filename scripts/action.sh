#!/usr/bin/env bash
# The GitHub Action's one step.
set -euo pipefail

args=(--format github "--profile=$INPUT_PROFILE")
if [ "$INPUT_STRICT" = true ]; then args+=(--strict); fi
if [ -n "$INPUT_DISABLE" ]; then args+=("--disable=$INPUT_DISABLE"); fi
while IFS= read -r glob; do if [ -n "$glob" ]; then args+=("--ignore=$glob"); fi; done <<<"$INPUT_IGNORE"
args+=(--)
while IFS= read -r path; do if [ -n "$path" ]; then args+=("$path"); fi; done <<<"$INPUT_PATHS"

exec npx -y deno@2.9.6 run --quiet -A --config "$GITHUB_ACTION_PATH/deno.json" "$GITHUB_ACTION_PATH/main.ts" validate "${args[@]}"
