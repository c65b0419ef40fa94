# golden/ is the project's own suite, and part of `make test`.
# `make update-goldens` approves what is drawn now, and writes a report of what that changed.
# `make test-report` tries the HTML report in a browser.

CHROMIUM ?= chromium
REPORTS := $(BUILD)/reports

.PHONY: test-scenes update-goldens test-report
test: test-scenes

test-scenes: $(BUILD)/rastrum
	$< test golden --report $(REPORTS)/golden

update-goldens: $(BUILD)/rastrum
	$< test golden --update --report $(REPORTS)/golden
	@echo "Look at each changed picture in $(REPORTS)/golden/index.html before you commit it."

test-report: $(BUILD)/rastrum
	@command -v $(CHROMIUM) >/dev/null || \
		{ echo "No $(CHROMIUM). Run 'make deps-ci', or set CHROMIUM." >&2; exit 1; }
	tests/report/run.sh $< $(CHROMIUM)
