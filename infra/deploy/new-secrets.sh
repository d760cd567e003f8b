#!/bin/sh
# Writes the secrets that compose.yaml needs into .env, here or in the folder given. Those already there are kept.
set -eu
here=$(dirname "$0")
file=${1:-$here}/.env
umask 077
mkdir -p "${1:-$here}"
touch "$file"
# A last line with no line end would run into the first new one.
[ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
for name in $(sed -n 's/.*${\([A-Z_]*\):?run new-secrets.*/\1/p' "$here/compose.yaml" | sort -u); do
    # It begins with a letter, or NATS might read it as a number.
    grep -q "^$name=" "$file" || echo "$name=moot_$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" >>"$file"
done
