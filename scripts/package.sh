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

# The versions of the libraries that this build needs, where Debian's tools can tell.
depends='{}'
if command -v dpkg-shlibdeps >/dev/null; then
  mkdir -p $stage/debian && touch $stage/debian/control
  libraries=$(cd $stage && dpkg-shlibdeps -O ../release/clawtray ../release/clawtray-cli)
  libraries="${libraries#*Depends=}, ca-certificates"
  depends='{"bundle": {"linux": {"deb": {"depends": ["'${libraries//, /\", \"}'"]}}}}'
fi
npx tauri bundle --config packaging/bundle.json --config "$depends"
