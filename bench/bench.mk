# make bench         the core workloads, beside OpenGL and SDL2
# make bench-wide    a workload for each feature, large and small
# make bench-rest    threads, growth, memory, files and commands
#
# Each leaves its JSON and chart in $(BUILD)/. BENCH passes options, as in BENCH='--threads 1'.

BENCHMARK := $(BUILD)/benchmark
BENCH_PEERS := bench/peer_gl.c bench/peer_lean.c bench/peer_sdl.c
BENCH_LEFT_OUT := $(if $(filter 0,$(GL)),$(BENCH_PEERS),bench/peers_absent.c)
BENCH_SOURCES := $(filter-out $(BENCH_LEFT_OUT),$(wildcard bench/*.c)) cli/options.c cli/messages.c
TIDY_SKIP += $(filter $(BENCH_PEERS),$(BENCH_LEFT_OUT))

BENCH_PEER_TARGETS := $(BENCH_PEERS:%.c=$(BUILD)/obj/%.o) $(BENCH_PEERS:%=tidy/%)
$(BENCH_PEER_TARGETS): FILE_FLAGS += -isystem $(GLAD_DIR)/include
$(BENCH_PEER_TARGETS): | $(GLAD_DIR)/src/gl.c

# It runs the command that lies beside it.
$(BENCHMARK): $(BENCH_SOURCES:%.c=$(BUILD)/obj/%.o) $(INNER) | $(BUILD)/rastrum
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: bench bench-wide bench-rest
bench: BENCH_SETS := core
bench-wide: BENCH_SETS := wide small
bench-rest: BENCH_SETS := threads growth memory files commands
bench bench-wide bench-rest: $(BENCHMARK)
	@$< $(BENCH_SETS) --json $(BUILD)/$@.json --chart $(BUILD)/$@.svg $(BENCH)

test-benchmark: $(BENCHMARK)
