# `make determinism` builds the library in several ways, each in a folder of its own, and checks that
# all of them draw golden/ with the same bytes. `make determinism-NAME` checks one build.

CROSS ?= aarch64-linux-gnu-
QEMU ?= qemu-aarch64
DETERMINISM_PACKAGES := clang gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
DETERMINISM_DIR := $(BUILD)/determinism
DETERMINISM_SCENES = $(sort $(shell find golden -name '*.scene.json'))
DETERMINISM_REFERENCE := $(DETERMINISM_DIR)/reference.txt

# The slowest first, so that they overlap under -j.
DETERMINISM_BUILDS := aarch64 gcc-O0 clang-O0 gcc-O3 clang-O3
VARIABLES_gcc-O0 := CC=gcc CFLAGS=-O0
VARIABLES_gcc-O3 := CC=gcc CFLAGS='-O3 -march=native'
VARIABLES_clang-O0 := CC=clang CFLAGS=-O0
VARIABLES_clang-O3 := CC=clang CFLAGS='-O3 -march=native'
# The headers of stb, jansson and libdeflate suit any machine, so this borrows the host's. The
# linker drops what the digest never calls, and cross_*.c stand in for the rest.
VARIABLES_aarch64 := CC=$(CROSS)gcc AR=$(CROSS)ar CFLAGS='-O2 -ffunction-sections' \
	CPPFLAGS='-idirafter /usr/include' LDFLAGS='-static -Wl,--gc-sections' LIBS='-lm -pthread' \
	STAND_INS='cross_json cross_deflate'
RUNNER_aarch64 := $(QEMU)
SETS_aarch64 := portable neon

.PHONY: determinism deps-determinism $(DETERMINISM_BUILDS:%=determinism-%)
determinism: $(DETERMINISM_BUILDS:%=determinism-%)

deps-determinism:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(DETERMINISM_PACKAGES)'

$(DETERMINISM_BUILDS:%=determinism-%): determinism-%: $(DETERMINISM_REFERENCE)
	@for tool in $(patsubst CC=%,%,$(firstword $(VARIABLES_$*))) $(RUNNER_$*); do \
		command -v $$tool >/dev/null || { echo "No $$tool. Run 'make deps-determinism'." >&2; exit 1; }; \
	done
	@$(MAKE) -s BUILD=$(DETERMINISM_DIR)/$* GL=0 $(if $(RUNNER_$*),MODELS=0) $(VARIABLES_$*) $(DETERMINISM_DIR)/$*/digest
	@tests/determinism/run.sh $* $< '$(or $(SETS_$*),$(KERNEL_SETS))' '$(DETERMINISM_SCENES)' \
		$(RUNNER_$*) $(DETERMINISM_DIR)/$*/digest

# What the ordinary build draws, which is what `make test` holds to the goldens.
.PHONY: $(DETERMINISM_REFERENCE)
$(DETERMINISM_REFERENCE): $(BUILD)/digest
	@mkdir -p $(@D)
	@$< 1 $(DETERMINISM_SCENES) > $@

$(BUILD)/digest: $(patsubst %,$(BUILD)/obj/tests/determinism/%.o,digest $(STAND_INS)) $(INNER)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@
