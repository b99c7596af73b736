#!/bin/sh
# Installs the missing Debian or Ubuntu packages for building, and for the groups named: test, bench.
set -eu

packages="build-essential pkg-config libssl-dev libwebkit2gtk-4.1-dev libdbus-1-dev"
for group in "$@"; do
  case $group in
  test)
    packages="$packages xvfb xauth x11-utils xdotool openbox dbus dunst gnome-keyring strace fonts-noto-core fonts-noto-cjk"
    packages="$packages webkit2gtk-driver"
    ;;
  bench) packages="$packages hyperfine taskwarrior" ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  [ "$(uname)" != Linux ] || echo "Not Debian or Ubuntu. If the build fails, install your equivalents of: $packages" >&2
  exit 0
fi

set -f
missing=
for package in $packages; do
  dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
$as_root apt-get update -q
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
