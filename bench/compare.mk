# `make bench-compare` times `test` and `diff`. With ODIFF=PATH it times odiff beside `diff`.

.PHONY: bench-compare
bench-compare: $(BUILD)/rastrum
	@bench/compare.sh $< $(ODIFF)
