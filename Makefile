# Builds polyplug.so for the GCC that CC names.  `make help` lists the targets.

VERSION = 1.0.0

ifeq ($(origin CC),default)
CC = gcc
endif
ifeq ($(origin CXX),default)
CXX = $(shell echo '$(CC)' | sed 's/\(.*\)gcc/\1g++/; s/^cc$$/c++/')
endif
ifeq ($(origin FC),default)
FC = $(shell echo '$(CC)' | sed 's/\(.*\)gcc/\1gfortran/')
endif
JOBS ?= $(shell nproc)
BUILD ?= build
PLUGIN ?= polyplug.so
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1 -g

GCC_PLUGIN_DIR := $(shell $(CC) -print-file-name=plugin)
COMMON_FLAGS = -Icore -DPP_VERSION='"$(VERSION)"' -fPIC -Wall -Wextra $(WERROR) $(CPPFLAGS)
CORE_FLAGS = -std=c11 -D_GNU_SOURCE -fvisibility=hidden $(COMMON_FLAGS)
PLUGIN_FLAGS = -std=gnu++17 -fno-rtti -fno-exceptions -isystem $(GCC_PLUGIN_DIR)/include \
  $(COMMON_FLAGS)
CORE_LIBS = -lisl -lgmp -lm

CORE_SOURCES = $(wildcard core/*.c core/*/*.c)
PLUGIN_SOURCES = $(wildcard plugin/*.cc)
CORE_TEST_SOURCES = $(wildcard testsuite/core/*.c)
CORE_OBJECTS = $(CORE_SOURCES:%.c=$(BUILD)/%.o)
PLUGIN_OBJECTS = $(PLUGIN_SOURCES:%.cc=$(BUILD)/%.o)
CORE_TESTS = $(CORE_TEST_SOURCES:%.c=$(BUILD)/%)
CORE = $(BUILD)/libcore.a

.PHONY: all core core-tests check clean help FORCE
.DELETE_ON_ERROR:

all: $(PLUGIN) ## build the plugin
core: $(CORE) ## build the core alone, which needs no GCC header
core-tests: $(CORE_TESTS)

# A file that holds a text, and is touched only when the text changes.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@

$(BUILD)/flags: FORCE
	$(call remember,$(CC) $(CXX) $(CFLAGS) $(CXXFLAGS) $(CPPFLAGS) $(WERROR) $(VERSION))

$(BUILD)/sources: FORCE
	$(call remember,$(CORE_SOURCES) $(PLUGIN_SOURCES) $(LDFLAGS))

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cc $(BUILD)/flags | $(GCC_PLUGIN_DIR)/include/gcc-plugin.h
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(GCC_PLUGIN_DIR)/include/gcc-plugin.h:
	$(error $(CC) has no plugin headers: run `make deps`, or install gcc-N-plugin-dev)

$(CORE): $(CORE_OBJECTS) $(BUILD)/sources
	@$(RM) $@
	@$(AR) rcs $@ $(CORE_OBJECTS)

$(PLUGIN): $(PLUGIN_OBJECTS) $(CORE)
	$(CXX) -shared $(LDFLAGS) $^ $(CORE_LIBS) -o $@

$(CORE_TESTS): %: %.o $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lmpfr $(CORE_LIBS) -o $@

# With TESTS, only what the selected tests need is built.
SELECTED = $(subst *,%,$(patsubst testsuite/%,%,$(or $(TESTS:/=),*)))
SELECTED_CORE = $(filter $(addprefix testsuite/,$(SELECTED) $(SELECTED:=/%)),$(CORE_TEST_SOURCES))

check: $(if $(filter-out core%,$(SELECTED)),$(PLUGIN)) $(SELECTED_CORE:%.c=$(BUILD)/%) ## run the tests; TESTS names files or folders
	@CC='$(CC)' CXX='$(CXX)' FC='$(FC)' BUILD='$(BUILD)' PLUGIN='$(PLUGIN)' JOBS='$(JOBS)' \
	  TESTS='$(TESTS)' testsuite/run

clean: ## remove what was built
	$(RM) -r $(BUILD) $(PLUGIN)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' $(firstword $(MAKEFILE_LIST)) | \
	  awk -F: '{ printf "  make %-10s %s\n", $$1, $$2 }'

-include $(CORE_OBJECTS:.o=.d) $(PLUGIN_OBJECTS:.o=.d) $(CORE_TESTS:=.d)
