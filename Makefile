# Sources are found by folder; docs/development.md says where a new file goes.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

if_recent = $(if $(shell echo __GNUC__ __clang_major__ | $(1) -E -P - 2>/dev/null | awk '$$1 >= 16 || $$2 + 0 >= 22'),$(1))
# Found here, not taken from the environment, since `sudo make install` drops that.
ifeq ($(origin CC),default)
CC := $(or $(call if_recent,cc),$(call if_recent,gcc-16),$(call if_recent,clang-22),cc)
endif
ifeq ($(call if_recent,$(CC))$(filter clean uninstall,$(MAKECMDGOALS)),)
$(error vplant needs GCC 16 or Clang 22, or later, and `$(CC)` is neither. Name one, as in `make CC=gcc-16`; \
    on Debian 12, `sudo apt install clang-22`)
endif

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wstrict-prototypes \
            -Wmissing-prototypes -Wwrite-strings -Wno-psabi $(if $(WERROR),-Werror)
# No contraction into FMA: every CPU must compute the same bits.
LANGUAGE := -std=gnu23 -I. -D_GNU_SOURCE -DVPLANT_VERSION='"$(VERSION)"' -ffp-contract=off -fno-math-errno
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(REGISTRY) -pthread -fPIC -fvisibility=hidden \
          -ffunction-sections -fdata-sections -MMD -MP -c -o $@ $<
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed,--gc-sections,-z,now -o $@ $(filter %.o,$^) $(filter %.a,$^)

# All that `vplant` links is locked in memory, so the heavy libraries go to `vplant-lab`.
CORE_LIBS := -lyaml -luring -lsystemd -lsocketcan -ljansson -lcsv -lm
LAB_LIBS := -lcminpack -lkissfft-float -lmatio -lzip $(CORE_LIBS)

find_c = $(sort $(shell find $(1) -name '*.c' -not -path '*/examples/*' 2>/dev/null))
stems = $(basename $(notdir $(1)))
# A *_lanes.c file is compiled once more for AVX2 (plant/base/lanes.h).
X86 := $(findstring x86_64,$(shell $(CC) -dumpmachine))
objects = $(1:%.c=$(BUILD)/obj/%.o) $(if $(X86),$(patsubst %.c,$(BUILD)/obj/%.avx2.o,$(filter %_lanes.c,$(1))))

LIBRARY_SOURCES := $(filter-out ecu/main.c,$(call find_c,plant rt io ecu analysis))
CLI_SOURCES := $(filter-out cli/main.c cli/lab_main.c,$(wildcard cli/*.c))
CORE_COMMANDS := $(call find_c,cli/core)
LAB_COMMANDS := $(call find_c,cli/lab)
BENCH_CASES := $(wildcard analysis/bench/cases/*.c)
TEST_SUITES := $(sort $(wildcard tests/*/test_*.c))
ARCHIVE := $(BUILD)/libinternal.a
PROGRAMS := $(BUILD)/vplant $(BUILD)/vplant-lab $(if $(wildcard ecu/main.c),$(BUILD)/vplant-ecu)

.PHONY: all programs test bench clean build-packages
.DELETE_ON_ERROR:
all: programs
programs: $(PROGRAMS)

build-packages:
	@debian/install-packages build

$(BUILD)/obj/%.o: %.c | build-packages
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE)

$(BUILD)/obj/%.avx2.o: %.c | build-packages
	@mkdir -p $(@D)
	@$(COMPILE) -mavx2 -DLANES_AVX2

# Commands, bench cases and test suites are listed by their file names. A list's file changes only with it.
define registry
$(BUILD)/obj/$(1).o $(BUILD)/lint/$(1).c.ok: REGISTRY = -D'REGISTRY(X)=$(foreach name,$(call stems,$(2)),X($(name)))'
$(BUILD)/obj/$(1).o: $(BUILD)/lists/$(subst /,_,$(1))
$(BUILD)/lists/$(subst /,_,$(1)): LIST = $(2)
endef
$(eval $(call registry,cli/main,$(CORE_COMMANDS)))
$(eval $(call registry,cli/lab_main,$(CORE_COMMANDS) $(LAB_COMMANDS)))
$(eval $(call registry,analysis/bench/bench,$(BENCH_CASES)))
$(eval $(call registry,tests/support/main,$(TEST_SUITES)))
$(BUILD)/lists/archive: LIST = $(LIBRARY_SOURCES)
$(BUILD)/lists/%: FORCE
	@mkdir -p $(@D)
	@echo '$(LIST)' | cmp -s - $@ || echo '$(LIST)' >$@
FORCE:

$(ARCHIVE): $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/lists/archive
	@rm -f $@
	@$(AR) rcsT $@ $(filter %.o,$^)

$(BUILD)/vplant: $(call objects,cli/main.c $(CLI_SOURCES) $(CORE_COMMANDS)) $(ARCHIVE)
	@$(LINK) $(CORE_LIBS)
$(BUILD)/vplant-lab: $(call objects,cli/lab_main.c $(CLI_SOURCES) $(CORE_COMMANDS) $(LAB_COMMANDS)) $(ARCHIVE)
	@$(LINK) $(LAB_LIBS)
$(BUILD)/vplant-ecu: $(call objects,ecu/main.c cli/command.c) $(ARCHIVE)
	@$(LINK) $(CORE_LIBS)
$(BUILD)/vplant-tests: $(call objects,$(wildcard tests/support/*.c) $(TEST_SUITES)) $(ARCHIVE)
	@$(LINK) $(LAB_LIBS) $(shell $(PKG_CONFIG) --libs check 2>/dev/null)

test: all $(BUILD)/vplant-tests
	$(BUILD)/vplant-tests

# The product's own cases, then the scripts that time its commands.
BENCH_SCRIPTS := $(filter-out %/support.py,$(sort $(wildcard tests/bench/*.py tests/bench/*.sh)))
bench: all
	$(BUILD)/vplant bench
	@for script in $(BENCH_SCRIPTS); do VPLANT=$(abspath $(BUILD))/vplant $$script || exit; done

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard */*.mk */*/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
