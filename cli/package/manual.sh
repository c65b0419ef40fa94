#!/bin/bash
# manual.sh RASTRUM: prints the man page. All that it says of the commands is their own --help.
set -euo pipefail
rastrum=$1

escape() { sed -e 's/\\/\\e/g; s/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'; }

# --help has a usage line and a description, then "Options:" and "Example:".
describe() {
    echo ".SS $1"
    "$rastrum" "$1" --help | escape | awk '
        /^Usage: / { print "\\fB" substr($0, 8) "\\fR"; next }
        /^Options:$/ { part = "options"; next }
        /^Examples?:$/ { part = "example"; print ".PP\n" $0 "\n.IP\n.EX"; next }
        /^$/ { gap = 1; next }
        part == "" && gap { print ".PP"; gap = 0 }
        part != "" { sub(/^ +/, "") }
        part == "options" && /^\\-/ && match($0, /  +/) {
            print ".TP\n\\fB" substr($0, 1, RSTART - 1) "\\fR"
            $0 = substr($0, RSTART + RLENGTH)
        }
        { print }
        END { if (part == "example") print ".EE" }'
}

version=$("$rastrum" --version)
cat << END
.TH RASTRUM 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
rastrum \\- a software rasterizer that gives the same pixels on every machine
.SH SYNOPSIS
.B rastrum
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Rastrum draws what 2D and small 3D games draw, with a buffer of entity IDs.
It needs no GPU.
Results go to standard output, and messages and progress to standard error.
.SH COMMANDS
END
for command in $("$rastrum" --help | awk '/^Commands:/, /^$/ { if (/^ /) print $1 }'); do
    describe "$command"
done
cat << 'END'
.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
Images differ, or a golden is missing.
.TP
.B 2
Bad usage, bad input or failed output.
.TP
.B 3
An optional part (OpenGL, a display or the model importer) is not available.
.SH ENVIRONMENT
.TP
.B RASTRUM_ISA
Forces a kernel set: portable, sse2, avx2, avx512 or neon.
It changes no pixel.
.SH SEE ALSO
The manual, with the scene format and the C API, starts at
.I share/doc/rastrum/README.md
below the prefix that Rastrum is installed in.
END
