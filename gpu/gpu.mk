# The OpenGL back end. It is built if SDL2's headers and glad are there; GL=0 leaves it out, and
# GL=1 insists on it.

GLAD ?= glad
ifneq ($(GL),0)
PACKAGES += libsdl2-dev python3-glad libegl1 libgl1 libgl1-mesa-dri
endif

ifndef GL
GL := $(if $(filter deps,$(MAKECMDGOALS)),1,$(shell command -v $(GLAD) >/dev/null && \
	$(CC) $(CPPFLAGS) -E -include SDL2/SDL_config.h -x c /dev/null >/dev/null 2>&1 && echo 1 || echo 0))
endif

GL_SOURCES := $(filter-out gpu/absent.c,$(wildcard gpu/*.c))
GLAD_DIR := $(BUILD)/glad
# For the files that include gpu/device.h.
GL_USERS := $(GL_SOURCES) tests/test_gl_guest.c

ifeq ($(GL),0)
LIBRARY_SOURCES += gpu/absent.c
TIDY_SKIP += $(GL_SOURCES)
else
LIBRARY_SOURCES += $(GL_SOURCES) $(GLAD_DIR)/src/gl.c
REQUIRED += SDL2/SDL_config.h:libsdl2-dev
GL_TARGETS := $(GL_USERS:%.c=$(BUILD)/obj/%.o) $(GL_USERS:%=tidy/%)
$(GL_TARGETS): FILE_FLAGS += -isystem $(GLAD_DIR)/include -DHAVE_GL
$(GL_TARGETS): | $(GLAD_DIR)/src/gl.c
$(BUILD)/obj/$(GLAD_DIR)/src/gl.o: FILE_FLAGS += -I$(GLAD_DIR)/include -w -O0
$(BUILD)/tests/test_gl_guest: private LIBS += -lSDL2
endif

# --mx keeps the entry points in a struct for each context. --reproducible works offline.
$(GLAD_DIR)/src/gl.c: | $(READY)
	$(GLAD) --quiet --reproducible --api gl:core=3.3 --out-path $(GLAD_DIR) \
		--extensions GL_ARB_clip_control,GL_ARB_sample_shading c --mx

$(addprefix $(BUILD)/obj/,gpu/absent.o gpu/backend.o tests/test_gl_guest.o): $(BUILD)/obj/gl.choice
$(BUILD)/obj/gl.choice: CHOICE = $(GL)
