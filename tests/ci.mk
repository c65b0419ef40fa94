# What .ci/run needs beyond `make deps`.

LINT_PACKAGES := clang-format clang-tidy
# Ubuntu's runners come with a Chromium, and have no package of that name.
BROWSER_PACKAGES = $(if $(shell command -v $(CHROMIUM)),,chromium)

.PHONY: deps-lint deps-ci
deps-lint:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(LINT_PACKAGES)'

deps-ci:
	@$(MAKE) --no-print-directory deps \
		MORE_PACKAGES='$(LINT_PACKAGES) $(DETERMINISM_PACKAGES) $(BROWSER_PACKAGES) \
		$(VIEWER_TEST_PACKAGES) $(IMGUI_PACKAGES) $(INSTALL_TEST_PACKAGES) $(DOCS_PACKAGES) \
		$(SANITIZER_PACKAGES) locales'
