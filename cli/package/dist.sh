#!/bin/bash
# dist.sh NAME.tar.gz: the sources as they are now, in a folder called NAME. The same sources give
# the same bytes.
set -euo pipefail
archive=$1

# Without Git, as in an unpacked archive, every file in these folders counts as a source.
sources() {
    if [ -e .git ] && command -v git > /dev/null; then
        git ls-files -z
    else
        find .ci .clang-* .git?* Makefile LICENSE ./*.md bench cli common docs examples golden gpu \
            include raster tests ! -type d -print0 | sed -z 's|^\./||'
    fi
}

# Not 0, which tar warns of as it unpacks.
date=${SOURCE_DATE_EPOCH:-946684800}

mkdir -p "$(dirname "$archive")"
trap 'rm -f "$archive.new"' EXIT
sources | LC_ALL=C sort -z |
    tar --create --null --files-from=- --transform="s|^|$(basename "$archive" .tar.gz)/|S" \
        --owner=0 --group=0 --numeric-owner --mode=u+w,go=u-w --mtime="@$date" |
    gzip -9n > "$archive.new"
mv "$archive.new" "$archive"
echo "Wrote $archive."
