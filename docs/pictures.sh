#!/usr/bin/env bash
# Remakes docs/pictures. The window's picture needs xvfb-run and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
landform=$PWD/target/release/landform out=$PWD/docs/pictures scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$landform" render island -o "$out/island.jpg" --resolution 1600x800 --distance 6500 --pitch 13.5 --fov 33
"$landform" render island -o "$out/ground.jpg" --resolution 960x600 --camera fly --at 2150,-1560 --altitude 45 --heading 243 --pitch -1 --hour 7.2
"$landform" render archipelago -o "$out/archipelago.jpg" --resolution 960x600 --distance 4200 --pitch 13
"$landform" render mountains -o "$out/mountains.jpg" --resolution 960x600 --pitch 14 --hour 17

# Each recipe of the tutorial.
awk -v folder="$scratch" '/^```$/ { file = "" } file { print > file } /^```ron/ { file = folder "/tutorial-" ++count ".ron" }' docs/tutorial.md
for recipe in "$scratch"/*.ron; do
    if grep -q 'flat: true' "$recipe"; then look=(--resolution 280); else look=(--resolution 560x315 --distance 2700); fi
    "$landform" render "$recipe" -o "$out/$(basename "$recipe" .ron).jpg" "${look[@]}"
done

xvfb-run -a -s "-screen 0 1280x800x24" bash -c '
    "$0" view island --quality high --distance 7400 & viewer=$!
    sleep 40
    import -window root -quality 88 "$1/window.jpg"
    kill $viewer' "$landform" "$out"
