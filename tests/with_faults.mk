# test_faults calls the commands in its own process, with these calls wrapped by faults/faults.c.

FAULT_CALLS := malloc calloc realloc reallocarray posix_memalign strdup asprintf vasprintf fdopen \
	tsearch pthread_create fork rename linkat fflush fclose fwrite

$(BUILD)/tests/test_faults: $(BUILD)/obj/tests/test_faults.o $(BUILD)/obj/tests/faults/faults.o \
		$(filter-out %/main.o,$(CLI_OBJECTS)) $(TEST_SUPPORT) $(INNER)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(FAULT_CALLS:%=-Wl,--wrap=%) $^ -lcmocka $(LIBS) -o $@
