# The CPU back end. Each file in kernels/ is compiled once for each kernel set of the machine type.

# `make deps all` gets here before there is a compiler to ask.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
KERNEL_SETS := portable $(if $(filter x86_64%,$(MACHINE)),sse2 avx2 avx512) \
	$(if $(filter aarch64% arm64%,$(MACHINE)),neon)
KERNEL_SOURCES := $(wildcard raster/kernels/*.c)

# Each set's instructions are checked for in raster/kernel_sets.c before it runs.
KERNEL_FLAGS_sse2 := -DLANES_SSE2
KERNEL_FLAGS_avx2 := -DLANES_AVX2 -mavx2 -mbmi -mbmi2 -mpopcnt
KERNEL_FLAGS_avx512 := -DLANES_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt
KERNEL_FLAGS_neon := -DLANES_NEON

LIBRARY_SOURCES += $(wildcard raster/*.c)
LIBRARY_OBJECTS += $(foreach set,$(KERNEL_SETS),$(KERNEL_SOURCES:%.c=$(BUILD)/obj/%.$(set).o))

define kernel_rule
$$(BUILD)/obj/%.$(1).o: %.c | $$(READY)
	@mkdir -p $$(@D)
	$$(COMPILE) $$(KERNEL_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach set,$(KERNEL_SETS),$(eval $(call kernel_rule,$(set))))
