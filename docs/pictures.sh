#!/usr/bin/env bash
# Remakes docs/pictures. The window's picture needs xvfb-run, xdotool and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
landform=$PWD/target/release/landform out=$PWD/docs/pictures scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$landform" render island -o "$out/island.jpg" --resolution 1600x800 --distance 6500 --pitch 13.5 --fov 33
"$landform" render level -o "$out/road.jpg" --resolution 1200x750 --camera walk --at=-392,482 --heading 285 --pitch=-2 --hour 16.5
"$landform" render floodplain -o "$out/floodplain.jpg" --resolution 1200x750 --at=1300,-1300 --heading 200 --pitch 24 --distance 2600 --clouds 0.1
"$landform" render floodplain -o "$out/bank.jpg" --resolution 1200x750 --camera walk --at=1190,-1750 --heading 150 --pitch=-4 --hour 16.5
"$landform" render level -o "$out/lake.jpg" --resolution 1200x750 --camera walk --at=-1330,290 --heading 55 --pitch=-1 --hour 17 --fov 36
"$landform" render alpine -o "$out/alpine.jpg" --resolution 1200x750 --at=-20,560 --heading 356 --pitch 8 --distance 1500 --hour 14.5 --fov 52
"$landform" render mountains -o "$out/mountains.jpg" --resolution 1200x750 --at=-5000,5000 --heading 220 --pitch 13 --distance 7000 --hour 8.5
"$landform" render fjords -o "$out/fjords.jpg" --resolution 1200x750 --heading 30 --pitch 16 --distance 14000

"$landform" render continents -o "$out/continents.jpg" --resolution 1200x750 --at=0,-8000 --pitch 42 --distance 75000 --clouds 0
cat >"$scratch/world" <<<'World(version: 3, seed: 11, height: [Plates(size: 40000), Climate(latitude: 30), Erode()])'
biome() { "$landform" render "$scratch/world" -o "$out/$1.jpg" --resolution 1200x750 "${@:2}"; }
biome taiga --at=-15200,-91600 --distance 260 --pitch 11
biome savanna --camera walk --at=-91185,24410
biome desert --at=-23600,24400 --distance 220 --pitch 9
biome rainforest --at=-2800,56800 --distance 600 --pitch 13

"$landform" export realm -o "$scratch/realm.png" --layer atlas --size 2049 --coarse 100
convert "$scratch/realm.png" -quality 85 "$out/realm.jpg"

"$landform" render level -o "$out/level.jpg" --resolution 960x540 --heading 10 --pitch 22 --distance 3500

# Each recipe of the tutorial and of the level.
for page in tutorial levels; do
    awk -v stem="$scratch/$page-" '/^```$/ { file = "" } file { print > file } /^```ron/ { file = stem (++count) ".ron" }' "docs/$page.md"
done
for recipe in "$scratch"/*.ron; do
    look=(--resolution 560x315 --distance 2700)
    if grep -q 'flat: true' "$recipe"; then look=(--resolution 280); fi
    if grep -q Plates "$recipe"; then look=(--resolution 560x315 --distance 70000 --pitch 40); fi
    if [[ $recipe == */levels-* ]]; then look=(--resolution 720x405 --heading 10 --pitch 28 --distance 3700); fi
    "$landform" render "$recipe" -o "$out/$(basename "$recipe" .ron).jpg" "${look[@]}"
done

# shellcheck disable=SC2016 # The inner shell expands them.
xvfb-run -a -s "-screen 0 1280x800x24" bash -c '
    "$0" view level --quality medium --heading 5 --pitch 33 --distance 4300 & viewer=$!
    sleep 10
    xdotool search --name Landform windowfocus --sync key t sleep 10 mousemove 718 474 sleep 6 mousedown 1
    sleep 42
    import -window root -quality 88 "$1/window.jpg"
    kill $viewer' "$landform" "$out"
