# `make gallery` redraws the README's pictures, in docs/gallery/.

GALLERY ?= docs/gallery
GALLERY_SIZE := --size 512x288

.PHONY: gallery
gallery: $(BUILD)/rastrum
	$< render $(GALLERY_SIZE) examples/crypt/crypt.scene.json -o $(GALLERY)/crypt.png
	$< render $(GALLERY_SIZE) examples/reef/reef.scene.json -o $(GALLERY)/reef.png \
		--id-colors $(GALLERY)/reef_ids.png
	$< render $(GALLERY_SIZE) examples/island/island.scene.json -o $(GALLERY)/island.png
