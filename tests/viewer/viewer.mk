# `make test-viewer` drives `rastrum view` with a real mouse and keys, on a display of its own.

VIEWER_TEST_PACKAGES := xvfb xauth xdotool imagemagick

.PHONY: test-viewer deps-viewer
# Without -noreset the server restarts whenever its last client leaves, and turns the next one away.
test-viewer: $(BUILD)/rastrum
	@for tool in xvfb-run xdotool import; do \
		command -v $$tool >/dev/null || { echo "No $$tool. Run 'make deps-viewer'." >&2; exit 1; }; \
	done
	xvfb-run --auto-servernum --server-args='-noreset -screen 0 1280x1024x24' \
		tests/viewer/run.sh $(abspath $<)

deps-viewer:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(VIEWER_TEST_PACKAGES)'
