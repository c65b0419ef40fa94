# make test-install   installs from this checkout and from its Debian package, and uses each
# make test-dist      builds the source archive, and does the same from there; then builds it again
#                     without the optional parts, and runs the tests

INSTALL_TEST_PACKAGES := cmake dpkg-dev g++ groff-base pkg-config
UNPACKED := $(BUILD)/unpacked

.PHONY: test-install test-dist deps-install
deps-install:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(INSTALL_TEST_PACKAGES)'

test-install: all
	@MAKE='$(MAKE)' CC='$(CC)' CXX='$(CXX)' tests/install/run.sh $(BUILD) $(VERSION)

test-dist: dist
	@rm -rf $(UNPACKED) && mkdir $(UNPACKED)
	tar -xzf $(DIST) -C $(UNPACKED) --strip-components=1
	$(MAKE) -C $(UNPACKED) BUILD=build dist test-install
	cmp $(DIST) $(UNPACKED)/build/$(notdir $(DIST))
	$(MAKE) -C $(UNPACKED) BUILD=build GL=0 MODELS=0 VIEWER=0 all test
