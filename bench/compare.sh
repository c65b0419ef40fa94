#!/bin/bash
# Times `test` on 500 scenes of 256x256, and `diff` on two 1080p PNGs, as whole processes.
# Usage: compare.sh RASTRUM [ODIFF]
set -euo pipefail
export LC_ALL=C
rastrum=$(realpath "$1")
odiff=${2:+$(realpath "$2")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# scene WIDTH HEIGHT SPRITES SEED: named sprites, turned and tinted, over a tiled floor.
scene() {
    awk -v width="$1" -v height="$2" -v count="$3" -v seed="$4" '
        function random(limit) { seed = seed * 16807 % 2147483647; return seed % limit }
        BEGIN {
            printf "{\"size\": [%d, %d], \"background\": \"#182030\",\n", width, height
            printf " \"textures\": {\"t\": {\"file\": \"sprite.png\", \"wrap\": \"repeat\"}},\n"
            printf " \"draws\": [{\"texture\": \"t\", \"scale\": 64, \"tiling\": 24}"
            for (i = 0; i < count; i++)
                printf ",\n  {\"texture\": \"t\", \"position\": [%d, %d], \"rotation\": %d, " \
                       "\"tint\": \"#%06x\", \"id\": %d, \"name\": \"sprite %d\"}",
                       random(width), random(height), random(360), random(16777216), i, i
            print "]}"
        }'
}

# median LABEL STATUS COMMAND...: of five runs, each of which must exit with STATUS.
median() {
    local label=$1 wanted=$2 times=() start status
    shift 2
    for _ in 1 2 3 4 5; do
        start=${EPOCHREALTIME/./} status=0
        "$@" > /dev/null 2>&1 || status=$?
        times+=($((${EPOCHREALTIME/./} - start)))
        [ $status = "$wanted" ] || { echo "$label: exit status $status" >&2; exit 1; }
    done
    printf '%-32s %6d ms\n' "$label" $(($(printf '%s\n' "${times[@]}" | sort -n | sed -n 3p) / 1000))
}

cat > sprite.json <<'JSON'
{"size": [64, 64], "samples": 4,
 "meshes": {"star": {"positions": [[32, 0], [4, 48], [60, 48], [32, 64], [60, 16], [4, 16]],
                     "colors": ["#f44", "#4f4", "#44f", "#ff4c", "#4ff8", "#f4fc"]}},
 "draws": [{"mesh": "star"}]}
JSON
"$rastrum" render sprite.json -o sprite.png
for seed in $(seq 500); do
    scene 256 256 50 "$seed" > "$seed.scene.json"
done
"$rastrum" test . --update > /dev/null
median "test, 500 scenes" 0 "$rastrum" test .

scene 1920 1080 3000 1 > a.json
scene 1920 1080 3020 1 > b.json
"$rastrum" render a.json -o a.png
"$rastrum" render b.json -o b.png
cp a.png copy.png
median "diff -o" 1 "$rastrum" diff a.png b.png -o d.png
median "diff" 1 "$rastrum" diff a.png b.png
median "diff, equal files" 0 "$rastrum" diff a.png copy.png
if [ -n "$odiff" ]; then
    median "odiff, with a picture" 22 "$odiff" a.png b.png d.png
    median "odiff" 22 "$odiff" a.png b.png
    median "odiff, equal files" 0 "$odiff" a.png copy.png
fi
