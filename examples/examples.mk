# `make demo` draws the example scene, and a map of its entity IDs.

.PHONY: demo
demo: $(BUILD)/rastrum
	$< render examples/lanterns/lanterns.scene.json -o $(BUILD)/demo.png --ids $(BUILD)/demo.ids.png
	@echo "Wrote $(BUILD)/demo.png and $(BUILD)/demo.ids.png."
