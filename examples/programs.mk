# The example programs, built as a user's would be: from the public headers and the static library.
# `make examples` runs the two in C, as `make test` does. `make example-imgui` draws Dear ImGui's
# demo window and compares it with OpenGL.

EXAMPLES := $(BUILD)/examples
IMGUI_PACKAGES := g++ libimgui-dev
IMGUI_FLAGS ?= -isystem /usr/include/imgui
IMGUI_LIBS ?= -limgui -lstb

.PHONY: examples example-imgui deps-imgui
test: examples

examples: $(EXAMPLES)/minimal $(EXAMPLES)/golden_test
	$(EXAMPLES)/minimal $(EXAMPLES)/minimal.png | grep ' 7\.$$'
	cd examples/golden_test && $(abspath $(EXAMPLES)/golden_test)

example-imgui: $(EXAMPLES)/imgui_demo $(BUILD)/rastrum
	$< $(EXAMPLES)/imgui.png $(EXAMPLES)/imgui.scene.json
	$(BUILD)/rastrum parity $(EXAMPLES)/imgui.scene.json

deps-imgui:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(IMGUI_PACKAGES)'

$(EXAMPLES)/minimal: $(BUILD)/obj/examples/minimal/minimal.o
$(EXAMPLES)/golden_test: $(BUILD)/obj/examples/golden_test/golden_test.o
$(EXAMPLES)/golden_test: private EXAMPLE_LIBS := -lcmocka
$(BUILD)/obj/examples/golden_test/golden_test.o: | $(BUILD)/obj/tests/packages.ok
$(EXAMPLES)/imgui_demo: $(BUILD)/obj/examples/imgui/imgui_demo.o $(BUILD)/obj/examples/imgui/glue.o
$(EXAMPLES)/imgui_demo: private EXAMPLE_LIBS := $(IMGUI_LIBS) -lstdc++

$(addprefix $(EXAMPLES)/,minimal golden_test imgui_demo): $(BUILD)/librastrum.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(BUILD)/librastrum.a $(EXAMPLE_LIBS) $(LIBS) -o $@

$(BUILD)/obj/examples/imgui/glue.o: examples/imgui/glue.cpp examples/imgui/glue.h
	@$(CXX) $(IMGUI_FLAGS) -E -include imgui.h -x c++ /dev/null >/dev/null 2>&1 || \
		{ echo "No C++ compiler or no Dear ImGui. Run 'make deps-imgui'." >&2; exit 1; }
	@mkdir -p $(@D)
	$(CXX) -std=c++11 $(filter-out -Wstrict-prototypes,$(WARNINGS)) $(IMGUI_FLAGS) $(CFLAGS) -c $< -o $@
