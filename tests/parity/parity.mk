# make parity    golden/ and seeded random scenes, on the CPU and on Mesa's two software drivers.
# It fails where there is no OpenGL. The reports are left in $(BUILD)/parity/DRIVER/.

PARITY_DRIVERS ?= llvmpipe softpipe
PARITY_SEED ?= 1
PARITY_SCENES ?= 300
PARITY_DIR := $(BUILD)/parity
PARITY_RUNS := $(addprefix parity-,$(PARITY_DRIVERS))

.PHONY: parity parity-scenes $(PARITY_RUNS)
parity: $(PARITY_RUNS)

parity-scenes: $(BUILD)/tests/parity/random_scenes
	@rm -rf $(PARITY_DIR)/scenes
	$< $(PARITY_DIR)/scenes $(PARITY_SEED) $(PARITY_SCENES)

# Mesa falls back to another driver without a word, so the run's first line is checked.
$(PARITY_RUNS): parity-%: $(BUILD)/rastrum parity-scenes
	@LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=$* $(BUILD)/rastrum parity $(wildcard golden) \
		$(PARITY_DIR)/scenes --report $(PARITY_DIR)/$* > $(PARITY_DIR)/$*.txt; status=$$?; \
	grep -v '^passed' $(PARITY_DIR)/$*.txt; \
	[ $$status = 0 ] && { grep -q '^driver: .*$*' $(PARITY_DIR)/$*.txt || \
		{ echo "The driver is not $*." >&2; false; }; }
