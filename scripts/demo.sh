#!/usr/bin/env bash
# Runs the programs in the given folder against a stand-in server with sample tasks, in a scratch data folder.
set -eu
bin=$1
CLAWTRAY_DATA_DIR=$(mktemp -d)
export CLAWTRAY_DATA_DIR
unset CLAWTRAY_TOKEN

coproc server { exec "$bin/clawtray-standin" --sample; }
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$CLAWTRAY_DATA_DIR"' EXIT
read -r url <&"${server[0]}"
"$bin/clawtray-cli" connect "$url" >/dev/null
"$bin/clawtray-cli" sync >/dev/null
"$bin/clawtray" </dev/null &
app=$!

cat <<TEXT
The stand-in server is at $url. To use the command line with it:
  export CLAWTRAY_DATA_DIR=$CLAWTRAY_DATA_DIR

Press Enter here to cut the connection, and again to restore it. Ctrl+C ends the demo.
TEXT
while kill -0 "$app" 2>/dev/null; do
  if read -r -t 1 order; then
    echo "$order" >&"${server[1]}"
    read -r answer <&"${server[0]}"
    echo "$answer"
  elif (($? <= 128)); then
    # Standard input has ended, so there will be no more orders.
    wait "$app"
  fi
done
