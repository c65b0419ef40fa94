# report.c has the assembler include the page's sources.
$(BUILD)/obj/cli/report.o: $(wildcard cli/report/*)
