# Each tests/test_NAME.c is one cmocka program. `make test-NAME` builds and runs it alone.
# They run from the top of the checkout, with the path of the command in $RASTRUM.

TEST_NAMES := $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c))
TEST_RUNS := $(addprefix test-,$(TEST_NAMES))
TEST_SUPPORT := $(BUILD)/obj/tests/support.a
TEST_SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))

.PHONY: test $(TEST_RUNS)
test: $(TEST_RUNS)

$(TEST_RUNS): test-%: $(BUILD)/tests/test_% $(BUILD)/rastrum
	RASTRUM=$(abspath $(BUILD)/rastrum) $<

$(BUILD)/obj/tests/packages.ok: | $(READY)
	$(call require,cmocka.h:libcmocka-dev)

$(TEST_SUPPORT_OBJECTS) $(TEST_NAMES:%=$(BUILD)/obj/tests/test_%.o): | $(BUILD)/obj/tests/packages.ok

$(TEST_SUPPORT): $(TEST_SUPPORT_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(INNER)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBS) -o $@
