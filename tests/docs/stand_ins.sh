# shellcheck shell=bash
# Read before each shell example, in place of the commands that would change this machine or wait
# for a person.

sudo() { "$@"; }
git() { :; }
ffmpeg() { [ "$(wc -c)" -gt 0 ]; }

# .ci/run runs the targets themselves, so here they only have to exist.
make() {
    local word rules
    rules=$(MAKEFLAGS='' command make -C "$CHECKOUT" --print-data-base --question always || true)
    for word; do
        [[ $word == -* || $word == *=* || $rules == *$'\n'"$word":* ]] ||
            { echo "make has no target $word" >&2; return 1; }
    done
}

# With no display, the viewer reads its arguments and its scene, and then exits with 3.
rastrum() {
    if [ "$1" = view ]; then
        SDL_VIDEODRIVER=none command rastrum "$@" || [ $? = 3 ]
    else
        command rastrum "$@"
    fi
}
