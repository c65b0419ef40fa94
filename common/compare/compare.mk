# Painting a difference is plain loops over every pixel, which -O3 vectorises.
$(BUILD)/obj/common/compare/paint.o: FILE_FLAGS += -O3
