#!/bin/sh
# Stops with advice if Rust or Node is missing or too old. Debian 12's own are.
set -eu

need() {
  found=$("$1" --version 2>/dev/null | grep -Eo '[0-9]+\.[0-9]+' | head -n 1)
  [ "$(printf '%s\n' "$2" "${found:-0}" | sort -t . -k 1,1n -k 2,2n | head -n 1)" != "$2" ] || return 0
  echo "Clawtray needs $1 $2 or newer, and found ${found:-none}. Get it from $3" >&2
  exit 1
}

need cargo "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" https://rustup.rs
need node "$(sed -n 's/.*"node": ">=\(.*\)"/\1/p' package.json)" https://nodejs.org
