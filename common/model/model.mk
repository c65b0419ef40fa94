# The model importer. It is built if Assimp's headers are there; MODELS=0 leaves it out, and
# MODELS=1 insists on it.

ifneq ($(MODELS),0)
PACKAGES += libassimp-dev
endif

# Such as libassimp.so.5.2.4. The headers do not give their version, and Assimp's structs change
# between minor versions under one soname. Expanded late, since `make deps` may install it first.
ASSIMP_FILE = $(notdir $(realpath $(shell $(CC) $(LDFLAGS) -print-file-name=libassimp.so 2>/dev/null)))
ASSIMP_VERSION = $(subst ., ,$(ASSIMP_FILE:libassimp.so.%=%))

ifndef MODELS
MODELS := $(if $(filter deps,$(MAKECMDGOALS))$(ASSIMP_FILE),1,0)
endif

IMPORTER_SOURCES := $(filter-out %/absent.c %/model.c,$(wildcard common/model/*.c))

ifeq ($(MODELS),0)
LIBRARY_SOURCES := $(filter-out $(IMPORTER_SOURCES),$(LIBRARY_SOURCES))
TIDY_SKIP += $(IMPORTER_SOURCES)
else
LIBRARY_SOURCES := $(filter-out common/model/absent.c,$(LIBRARY_SOURCES))
REQUIRED += assimp/cimport.h:libassimp-dev
$(BUILD)/obj/common/model/assimp.o tidy/common/model/assimp.c: FILE_FLAGS += \
	-DASSIMP_MAJOR=$(word 1,$(ASSIMP_VERSION)) -DASSIMP_MINOR=$(word 2,$(ASSIMP_VERSION))
endif

$(addprefix $(BUILD)/obj/,common/model/absent.o $(IMPORTER_SOURCES:.c=.o)): $(BUILD)/obj/models.choice
$(BUILD)/obj/models.choice: CHOICE = $(MODELS) $(ASSIMP_FILE)
