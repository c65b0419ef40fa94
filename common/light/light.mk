# These embed the shaders.
$(BUILD)/obj/common/glsl/headers.o: common/light/lighting.glsl
$(BUILD)/obj/common/light/surface.o: common/light/lit.frag
