#!/usr/bin/env bash
# Remakes docs/pictures. The window's picture needs xvfb-run and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
landform=$PWD/target/release/landform out=$PWD/docs/pictures scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$landform" render island -o "$out/island.jpg" --resolution 1600x800 --distance 6500 --pitch 13.5 --fov 33
"$landform" render island -o "$out/ground.jpg" --resolution 960x600 --camera fly --at=-300,2000 --altitude 45 --heading 342 --pitch -5 --hour 8
"$landform" render archipelago -o "$out/archipelago.jpg" --resolution 960x600 --distance 4200 --pitch 13
"$landform" render mountains -o "$out/mountains.jpg" --resolution 960x600 --pitch 14 --hour 17

"$landform" render level -o "$out/level.jpg" --resolution 960x540 --heading 10 --pitch 22 --distance 3500

# Each recipe of the tutorial and of the level.
for page in tutorial levels; do
    awk -v stem="$scratch/$page-" '/^```$/ { file = "" } file { print > file } /^```ron/ { file = stem (++count) ".ron" }' "docs/$page.md"
done
for recipe in "$scratch"/*.ron; do
    look=(--resolution 560x315 --distance 2700)
    if grep -q 'flat: true' "$recipe"; then look=(--resolution 280); fi
    if [[ $recipe == */levels-* ]]; then look=(--resolution 720x405 --heading 10 --pitch 28 --distance 3700); fi
    "$landform" render "$recipe" -o "$out/$(basename "$recipe" .ron).jpg" "${look[@]}"
done

xvfb-run -a -s "-screen 0 1280x800x24" bash -c '
    "$0" view island --quality high --distance 7400 & viewer=$!
    sleep 40
    import -window root -quality 88 "$1/window.jpg"
    kill $viewer' "$landform" "$out"
