# The viewer's window. It is built if SDL2's headers are there; VIEWER=0 leaves it out, and VIEWER=1
# insists on it.

ifneq ($(VIEWER),0)
PACKAGES += libsdl2-dev
endif

ifndef VIEWER
VIEWER := $(if $(filter deps,$(MAKECMDGOALS)),1,$(shell \
	$(CC) $(CPPFLAGS) -E -include SDL2/SDL_config.h -x c /dev/null >/dev/null 2>&1 && echo 1 || echo 0))
endif

ifeq ($(VIEWER),0)
WINDOW_SOURCE := cli/view/no_window.c
TIDY_SKIP += cli/view/window.c
else
WINDOW_SOURCE := cli/view/window.c
REQUIRED += SDL2/SDL_config.h:libsdl2-dev
endif

CLI_OBJECTS += $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %window.c,$(wildcard cli/view/*.c)) $(WINDOW_SOURCE))
$(BUILD)/obj/$(WINDOW_SOURCE:.c=.o): $(BUILD)/obj/viewer.choice
$(BUILD)/obj/viewer.choice: CHOICE = $(VIEWER)
