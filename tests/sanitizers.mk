# `make asan` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, and `make tsan`
# the threaded ones under ThreadSanitizer. `make asan-test-NAME` and `make tsan-test-NAME` run one.
# Each has a build of its own; the fuzzers share the first.

CLANG ?= clang
SANITIZER_PACKAGES := clang libclang-rt-dev llvm
THREADED_TESTS := api sameness commands golden

# The kernels take longest to compile, so only some sets are. The linker points the name of each
# other set at one that was built, and that the same processors can run.
ASAN_KERNEL_SETS ?= $(filter portable avx2 neon,$(KERNEL_SETS))
TSAN_KERNEL_SETS ?= $(firstword $(filter sse2 neon,$(KERNEL_SETS)) portable)
stand_in = $(or $(if $(filter avx512,$(1)),$(filter avx2,$(2))),$(firstword $(2)))
stand_ins = $(foreach set,$(filter-out $(1),$(KERNEL_SETS)), \
	-Xlinker --defsym=kernels_$(set)=kernels_$(call stand_in,$(set),$(1)))

SANITIZER_FLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all
# Assimp throws exceptions, which ASan can follow only if the C++ library is there from the start.
WITH_ASAN = --no-print-directory BUILD=$(BUILD)/asan CC='$(CLANG)' WITH_COVERAGE=1 \
	CFLAGS='$(SANITIZER_FLAGS) -fsanitize=address,undefined,fuzzer-no-link' \
	KERNEL_SETS='$(ASAN_KERNEL_SETS)' \
	LDFLAGS='$(call stand_ins,$(ASAN_KERNEL_SETS)) -Wl,--push-state,--no-as-needed,-lstdc++,--pop-state'
WITH_TSAN = --no-print-directory BUILD=$(BUILD)/tsan CC='$(CLANG)' GL=0 MODELS=0 VIEWER=0 \
	CFLAGS='$(SANITIZER_FLAGS) -fsanitize=thread' \
	KERNEL_SETS='$(TSAN_KERNEL_SETS)' LDFLAGS='$(call stand_ins,$(TSAN_KERNEL_SETS))'

ifdef WITH_COVERAGE
# Showing the fuzzer each comparison helps it through a parser, and only slows these down.
$(BUILD)/obj/raster/%.o $(BUILD)/obj/common/image/%.o $(BUILD)/obj/common/draw/%.o \
$(BUILD)/obj/common/parity/%.o $(BUILD)/obj/common/compare/%.o $(BUILD)/obj/tests/%.o: \
	FILE_FLAGS += -fno-sanitize-coverage=trace-cmp,stack-depth
endif

.PHONY: asan tsan
asan:
	$(MAKE) $(WITH_ASAN) $(TEST_RUNS) test-scenes

tsan:
	$(MAKE) $(WITH_TSAN) $(THREADED_TESTS:%=test-%)

asan-%:
	$(MAKE) $(WITH_ASAN) $*

tsan-%:
	$(MAKE) $(WITH_TSAN) $*
