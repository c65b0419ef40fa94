# make            the command and the libraries, in build/
# make deps       installs the system packages; only it and deps-* install anything
# make test       the tests
# make demo       a picture and its ID map
# make install    into PREFIX (/usr/local); also uninstall, dist and deb: see docs/install.md
# make gallery    redraws the README's pictures
# make lint       clang-format, clang-tidy and the direction of includes; `make format` fixes the layout
#
# Variables: CC, CFLAGS, LDFLAGS, BUILD (the output folder), WERROR=1, and GL=0, MODELS=0 or VIEWER=0
# to leave an optional part out.
# A folder's own rules are in the .mk files beside its sources.

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
NM ?= nm
VERSION := $(shell sed -n 's/.*RAST_VERSION "\(.*\)"/\1/p' include/rastrum/types.h)
SONAME := librastrum.so.0

# A fused multiply-add rounds once where other machines round twice, so it would change pixels.
# These come after CFLAGS, so that no choice of CFLAGS can.
EXACT := -ffp-contract=off -fno-fast-math -fno-math-errno
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iinclude
# FILE_FLAGS is set for single objects.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) -fPIC -fvisibility=hidden \
	-pthread -MMD -MP $(FILE_FLAGS)

# The .mk files add to these.
LIBRARY_SOURCES := $(wildcard common/*/*.c)
LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
LIBS := -ljansson -ldeflate -lm -pthread
PACKAGES := gcc make binutils libc6-dev libstb-dev libdeflate-dev libjansson-dev libcmocka-dev
# header:package, for each header that a plain `make` cannot do without.
REQUIRED := stb/stb_image.h:libstb-dev libdeflate.h:libdeflate-dev jansson.h:libjansson-dev
TIDY_SKIP :=

CLI_OBJECTS = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard cli/*.c))
# The library with its inner names still visible, for the command and the tests.
INNER := $(BUILD)/obj/inner.a
# Everything that compiles waits for this, so `make -j deps test` installs first.
READY := $(BUILD)/obj/packages.ok

.PHONY: all deps clean lint lint-layout format
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/rastrum $(BUILD)/librastrum.a $(BUILD)/librastrum.so

include $(sort $(wildcard raster/*.mk gpu/*.mk common/*/*.mk cli/*.mk))
include $(sort $(wildcard tests/*.mk tests/*/*.mk bench/*.mk examples/*.mk))

# Targets such as deps-lint add to the list through MORE_PACKAGES.
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
deps:
	@missing=$$(for package in $(sort $(PACKAGES) $(MORE_PACKAGES)); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; \
	done); \
	if [ -n "$$missing" ]; then \
		$(SUDO) apt-get update && $(SUDO) env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y --no-install-recommends $$missing; \
	fi

# $(call require,HEADER:PACKAGE...) is a recipe that names the packages whose header is missing.
define require
@command -v $(firstword $(CC)) >/dev/null || \
	{ echo "No C compiler ($(CC)). Run 'make deps', or install gcc." >&2; exit 1; }
@missing=$$(for pair in $(1); do \
	$(CC) $(CPPFLAGS) -E -include "$${pair%%:*}" -x c /dev/null >/dev/null 2>&1 || echo "$${pair##*:}"; \
done); \
[ -z "$$missing" ] || { echo "Missing packages:" $$missing". Run 'make deps' to install them." >&2; exit 1; }
@mkdir -p $(@D) && touch $@
endef

$(READY): | $(filter deps,$(MAKECMDGOALS))
	$(call require,$(REQUIRED))

# Changes only when its CHOICE does, so that what depends on an optional part is built again.
.PHONY: always
$(BUILD)/obj/%.choice: always | $(READY)
	@echo $(CHOICE) | cmp -s - $@ || echo $(CHOICE) > $@

$(BUILD)/obj/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(INNER): $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

# Inner names get a prefix, so that they cannot clash with those of the program that links this.
$(BUILD)/librastrum.a: $(INNER)
	$(NM) -g --defined-only $< | awk 'NF == 3 && $$3 !~ /^(rast_|_)/ { print $$3, "rast__" $$3 }' \
		| sort -u > $(BUILD)/obj/renames
	$(OBJCOPY) --redefine-syms=$(BUILD)/obj/renames $< $@

$(BUILD)/librastrum.so: $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) $^ $(LIBS) -o $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/rastrum: $(CLI_OBJECTS) $(INNER)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

FORMATTED = $(shell find include common raster gpu cli tests bench examples \
	-name '*.[ch]' -o -name '*.cpp' 2>/dev/null)
TIDIED := $(addprefix tidy/,$(filter-out $(TIDY_SKIP),$(filter %.c,$(FORMATTED))))
.PHONY: $(TIDIED)

format:
	clang-format -i $(FORMATTED)

lint: lint-layout $(TIDIED)

lint-layout:
	@clang-format --dry-run --Werror $(FORMATTED)
	@tests/includes.sh $(FORMATTED)

# `make tidy/cli/main.c` checks one file.
$(TIDIED): tidy/%: | $(READY)
	@clang-tidy --quiet $* -- $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(FILE_FLAGS) -fno-caret-diagnostics

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
