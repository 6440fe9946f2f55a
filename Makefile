# Builds polyplug.so for the GCC that CC names.  `make help` lists the targets.

VERSION = 1.0.0

ifeq ($(origin CC),default)
CC = gcc
endif
# The drivers for other languages that belong to CC: gcc-12 gives g++-12.
sibling = $(shell echo '$(CC)' | sed 's/^cc$$/gcc/; s/\(.*\)gcc/\1$(1)/')
ifeq ($(origin CXX),default)
CXX := $(call sibling,g++)
endif
ifeq ($(origin FC),default)
FC := $(call sibling,gfortran)
endif
BUILD ?= build
PLUGIN ?= polyplug.so
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1 -g
JOBS ?= $(shell nproc)

# The set-up commands, such as `make deps demo`, build in parallel by themselves.
ifeq ($(filter deps,$(MAKECMDGOALS))$(filter -j%,$(MAKEFLAGS)),deps)
MAKEFLAGS += -j$(JOBS)
endif

# Asked for when used, since `make deps` may install the compiler first.
GCC_PLUGIN_DIR = $(abspath $(shell $(CC) -print-file-name=plugin))
GCC_MAJOR = $(firstword $(subst ., ,$(shell $(CC) -dumpversion)))

COMMON_FLAGS = -Icore -DPP_VERSION='"$(VERSION)"' -fPIC -Wall -Wextra $(WERROR) $(CPPFLAGS)
CORE_FLAGS = -std=c11 -D_GNU_SOURCE -fvisibility=hidden $(COMMON_FLAGS)
PLUGIN_FLAGS = -std=gnu++17 -fno-rtti -fno-exceptions -isystem $(GCC_PLUGIN_DIR)/include \
  $(COMMON_FLAGS)
CORE_LIBS = -lisl -lgmp -lm
# A GCC that holds its own isl, as conda-forge's does, exports it.  That must be the only copy.
GCC_SYMBOLS = nm -D --defined-only -P $$($(CC) -print-prog-name=cc1) | cut -d' ' -f1
GCC_HAS_ISL = $(shell $(GCC_SYMBOLS) | grep -x isl_ctx_alloc)
PLUGIN_LIBS = $(filter-out $(if $(GCC_HAS_ISL),-lisl),$(CORE_LIBS))

CORE_SOURCES = $(wildcard core/*.c core/*/*.c)
PLUGIN_SOURCES = $(wildcard plugin/*.cc)
CORE_TEST_SOURCES = $(wildcard testsuite/core/*.c)
FUZZER_SOURCES = $(wildcard testsuite/fuzz/*.c)
CORE_OBJECTS = $(CORE_SOURCES:%.c=$(BUILD)/%.o)
PLUGIN_OBJECTS = $(PLUGIN_SOURCES:%.cc=$(BUILD)/%.o)
CORE_TESTS = $(CORE_TEST_SOURCES:%.c=$(BUILD)/%)
FUZZER_OBJECTS = $(FUZZER_SOURCES:%.c=$(BUILD)/%.o)
CORE = $(BUILD)/libcore.a
FUZZER = $(BUILD)/testsuite/fuzz/generate

# What the scripts under testsuite/ and examples/ are told.
SCRIPT_ENV = CC='$(CC)' CXX='$(CXX)' FC='$(FC)' JOBS='$(JOBS)' ROOT='$(CURDIR)' \
  BUILD='$(abspath $(BUILD))' PLUGIN='$(abspath $(PLUGIN))'

.PHONY: all core deps demo check bench fuzz fuzz-parser lint format install uninstall dist deb \
  clean help gcc-headers FORCE
.DELETE_ON_ERROR:

# ---- Building

all: $(PLUGIN) ## build the plugin
core: $(CORE) ## build the core alone, which needs no GCC header

APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
PACKAGES = libisl-dev libgmp-dev libmpfr-dev libmpc-dev dejagnu
deps: ## install the Debian packages that building and testing need
	$(APT) update
	$(APT) install -y gcc g++ $(PACKAGES) $(MORE_PACKAGES)
	major=$$($(CC) -dumpversion | cut -d. -f1); $(APT) install -y g++-$$major gcc-$$major-plugin-dev

gcc-headers: | $(filter deps,$(MAKECMDGOALS))
	@test -e $(GCC_PLUGIN_DIR)/include/gcc-plugin.h || \
	  { echo "$(CC) has no plugin headers: run 'make deps'" >&2; exit 1; }

# A file that holds a text, and is touched only when the text changes.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@

$(BUILD)/flags: FORCE | $(filter deps,$(MAKECMDGOALS))
	$(call remember,$(shell $(CC) --version | head -n 1) $(CXX) $(CFLAGS) $(CXXFLAGS) $(CPPFLAGS) \
	  $(WERROR) $(VERSION))

$(BUILD)/sources: FORCE
	$(call remember,$(CORE_SOURCES) $(PLUGIN_SOURCES) $(LDFLAGS))

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cc $(BUILD)/flags | gcc-headers
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_FLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(CORE): $(CORE_OBJECTS) $(BUILD)/sources
	@$(RM) $@
	@$(AR) rcs $@ $(CORE_OBJECTS)

# References to GCC are weak, so that another GCC loads the plugin and is told of the mismatch.
# With its own copy of the little it uses of libstdc++, and only two exports, it loads in a third
# of the time.
$(PLUGIN): $(PLUGIN_OBJECTS) $(CORE)
	$(GCC_SYMBOLS) > $(BUILD)/gcc-symbols
	$(CXX) -r -nostdlib $^ -l:libstdc++.a -o $(BUILD)/whole.o
	objcopy --weaken-symbols=$(BUILD)/gcc-symbols -G plugin_init -G plugin_is_GPL_compatible \
	  $(BUILD)/whole.o
	$(CC) -shared -static-libgcc $(LDFLAGS) $(BUILD)/whole.o $(PLUGIN_LIBS) -o $@

-include $(patsubst %.o,%.d,$(CORE_OBJECTS) $(PLUGIN_OBJECTS) $(FUZZER_OBJECTS) $(CORE_TESTS:=.o))

clean: ## remove what was built
	$(RM) -r $(BUILD) $(PLUGIN)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' $(firstword $(MAKEFILE_LIST)) | \
	  awk -F: '{ printf "  make %-12s %s\n", $$1, $$2 }'

# ---- Testing

$(CORE_TESTS): %: %.o $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lmpfr $(CORE_LIBS) -o $@

$(FUZZER): $(FUZZER_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

demo: $(PLUGIN) ## speed up a matrix product, and show a refusal
	@$(SCRIPT_ENV) examples/demo

# Only what the selected tests need is built.
SELECTED = $(subst *,%,$(patsubst testsuite/%,%,$(or $(TESTS:/=),*)))
SELECTED_CORE = $(filter $(addprefix testsuite/,$(SELECTED) $(SELECTED:=/%)),$(CORE_TEST_SOURCES))
CHECKED = $(if $(filter-out core%,$(SELECTED)),$(PLUGIN)) $(SELECTED_CORE:%.c=$(BUILD)/%)
check: $(CHECKED) ## run the tests; TESTS names files or folders
	@$(SCRIPT_ENV) TESTS='$(TESTS)' testsuite/run

bench: $(PLUGIN) ## time the kernels against gcc, Graphite, Polly and OpenBLAS
	@$(SCRIPT_ENV) testsuite/bench/run

fuzz: $(PLUGIN) $(FUZZER) ## compare random programs with and without the plugin
	@$(SCRIPT_ENV) testsuite/fuzz/run

SECONDS_EACH ?= 600
fuzz-parser: $(patsubst testsuite/fuzz/parsers/%.c,fuzz-parser-%,\
  $(wildcard testsuite/fuzz/parsers/*.c)) ## run libFuzzer on each parser for SECONDS_EACH

fuzz-parser-%:
	$(MAKE) core CC=clang BUILD=$(BUILD)/libfuzzer \
	  CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	clang $(CORE_FLAGS) -O1 -g -fsanitize=fuzzer,address,undefined testsuite/fuzz/parsers/$*.c \
	  $(BUILD)/libfuzzer/libcore.a $(CORE_LIBS) -o $(BUILD)/libfuzzer/$*
	mkdir -p $(BUILD)/libfuzzer/$*.corpus
	cd $(BUILD)/libfuzzer && ./$* -max_total_time=$(SECONDS_EACH) -timeout=10 -verbosity=0 \
	  -print_final_stats=1 -dict=$(CURDIR)/testsuite/fuzz/parsers/$*.dict $*.corpus

LINTED = $(shell find plugin core testsuite examples -name '*.[ch]' -o -name '*.cc')
SCRIPTS = .ci/run $(shell grep -rlE '^.!/bin/(ba)?sh' testsuite examples) \
  $(shell find testsuite -name '*.sh')
lint: $(addsuffix .tidy,$(filter-out %.h,$(LINTED))) ## run clang-tidy, clang-format and shellcheck
	@clang-format --dry-run --Werror $(LINTED)
	@shellcheck --shell=bash --exclude=SC1091 $(sort $(SCRIPTS))

TIDY_FLAGS = -Icore -Iexamples/kernels -D_GNU_SOURCE -w
core/%.tidy: TIDY_FLAGS = $(CORE_FLAGS)
plugin/%.tidy: TIDY_FLAGS = $(PLUGIN_FLAGS)
testsuite/%.cc.tidy: TIDY_FLAGS += -std=gnu++20
examples/mpi/%.tidy: TIDY_FLAGS += $(shell pkg-config --cflags mpich)
%.tidy: FORCE
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics

format: ## rewrite the sources with clang-format
	@clang-format -i $(LINTED)

# ---- Installing

prefix = /usr/local
plugindir = $(GCC_PLUGIN_DIR)
datadir = $(prefix)/share
# -fplugin=polyplug looks in GCC's plugin folder, but -fplugin=polyplug.so where dlopen looks: the
# library folder of GCC's own prefix gets a link.
GCC_LIB_DIR = $(abspath $(GCC_PLUGIN_DIR)/../../../..)
loaderdir = $(or $(realpath $(GCC_LIB_DIR)/$(shell $(CC) -print-multi-os-directory)),$(GCC_LIB_DIR))
LINK = $(if $(filter $(GCC_PLUGIN_DIR),$(plugindir)),$(DESTDIR)$(loaderdir)/polyplug.so)
MAN_PAGE = $(DESTDIR)$(datadir)/man/man1/polyplug.1
PKG_CONFIG_FILE = $(DESTDIR)$(datadir)/pkgconfig/polyplug.pc
CMAKE_DIR = $(DESTDIR)$(datadir)/cmake/polyplug
DOC_DIR = $(DESTDIR)$(datadir)/doc/polyplug

# Copies the template $(1) to $(2), and fills it in.
configure = install -D -m 644 $(1) $(2) && sed -i 's|@VERSION@|$(VERSION)|g; \
  s|@PLUGIN@|$(plugindir)/polyplug.so|g; s|@GCC_MAJOR@|$(GCC_MAJOR)|g; \
  s|@DOC_DIR@|$(datadir)/doc/polyplug|g' $(2)

install: $(PLUGIN) ## install for CC; DESTDIR, prefix and plugindir say where
	install -D -m 644 $(PLUGIN) $(DESTDIR)$(plugindir)/polyplug.so
	$(if $(LINK),mkdir -p $(dir $(LINK)) && ln -srf $(DESTDIR)$(plugindir)/polyplug.so $(LINK))
	$(call configure,doc/polyplug.1,$(MAN_PAGE))
	$(call configure,plugin/package/polyplug.pc.in,$(PKG_CONFIG_FILE))
	$(call configure,plugin/package/polyplug-config.cmake.in,$(CMAKE_DIR)/polyplug-config.cmake)
	install -D -m 644 -t $(DOC_DIR) $(wildcard doc/*.md doc/*.svg doc/*.png) doc/COPYING

uninstall: ## remove what install put there
	$(if $(LINK),! test $(LINK) -ef $(DESTDIR)$(plugindir)/polyplug.so || $(RM) $(LINK))
	$(RM) $(DESTDIR)$(plugindir)/polyplug.so $(MAN_PAGE) $(PKG_CONFIG_FILE)
	$(RM) -r $(CMAKE_DIR) $(DOC_DIR)

dist: ## pack the sources into BUILD
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/polyplug-$(VERSION).tar.gz --owner=0 --group=0 --sort=name \
	  --transform='s|^|polyplug-$(VERSION)/|' Makefile README.md ChangeLog plugin core testsuite \
	  examples doc .ci .clang-format .clang-tidy

deb: $(PLUGIN) ## make a Debian package for CC in BUILD
	$(RM) -r $(BUILD)/deb
	$(MAKE) -o $(PLUGIN) install DESTDIR=$(abspath $(BUILD))/deb prefix=/usr
	strip --strip-unneeded $(BUILD)/deb$(plugindir)/polyplug.so
	$(call configure,plugin/package/control.in,$(BUILD)/deb/DEBIAN/control)
	dpkg-query -W -f 'Architecture: $${Architecture}\nDepends: $${Package} (= $${Version})\n' \
	  gcc-$(GCC_MAJOR) >> $(BUILD)/deb/DEBIAN/control
	dpkg-deb --root-owner-group --build $(BUILD)/deb $(BUILD)
