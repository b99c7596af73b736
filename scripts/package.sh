#!/usr/bin/env bash
# Bundles the release build for this system, into target/release/bundle.
set -eu
stage=target/package
mkdir -p $stage

# The bundler wants a second program to be named after its platform.
case $(uname) in MINGW* | MSYS*) suffix=.exe ;; *) suffix= ;; esac
cp "target/release/clawtray-cli$suffix" "$stage/clawtray-cli-$(rustc --print host-tuple)$suffix"
for shell in bash zsh fish; do
  target/release/clawtray-cli completions $shell >$stage/clawtray-cli.$shell
done
npx tauri bundle --config packaging/bundle.json
