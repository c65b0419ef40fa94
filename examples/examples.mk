# `make demo` draws the example scene, and a map of its entity IDs.

.PHONY: demo
demo: $(BUILD)/rastrum
	$< render examples/lanterns/lanterns.scene.json -o $(BUILD)/demo.png \
		--ids $(BUILD)/demo.ids.png --id-colors $(BUILD)/demo.entities.png
	@echo "Wrote $(BUILD)/demo.png, its IDs in $(BUILD)/demo.ids.png, and those in colour in $(BUILD)/demo.entities.png."
