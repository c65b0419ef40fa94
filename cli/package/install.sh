#!/bin/bash
# install.sh install|uninstall, with the settings that cli/package.mk exports.
# One list of files serves both, so uninstall cannot miss one.
set -euo pipefail
umask 022
action=$1
here=cli/package

# Only some shells expand the ~ in PREFIX=~/.local.
absolute() { realpath --canonicalize-missing --no-symlinks -- "${1/#\~\//$HOME/}"; }
below_prefix() { if [[ $1 == [/~]* ]]; then absolute "$1"; else absolute "${prefix%/}/$1"; fi; }

prefix=$(absolute "${PREFIX:-/}")
root=${DESTDIR:+$(absolute "$DESTDIR")}
bin=$(below_prefix "$BINDIR")
lib=$(below_prefix "$LIBDIR")
include=$(below_prefix "$INCLUDEDIR")
data=$(below_prefix "$DATADIR")

# put MODE FILE COMMAND...: the command's output becomes the file. The rename lets a program that is
# running keep the old one, and a failure leaves it whole.
put() {
    local mode=$1 file=$root$2
    shift 2
    if [ "$action" = uninstall ]; then
        rm -f "$file"
        return
    fi
    mkdir -p "${file%/*}"
    "$@" > "$file.new" || { rm -f "$file.new"; return 1; }
    chmod "$mode" "$file.new"
    mv -f "$file.new" "$file"
}

put_link() {
    rm -f "$root$1"
    [ "$action" = uninstall ] || ln -s "$2" "$root$1"
}

put_files() {
    local folder=$1 file
    shift
    for file; do
        put 644 "$folder/$file" cat "$file"
    done
}

# A path as a pkg-config file spells it: from ${prefix} where it can be, so that it can be moved.
pc_path() { printf '%s\n' "${1/#"$prefix"\//\$\{prefix\}/}" | sed 's/[ "#'\''\\]/\\&/g'; }

# Only these are searched by every system's loader. Elsewhere a program has to be told where to look.
rpath() { [[ $lib =~ ^(/usr)?/lib ]] || echo " -Wl,-rpath,\${libdir}"; }

pkg_config_file() {
    cat << END
prefix=$(pc_path "$prefix")
libdir=$(pc_path "$lib")
includedir=$(pc_path "$include")

Name: Rastrum
Description: A software rasterizer that gives the same pixels on every machine
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir}$(rpath) -lrastrum
Libs.private: $LIBS
END
}

cmake_file() {
    local text to_include
    text=$(< "$here/$1.in")
    to_include=$(realpath --canonicalize-missing --no-symlinks --relative-to="$lib" "$include")
    text=${text//@VERSION@/"$VERSION"}
    text=${text//@SONAME@/"$SONAME"}
    text=${text//@LIBS@/"${LIBS// /;}"}
    printf '%s\n' "${text//@LIB_TO_INCLUDE@/"$to_include"}"
}

put 755 "$bin/rastrum" cat "$BUILD/rastrum"
put 644 "$lib/librastrum.a" cat "$BUILD/librastrum.a"
put 644 "$lib/librastrum.so.$VERSION" cat "$BUILD/$SONAME"
put_link "$lib/$SONAME" "librastrum.so.$VERSION"
put_link "$lib/librastrum.so" "$SONAME"
(cd include && put_files "$include" rastrum/*.h)
put 644 "$lib/pkgconfig/rastrum.pc" pkg_config_file
for name in rastrum-config.cmake rastrum-config-version.cmake; do
    put 644 "$lib/cmake/rastrum/$name" cmake_file $name
done
put 644 "$data/man/man1/rastrum.1" $here/manual.sh "$BUILD/rastrum"
put 644 "$data/bash-completion/completions/rastrum" cat $here/completion.bash
put_files "$data/doc/rastrum" README.md CHANGELOG.md LICENSE docs/*.* docs/gallery/*

if [ "$action" = uninstall ]; then
    for folder in "$include/rastrum" "$lib/cmake/rastrum" "$data"/doc/rastrum{/docs/gallery,/docs,}; do
        [ ! -d "$root$folder" ] || rmdir --ignore-fail-on-non-empty "$root$folder"
    done
fi
if [[ -z $root && $lib =~ ^(/usr(/local)?)?/lib && $EUID = 0 ]]; then
    PATH=$PATH:/sbin ldconfig
fi
