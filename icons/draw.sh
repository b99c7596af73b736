#!/bin/sh
# Draws every icon from the one design below. Needs rsvg-convert (librsvg2-bin) and `npm ci`.
set -eu
cd "$(dirname "$0")"

# Three claw marks landing in a tray, on a tile of mid tone that shows on light and dark panels alike.
tile() {
  cat <<SVG
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">
<rect x="2" y="2" width="60" height="60" rx="14" fill="$1"/>
<g fill="#fff" stroke="#fff" stroke-width="1.5" stroke-linejoin="round">
<path d="M13 12q13 5 14 23q-5-14-14-23z"/>
<path d="M24 9q15 7 15 30q-5-18-15-30z"/>
<path d="M37 10q13 6 13 23q-4-14-13-23z"/>
</g>
<path d="M13 41v5a6 6 0 0 0 6 6h26a6 6 0 0 0 6-6v-5" fill="none" stroke="#fff" stroke-width="5" stroke-linecap="round"/>
$2
</svg>
SVG
}

# Each state has a shape as well as a colour.
badge() {
  echo "<circle cx='46' cy='46' r='16.5' fill='$1' stroke='#fff' stroke-width='3'/>"
  echo "<path d='$3' fill='none' stroke='$2' stroke-width='4.5' stroke-linecap='round' stroke-linejoin='round'/>"
}

accent='#5b63e6'
tile $accent '' >icon.svg
for size in 16 24 32 48 64 128 256 512; do rsvg-convert -w $size icon.svg -o "${size}x${size}.png"; done
tile $accent '' | rsvg-convert -w 64 -o tray/synced.png
tile $accent "$(badge '#f5a524' '#1b1c22' 'M46 38v9l6 3')" | rsvg-convert -w 64 -o tray/waiting.png
tile '#767a86' "$(badge '#3a3d46' '#fff' 'M39 53l14-14')" | rsvg-convert -w 64 -o tray/offline.png
tile $accent "$(badge '#e0312f' '#fff' 'M46 37v10m0 7.5v.1')" | rsvg-convert -w 64 -o tray/attention.png

# macOS recolours a template icon to suit the menu bar, so there the tile is left out.
tile none '' | sed 's/#fff/#000/g' | rsvg-convert -w 44 -o tray/template.png
made=$(mktemp -d)
npx tauri icon icon.svg --output "$made" >/dev/null 2>&1
cp "$made/icon.ico" "$made/icon.icns" .
rm -r "$made"
