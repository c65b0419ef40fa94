#!/bin/bash
# run.sh BUILD VERSION: installs Rastrum in a temporary folder, and uses it from outside the checkout.
# $CC, $CXX and $MAKE may be several words.
# shellcheck disable=SC2086
set -euo pipefail
checkout=$PWD
build=$(realpath "$1")
version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() { echo "$*" >&2; exit 1; }
expect() { [ "$1" = "$2" ] || fail "Expected '$2', not '$1'."; }
run_make() { $MAKE --silent --no-print-directory -C "$checkout" "$@"; }
first_c_example() { awk '/^```c$/ { on = 1; next } on && /^```/ { exit } on' "$checkout/$1"; }

passed=0
check() {
    echo "$1"
    "$@"
    passed=$((passed + 1))
}

# Builds the README's example with pkg-config's flags, whose spaces are escaped for xargs or a shell.
build_example() { pkg-config --cflags --libs "$@" rastrum | xargs $CC example.c -o example; }

run_example() {
    rm -f sprite.png
    expect "$("$@")" "entity 7"
    [ -s sprite.png ] || fail "The example wrote no picture."
}

the_command_draws_the_goldens() {
    "$prefix/bin/rastrum" render golden/tilemap.scene.json -o drawn.png
    "$prefix/bin/rastrum" diff drawn.png golden/tilemap.golden.png > /dev/null
}

pkg_config_builds_the_example() {
    expect "$(pkg-config --modversion rastrum)" "$version"
    build_example
    run_example ./example
    build_example --static
    run_example ./example
}

cmake_builds_the_example() {
    cp "$checkout/tests/install/CMakeLists.txt" .
    MAKEFLAGS='' cmake -B cmake -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="${version%.*}" > /dev/null
    MAKEFLAGS='' cmake --build cmake > /dev/null
    run_example cmake/shared
    run_example cmake/static
}

each_header_compiles_alone() {
    local header flags=(-I "$prefix/include" -Wall -Wextra -Wpedantic -Werror -fsyntax-only)
    for header in "$prefix"/include/rastrum/*.h; do
        echo "#include <rastrum/${header##*/}>" > header.c
        $CC -std=c11 "${flags[@]}" header.c
        $CXX -std=c++11 "${flags[@]}" -x c++ header.c
    done
}

# C++ finds a function only if its header gave it C linkage.
cxx_links_each_function() {
    local header
    for header in "$prefix"/include/rastrum/*.h; do
        echo "#include <rastrum/${header##*/}>"
    done > all.cpp
    nm --dynamic --defined-only "$lib/librastrum.so" |
        awk '{ print "auto *use_" $3 " = " $3 ";" } END { print "int main() {}" }' >> all.cpp
    pkg-config --cflags --libs rastrum | xargs $CXX -std=c++20 all.cpp -o all
}

the_libraries_export_only_rast_names() {
    local declared
    declared=$(cat "$prefix"/include/rastrum/*.h | tr '\n' ' ' |
        grep -oE 'RAST_API [a-z][a-z0-9_ *]+\(' | grep -oE 'rast_[a-z0-9_]+\($' | tr -d '(' | sort)
    diff <(echo "$declared") <(nm --dynamic --defined-only "$lib/librastrum.so" | cut -d' ' -f3 | sort)
    expect "$(nm --extern-only --defined-only "$lib/librastrum.a" | awk 'NF == 3 && $3 !~ /^rast_/')" ""
    expect "$(readlink "$lib/librastrum.so.${version%%.*}")" "librastrum.so.$version"
}

the_optional_parts_are_not_linked() {
    expect "$(readelf --dynamic "$prefix/bin/rastrum" "$lib/librastrum.so" |
        grep NEEDED | grep -iE 'SDL|GL|assimp')" ""
}

drawing_needs_only_the_c_library() {
    first_c_example docs/api.md > draw.c
    $CC -I "$prefix/include" draw.c "$lib/librastrum.a" -lm -pthread -o draw
    expect "$(./draw)" "entity 7"
    # glibc warns of dlopen here, which only the OpenGL back end calls.
    $CC -static -I "$prefix/include" draw.c "$lib/librastrum.a" -lm -pthread -o draw 2> link.log ||
        fail "$(< link.log)"
    expect "$(./draw)" "entity 7"
}

commands() { "$prefix/bin/rastrum" --help | sed -En '/^Commands:/,/^$/s/^ +([a-z]+).*/\1/p'; }
options_of() { "$prefix/bin/rastrum" "$1" --help | sed '1,/^Options:/d; /^$/,$d' | cut -c-28 | grep -oE -- '--[a-z-]+'; }

the_man_page_has_each_option() {
    local command option
    groff -man -Tascii -ww -P-cbou "$prefix/share/man/man1/rastrum.1" > manual 2> warnings
    expect "$(< warnings)" ""
    grep -q -- '-o, --output FILE' manual
    for command in $(commands); do
        sed -n "/^   $command\$/,/Examples\?:/p" manual > section
        for option in $(options_of $command); do
            grep -qE -- "^ +(-., )?$option\b" section || fail "The man page lacks $command $option."
        done
    done
}

# completions WORD...: what Tab offers for the last of the words that follow `rastrum`.
completions() {
    COMP_WORDS=("$prefix/bin/rastrum" "$@")
    COMP_CWORD=$#
    _rastrum "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

bash_completes_commands_options_and_values() {
    local command
    # shellcheck source=cli/package/completion.bash
    source "$prefix/share/bash-completion/completions/rastrum"
    expect "$(completions '')" "$(commands | xargs)"
    for command in $(commands); do
        expect "$(completions $command -)" "--help $(options_of $command | xargs)"
    done
    expect "$(completions render --backend '')" "cpu gl"
    expect "$(completions render --backend = g)" "gl"
    expect "$(completions render -o '')" ""
}

uninstall_leaves_only_the_files_of_others() {
    touch "$lib/libother.a"
    run_make uninstall PREFIX="$prefix"
    expect "$(find "$prefix" ! -type d -o -name '*rastrum*')" "$lib/libother.a"
}

destdir_is_in_no_installed_file() {
    run_make install DESTDIR="$work/staged" PREFIX=/opt/r LIBDIR=lib64
    expect "$(PKG_CONFIG_PATH=staged/opt/r/lib64/pkgconfig pkg-config --variable=libdir rastrum)" /opt/r/lib64
    expect "$(grep -rlI "$work/staged" staged)" ""
    run_make uninstall DESTDIR="$work/staged" PREFIX=/opt/r LIBDIR=lib64
    expect "$(find staged ! -type d)" ""
}

the_debian_package_works() {
    local package
    run_make deb > /dev/null
    package=$build/rastrum_${version}_$(dpkg --print-architecture).deb
    expect "$(dpkg-deb --field "$package" Depends | grep -iE 'SDL|GL|assimp')" ""
    dpkg-deb --extract "$package" deb
    prefix=$work/deb/usr
    lib=$(dirname "$prefix"/lib/*/librastrum.so)
    the_command_draws_the_goldens
    PKG_CONFIG_SYSROOT_DIR=$work/deb PKG_CONFIG_PATH=$lib/pkgconfig build_example
    LD_LIBRARY_PATH=$lib run_example ./example
    drawing_needs_only_the_c_library
}

# On a bare machine, `make deps all` makes its plan before it has installed a compiler.
the_plan_needs_no_compiler() {
    objects() { run_make --dry-run BUILD="$work/plan" "$@" deps all | grep -oE -- '-o \S+' | sort; }
    objects > planned
    objects CC=absent | diff planned -
}

the_changelog_has_this_version() { grep -qxF "## $version" "$checkout/CHANGELOG.md"; }

prefix="$work/a prefix"
lib=$prefix/lib
export PKG_CONFIG_PATH=$lib/pkgconfig
run_make install PREFIX="$prefix"
cp -r "$checkout/golden" .
first_c_example README.md > example.c

check the_command_draws_the_goldens
check pkg_config_builds_the_example
check cmake_builds_the_example
check each_header_compiles_alone
check cxx_links_each_function
check the_libraries_export_only_rast_names
check the_optional_parts_are_not_linked
check drawing_needs_only_the_c_library
check the_man_page_has_each_option
check bash_completes_commands_options_and_values
check uninstall_leaves_only_the_files_of_others
check destdir_is_in_no_installed_file
check the_debian_package_works
check the_plan_needs_no_compiler
check the_changelog_has_this_version
echo "install: $passed passed, 0 failed"
