# `make conformance` runs piglit's generated tests of GLSL's built-in functions, operators and
# array indexing. They come from Debian's package, which is downloaded but not installed: only
# these folders are unpacked, since the whole takes 2 GB.

PIGLIT := $(BUILD)/piglit
PIGLIT_SUITES := glsl-1.10/execution/built-in-functions glsl-1.10/execution/variable-indexing \
	glsl-1.20/execution/built-in-functions glsl-1.30/execution/built-in-functions

$(PIGLIT)/unpacked: tests/conformance/conformance.mk
	rm -rf $(PIGLIT) && mkdir -p $(PIGLIT)
	cd $(PIGLIT) && apt-get download piglit
	dpkg-deb --fsys-tarfile $(PIGLIT)/piglit_*.deb | tar -x -C $(PIGLIT) --wildcards \
		--transform 's|.*/generated_tests/spec/||' $(PIGLIT_SUITES:%='*/generated_tests/spec/%/*')
	rm $(PIGLIT)/piglit_*.deb
	touch $@

$(BUILD)/shader_runner: $(BUILD)/obj/tests/conformance/shader_runner.o $(INNER)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: conformance
conformance: $(BUILD)/shader_runner $(PIGLIT)/unpacked
	@status=0; for suite in $(PIGLIT_SUITES); do \
		printf '%s: ' $$suite; \
		$(BUILD)/shader_runner $(PIGLIT)/$$suite/*.shader_test || status=1; \
	done; exit $$status
