# `make test-docs` runs the examples in README.md, docs/ and each command's --help, and holds the
# scene schema to the reader.

# Debian's own, which sees its packages.
PYTHON ?= /usr/bin/python3
DOCS_PACKAGES := python3-jsonschema pkg-config
DOCS_PREFIX = $(abspath $(BUILD)/docs-prefix)

.PHONY: test-docs test-schema deps-docs
test-docs: all test-schema
	@$(MAKE) --no-print-directory install PREFIX='$(DOCS_PREFIX)'
	@CC='$(CC)' $(PYTHON) -B tests/docs/examples.py '$(DOCS_PREFIX)'

test-schema: | $(READY)
	@$(PYTHON) -c 'import jsonschema' || { echo "Run 'make deps-docs'." >&2; exit 1; }
	@PREPROCESS='$(CC) $(LANGUAGE) $(CPPFLAGS) -E -P' $(PYTHON) -B tests/docs/schema.py

deps-docs:
	@$(MAKE) --no-print-directory deps MORE_PACKAGES='$(DOCS_PACKAGES)'
