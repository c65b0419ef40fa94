# libFuzzer targets, under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   make fuzz                              a short run of each, from a fixed seed
#   make fuzz-shader FUZZ_SECONDS=600      a long run of one
#
# A long run keeps its corpus in $(BUILD)/asan/fuzz. An input that fails is saved there too; to try
# it again, give its path as FUZZ_INPUT.

FUZZERS := scene shader draw
FUZZ_DIR ?= $(BUILD)/fuzz
FUZZ_RUNS_scene := 1500
FUZZ_RUNS_shader := 2000
FUZZ_RUNS_draw := 4000
FUZZ_SEEDS_scene := *.scene.json
FUZZ_SEEDS_shader := *.glsl shaders/*
FUZZ_OPTIONS_scene := -max_len=8192
FUZZ_OPTIONS_shader := -max_len=4096
FUZZ_OPTIONS_draw := -max_len=600
FUZZ_LENGTH = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-seed=1 -runs=$(FUZZ_RUNS_$*))

.PHONY: fuzz fuzzers $(FUZZERS:%=fuzz-%)
ifndef WITH_COVERAGE
fuzz fuzzers $(FUZZERS:%=fuzz-%):
	$(MAKE) $(WITH_ASAN) $@
else
fuzz: $(FUZZERS:%=fuzz-%)
fuzzers: $(FUZZERS:%=$(BUILD)/fuzz_%)

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/twins.o $(INNER)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

# Each runs in a copy of golden/ and seeds/, where a seed finds the files that it names.
$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz_%
	@rm -rf $(FUZZ_DIR)/$*/work && mkdir -p $(FUZZ_DIR)/$*/corpus $(FUZZ_DIR)/$*/work/seeds
	@cp -R golden/. tests/fuzz/seeds/. $(FUZZ_DIR)/$*/work
	@$(if $(FUZZ_SEEDS_$*),cd $(FUZZ_DIR)/$*/work && cp $(FUZZ_SEEDS_$*) seeds)
	@cd $(FUZZ_DIR)/$*/work && $(abspath $<) -timeout=60 -len_control=0 -artifact_prefix=../ \
		$(FUZZ_OPTIONS_$*) $(FUZZ_LENGTH) \
		$(or $(abspath $(FUZZ_INPUT)),$(if $(FUZZ_SECONDS),../corpus) seeds) 2> ../log || \
		{ tail -n 60 ../log; exit 1; }
	@echo "fuzz-$*: $$(tail -n 1 $(FUZZ_DIR)/$*/log)"
endif
