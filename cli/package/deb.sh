#!/bin/bash
# Makes $BUILD/rastrum_VERSION_ARCHITECTURE.deb, with the settings that cli/package.mk exports.
set -euo pipefail
umask 022

command -v dpkg-shlibdeps > /dev/null || { echo "No dpkg-dev. Run 'make deps-deb'." >&2; exit 1; }
architecture=$(dpkg-architecture --query DEB_HOST_ARCH)
lib=lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
package=$BUILD/rastrum_${VERSION}_$architecture.deb

# dpkg-shlibdeps expects the layout of a source package.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/rastrum
mkdir -p "$root/DEBIAN"
touch "$work/debian/control"

DESTDIR=$root PREFIX=/usr BINDIR=bin LIBDIR=$lib INCLUDEDIR=include DATADIR=share \
    cli/package/install.sh install

(
    cd "$root"
    programs=("$root/usr/bin/rastrum" "$root/usr/$lib/librastrum.so.$VERSION")
    strip --strip-unneeded --remove-section=.comment "${programs[@]}"
    strip --strip-debug --enable-deterministic-archives "usr/$lib/librastrum.a"
    doc=usr/share/doc/rastrum
    mv $doc/LICENSE $doc/copyright
    mv $doc/CHANGELOG.md $doc/changelog
    gzip -9n $doc/changelog usr/share/man/man1/rastrum.1

    depends=$(cd "$work" && dpkg-shlibdeps -O "${programs[@]}")
    # The optional parts are loaded only when they are used, so they are no more than recommended.
    sed '/: $/d' > DEBIAN/control << END
Package: rastrum
Version: $VERSION
Architecture: $architecture
Maintainer: $DEB_MAINTAINER
Installed-Size: $(du --summarize --apparent-size --block-size=1K usr | cut -f1)
Depends: ${depends#*=}
Recommends: ${DEB_RECOMMENDS// /, }
Suggests: libcmocka-dev, libdeflate-dev, libjansson-dev, pkg-config
Section: graphics
Priority: optional
Description: software rasterizer that gives the same pixels on every machine
 Rastrum draws what 2D and small 3D games draw, with an entity-ID buffer. It
 renders PNGs on machines with no GPU, and runs golden-image tests.
 .
 This package has the command, the C library and its headers.
END
    echo "librastrum ${SONAME##*.} rastrum (>= $VERSION)" > DEBIAN/shlibs
    echo "activate-noawait ldconfig" > DEBIAN/triggers
    find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum > DEBIAN/md5sums
)

dpkg-deb --root-owner-group --build "$root" "$work/package.deb" > /dev/null
mv "$work/package.deb" "$package"
echo "Wrote $package."
