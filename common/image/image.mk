# stb's row filters are plain loops, which run several times as fast once they are vectorised.
$(BUILD)/obj/common/image/stb_%.o $(BUILD)/obj/common/image/png.o: FILE_FLAGS += -O3

$(BUILD)/tests/test_images: LIBS += -lstb
