# `make asan` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, and `make tsan`
# the threaded ones under ThreadSanitizer. `make asan-test-NAME` and `make tsan-test-NAME` run one.
# Each has a build of its own; the fuzzers share the first.

CLANG ?= clang
SANITIZER_PACKAGES := clang libclang-rt-dev llvm
THREADED_TESTS := api sameness commands golden

# The kernels take longest to compile, so only some sets are. The others' names lead to the first.
comma := ,
only_kernel_sets = KERNEL_SETS='$(1)' LDFLAGS='$(foreach set,$(filter-out $(1),$(KERNEL_SETS)), \
	-Wl$(comma)--defsym=kernels_$(set)=kernels_$(firstword $(1)))'

SANITIZER_FLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all
WITH_ASAN = --no-print-directory BUILD=$(BUILD)/asan CC='$(CLANG)' WITH_COVERAGE=1 \
	CFLAGS='$(SANITIZER_FLAGS) -fsanitize=address,undefined,fuzzer-no-link' \
	$(call only_kernel_sets,$(filter portable avx2 neon,$(KERNEL_SETS)))
WITH_TSAN = --no-print-directory BUILD=$(BUILD)/tsan CC='$(CLANG)' GL=0 MODELS=0 VIEWER=0 \
	CFLAGS='$(SANITIZER_FLAGS) -fsanitize=thread' \
	$(call only_kernel_sets,$(firstword $(filter sse2 neon,$(KERNEL_SETS)) portable))

ifdef WITH_COVERAGE
# Showing the fuzzer each comparison helps it through a parser, and only slows these down.
$(BUILD)/obj/raster/%.o $(BUILD)/obj/common/image/%.o $(BUILD)/obj/common/draw/%.o \
$(BUILD)/obj/common/parity/%.o $(BUILD)/obj/common/compare/%.o $(BUILD)/obj/tests/%.o: \
	FILE_FLAGS += -fno-sanitize-coverage=trace-cmp,stack-depth
endif

.PHONY: asan tsan
asan: asan-test

tsan:
	$(MAKE) $(WITH_TSAN) $(THREADED_TESTS:%=test-%)

asan-%:
	$(MAKE) $(WITH_ASAN) $*

tsan-%:
	$(MAKE) $(WITH_TSAN) $*
