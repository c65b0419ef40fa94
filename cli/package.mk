# make install, uninstall, dist and deb, which docs/install.md describes. They build nothing beyond
# `all`, so `make && sudo make install` leaves no file of root's in the checkout.

PREFIX ?= /usr/local
# Each of these is below PREFIX unless it starts with a slash.
BINDIR ?= bin
LIBDIR ?= lib
INCLUDEDIR ?= include
DATADIR ?= share
DEB_MAINTAINER ?= The Rastrum authors <rastrum@localhost>

DIST := $(BUILD)/rastrum-$(VERSION).tar.gz

# The scripts take their settings from the environment, where a path needs no quoting.
$(foreach name,BUILD VERSION SONAME LIBS PREFIX DESTDIR BINDIR LIBDIR INCLUDEDIR DATADIR, \
	$(eval install uninstall deb: private export $(name) := $$($(name))))
deb: private export DEB_MAINTAINER := $(DEB_MAINTAINER)
deb: private export DEB_RECOMMENDS = $(strip \
	$(if $(filter 1,$(MODELS)),libassimp$(firstword $(ASSIMP_VERSION))) \
	$(if $(filter 1,$(GL) $(VIEWER)),libsdl2-2.0-0) \
	$(if $(filter 1,$(GL)),libegl1 libgl1 libgl1-mesa-dri))

.PHONY: install uninstall dist deb deps-deb
install: all
	@cli/package/install.sh install

uninstall:
	@cli/package/install.sh uninstall

dist:
	@cli/package/dist.sh $(DIST)

deb: all | $(filter deps-deb,$(MAKECMDGOALS))
	@cli/package/deb.sh

deps-deb:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES=dpkg-dev
