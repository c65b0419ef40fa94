#!/bin/bash
# includes.sh FILE...: fails if an #include points against cli -> raster, gpu -> common -> include.
exec awk '
    BEGIN {
        # The folders that each one may include from. The public headers are open to all.
        allowed["include"] = allowed["examples"] = ""
        allowed["common"] = "common"
        allowed["raster"] = "common raster"
        allowed["gpu"] = "common gpu"
        allowed["cli"] = "common raster gpu cli"
        allowed["tests"] = "common raster gpu cli tests"
        allowed["bench"] = "common raster gpu cli tests bench"
    }
    function top(path) { return substr(path, 1, index(path, "/") - 1) }
    /^[ \t]*#[ \t]*include/ {
        split($0, parts, /["<>]/)
        header = parts[2]
        from = top(FILENAME)
        to = top(header)
        if (header ~ /(^|\/)\.\.?\//) {
            fault = "name the header from the top of the checkout"
        } else if (to in allowed && !index(" " allowed[from] " ", " " to " ")) {
            fault = from "/ may not include from " to "/"
        } else {
            next
        }
        print FILENAME ":" FNR ": " header ": " fault > "/dev/stderr"
        status = 1
    }
    END { exit status }' "$@"
