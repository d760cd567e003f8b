#!/usr/bin/env bash
# Asks a question, follows the answer as it is written, and then replays the conversation.
# Usage: curl.sh QUESTION [TEAM]
set -euo pipefail
url=${MOOT_URL:-http://127.0.0.1:8000}
field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }
json() { printf '%s' "$1" | sed 's/[\\"]/\\&/g' | tr '\000-\037' ' '; }

token=${MOOT_TOKEN:-$(curl -fsS -X POST "$url/v1/tokens" | field token)}
api=(curl -fsS -H "Authorization: Bearer $token" -H "Content-Type: application/json")

id=$("${api[@]}" "$url/v1/conversations" -d "{\"team\": \"$(json "${2:-consulting}")\"}" | field conversationId)
"${api[@]}" "$url/v1/conversations/$id/messages" -d "{\"content\": \"$(json "$1")\"}" >/dev/null

echo "Following"
# The stream stays open, so stop at the turn's end. To resume, pass the last `id:` as `after`.
while IFS= read -r line; do
  if [[ $line == data:* ]]; then printf '%s\n' "${line#data: }"; fi
  if [[ $line == *'"type":"end"'* ]]; then break; fi
done < <(exec "${api[@]}" -N -H "Accept: text/event-stream" "$url/v1/conversations/$id/events?after=0")
kill $!

echo "Replaying"
"${api[@]}" "$url/v1/conversations/$id/events?after=0"
echo
