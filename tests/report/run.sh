#!/bin/sh
# Makes a report with one case of each kind, opens it from file:// in headless Chromium, and lets
# check.js try it. Usage: run.sh RASTRUM CHROMIUM
set -eu
rastrum=$(realpath "$1")
chromium=$2
check=$(realpath "$(dirname "$0")/check.js")
work=$(mktemp -d)
browser=
trap '[ -z "$browser" ] || { kill "$browser"; wait "$browser"; } 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
mkdir scenes

# scene NAME X: a faint box, whose values a canvas would not give back, with a name full of markup.
scene() {
    cat > "scenes/$1.scene.json" <<JSON
{"size": [32, 24], "meshes": {"box": {"shape": "rect", "size": [8, 8]}},
 "draws": [{"mesh": "box", "position": [$2, 8], "tint": "#ff000003", "id": 16777217,
            "name": "<img src=x onerror=alert(1)></script><!-- & \"'"}]}
JSON
}

scene "a pass" 10
scene "it's <b>moved" 10
"$rastrum" test scenes --update > /dev/null
scene "it's <b>moved" 13
scene new 10
echo '{' > scenes/unfinished.scene.json
cp "scenes/a pass.golden.png" scenes/gone.golden.png
"$rastrum" test scenes --report report > /dev/null 2>&1 || true
{ echo '<script>'; cat "$check"; echo '</script>'; } >> report/index.html

# Chromium will not start as root with its sandbox on.
sandbox=$([ "$(id -u)" != 0 ] || echo --no-sandbox)
: > log
timeout 60 "$chromium" --headless ${sandbox:+"$sandbox"} --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir="$work/profile" --remote-debugging-port=0 --window-size=1400,1200 \
    --enable-logging=stderr "file://$work/report/index.html" 2> log &
browser=$!
until grep -q CONSOLE log || ! kill -0 "$browser" 2> /dev/null; do
    sleep 0.1
done

if grep -q 'VERDICT passed' log; then
    echo "report: 1 passed, 0 failed"
else
    cat log >&2
    echo "report: 0 passed, 1 failed"
    exit 1
fi
