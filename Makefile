# Builds polyplug.so.  BUILD names the folder for everything else.
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra
CORE_FLAGS = -std=c11 -D_GNU_SOURCE -Icore -fPIC $(WARNINGS)
CORE_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard core/*.c core/*/*.c))

core: $(CORE_OBJECTS)

$(BUILD)/core/%.o: core/%.c
	@mkdir -p $(@D)
	$(CC) $(CORE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(CORE_OBJECTS:.o=.d)
.PHONY: core
