#!/bin/sh
# Runs one build's digest with each kernel set, with and without fast paths, and on 1, 2 and 7
# threads, and compares what it prints with the reference.
# Usage: run.sh NAME REFERENCE 'KERNEL SETS' 'SCENES' COMMAND...
set -euf
name=$1 reference=$2 sets=$3 scenes=$4
shift 4
found=$(mktemp) left_out=$(mktemp)
trap 'rm -f "$found" "$left_out"' EXIT
passed=0 failed=0 skipped=0

# Leaves out the scenes that this build said it skipped.
differences() {
    awk 'FILENAME == ARGV[1] { if ($1 == "skipped") left[$2]; else drawn[$0]; next }
         !($0 in drawn) && !($1 in left) && $1 != "skipped" { print "  " $1, $2 }
        ' "$found" "$reference"
}

for isa in $sets; do
    # Fast paths and threads.
    for run in 1:1 1:2 1:7 0:2; do
        status=0
        # shellcheck disable=SC2086 # a list of words
        RASTRUM_ISA=$isa RASTRUM_FAST_PATHS=${run%:*} "$@" "${run#*:}" $scenes > "$found" || status=$?
        if [ $status = 3 ]; then
            echo "$name: skipped the $isa kernels, which this processor cannot run"
            skipped=$((skipped + 1))
            break
        elif [ $status = 0 ] && [ -z "$(differences)" ]; then
            passed=$((passed + 1))
            cp "$found" "$left_out"
        else
            echo "$name: differs with RASTRUM_ISA=$isa RASTRUM_FAST_PATHS=${run%:*} on ${run#*:} threads:"
            differences | head -n 12
            failed=$((failed + 1))
        fi
    done
done

sed -n "s/^skipped \(.*\)/$name: skipped \1, which needs an optional library/p" "$left_out"
echo "$name: $passed passed, $failed failed, $skipped skipped"
[ $failed = 0 ] && [ $passed != 0 ]
