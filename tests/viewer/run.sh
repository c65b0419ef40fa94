#!/bin/bash
# Usage: run.sh RASTRUM, on an X display with no window manager. Each check waits for what it
# expects, so a slow machine only makes it slower.
set -euo pipefail
rastrum=$1
scratch=$(mktemp -d)
viewer=
trap '[ -z "$viewer" ] || kill "$viewer"; rm -rf "$scratch"' EXIT
cd "$scratch"
export SDL_VIDEODRIVER=x11

# expect WHAT PATTERN COMMAND...
expect() {
    local what=$1 pattern=$2 seen deadline=$((SECONDS + 30))
    shift 2
    until seen=$("$@" 2>&1) && [[ $seen =~ $pattern ]]; do
        if ((SECONDS > deadline)); then
            printf 'FAILED: %s\n  expected: %s\n  seen: %s\n' "$what" "$pattern" "$seen" >&2
            cat err >&2
            exit 1
        fi
        sleep 0.05
    done
    echo "ok: $what"
}

title() { xdotool getwindowname "$window"; }
color_at() { import -silent -window "$window" -crop "1x1+$1+$2" -depth 8 rgb:- | od -An -tx1 | tr -d ' '; }
point() { xdotool mousemove --window "$window" "$1" "$2"; }
drag() { point "$2" "$3" && xdotool mousedown "$1" && point "$4" "$5" && xdotool mouseup "$1"; }

start() {
    "$rastrum" view "$@" > out 2> err &
    viewer=$!
    expect "a window opens for $1" '^[0-9]+$' xdotool search --name "$1 - .* - Rastrum"
    window=$(xdotool search --name "$1 - .* - Rastrum")
    xdotool windowmove "$window" 100 100 windowfocus "$window"
}

quit() {
    xdotool key q
    local status=0
    wait "$viewer" || status=$?
    viewer=
    [ $status = 0 ] || { echo "FAILED: the viewer exited with $status" >&2; cat err >&2; exit 1; }
}

# Two squares that meet at x = 100, the right one in the given colour.
write_squares() {
    cat > new.json <<EOF
{"size": [200, 100], "background": "#000", "meshes": {"square": {"shape": "rect", "size": [60, 60]}},
 "draws": [{"mesh": "square", "position": [40, 20], "tint": "#f00", "id": 7, "name": "left"},
           {"mesh": "square", "position": [100, 20], "tint": "$1", "id": 8, "name": "right"}]}
EOF
    mv new.json squares.json
}

write_squares '#0f0'
start squares.json
point 99 30
expect "the last column of an entity is its own" '^entity 7 \(left\) at 99 30 ' title
expect "it is outlined" ff9000 color_at 40 70
expect "its inside is as drawn" ff0000 color_at 45 70
point 100 30
expect "the next column is its neighbour's" '^entity 8 \(right\) at 100 30 ' title
expect "the outline has moved on" ff0000 color_at 40 70
expect "its name is on a plate" 101010 color_at 117 47
xdotool click 1
expect "a click explains the pixel" 'pixel 100 30 is 0 255 0 255, entity 8' cat out

xdotool windowsize "$window" 600 500
point 299 250
expect "a resized window picks the same edge" '^entity 7 \(left\) at 99 50 ' title
point 300 250
expect "and its other side" '^entity 8 \(right\) at 100 50 ' title
point 300 99
expect "above the picture there is nothing" '^squares.json' title
xdotool click 1
point 0 100
expect "the first pixel is inside" '^no entity at 0 0 ' title
expect "a click outside explained nothing" '^1$' grep -c '^pixel' out

drag 1 300 250 360 250
point 359 250
expect "a drag pans" '^entity 7 \(left\) at 99 50 ' title
xdotool click --repeat 4 --delay 10 4
point 419 250
expect "the wheel zooms about the mouse" '^entity 8 \(right\) at 109 50 ' title
xdotool key r
point 10 110
expect "R resets the view" '^no entity at 3 3 ' title

xdotool key 2
"$rastrum" render squares.json --labels labels.json
expect "2 shows the IDs" "$(grep -o '#[0-9a-f]*' labels.json | head -1 | tr -d '#')" color_at 200 250
xdotool key 4
expect "4 shows OpenGL" ' - OpenGL: ' title
expect "which draws the same" ff0000 color_at 200 250
xdotool key 5
expect "5 shows the difference" 'difference: 0 pixels' title
xdotool key 1

write_squares '#00f'
expect "a changed file is loaded again" 0000ff color_at 400 250
write_squares 'blue-ish'
expect "a broken one is reported" 'draws\[1\].tint' cat err
expect "in the window too" a01010 color_at 0 499
expect "and the last good picture stays" 0000ff color_at 400 250
write_squares '#fff'
expect "until it is mended" ffffff color_at 400 250
quit

# Two faces, one behind the other.
cat > faces.obj <<EOF
mtllib faces.mtl
o front
usemtl paint
v -1 -1 1
v 1 -1 1
v 1 1 1
v -1 1 1
f -4 -3 -2 -1
o back
v -1 -1 -1
v 1 -1 -1
v 1 1 -1
v -1 1 -1
f -4 -3 -2 -1
EOF
printf 'newmtl paint\nillum 0\nKd 1 0 0\n' > faces.mtl
start faces.obj --size 400x400 --yaw 0 --pitch 0
point 200 200
expect "a model's node is named" '^entity 1 \(front\) at 200 200 ' title
drag 1 0 200 399 200
point 200 200
expect "a drag orbits to the back" '^entity 2 \(back\) at 200 200 ' title
drag 3 10 200 390 200
point 100 200
expect "a right drag pans" '^no entity at 100 200 ' title
xdotool key r
point 60 200
expect "the model is back" '^entity 1 \(front\) at 60 200 ' title
xdotool click --repeat 8 --delay 10 5
expect "the wheel moves the camera away" '^no entity at 60 200 ' title
xdotool windowsize "$window" 600 500
point 300 250
expect "a model fills a resized window" '^entity 1 \(front\) at 300 250 ' title
printf 'newmtl paint\nillum 0\nKd 0 1 0\n' > faces.mtl
expect "a changed material file is loaded again" 00ff00 color_at 290 240
xdotool key 3
expect "3 shows depth" 'depth: from [0-9]' title
expect "in which nothing is black" 000000 color_at 5 5
quit

cat > orbit.json <<EOF
{"size": [200, 200], "camera": {"type": "perspective", "eye": [0, 0, 5], "orbit": 90},
 "meshes": {"faces": {"file": "faces.obj"}}, "draws": [{"mesh": "faces"}]}
EOF
start orbit.json --paused
point 100 100
expect "time can start paused" '\(front\).*paused at 0.00 s' title
xdotool key Right Right Right
expect "the arrows step it" 'paused at 0.10 s' title
xdotool key space
expect "and it plays" '\(back\)' title
quit
