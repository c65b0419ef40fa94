# The benchmark, which docs/benchmarks.md describes. BENCH passes options, as in
# `make bench BENCH='--threads 1'`.

BENCHMARK := $(BUILD)/benchmark
BENCH_GL_SOURCES := bench/peer_gl.c
BENCH_SOURCES := $(wildcard bench/*.c) cli/options.c cli/messages.c

BENCH_GL_TARGETS := $(BENCH_GL_SOURCES:%.c=$(BUILD)/obj/%.o) $(BENCH_GL_SOURCES:%=tidy/%)
$(BENCH_GL_TARGETS): FILE_FLAGS += -isystem $(GLAD_DIR)/include
$(BENCH_GL_TARGETS): | $(GLAD_DIR)/src/gl.c

$(BENCHMARK): $(BENCH_SOURCES:%.c=$(BUILD)/obj/%.o) $(INNER)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: bench
bench: $(BENCHMARK)
	$< core $(BENCH)
