# `make fuzz TARGET=dbc SECONDS=600` runs libFuzzer; without TARGET, on each in turn. `make test` runs the seeds.
FUZZ_SOURCES := $(sort $(wildcard tests/fuzz/targets/*.c))
FUZZ_OBJECTS := $(call objects,tests/fuzz/fuzz.c $(FUZZ_SOURCES))
FUZZ_CC ?= clang-22
SECONDS ?= 600
FUZZ_SANITIZERS := -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link
$(eval $(call registry,tests/fuzz/fuzz,$(FUZZ_SOURCES)))

$(BUILD)/vplant-tests: $(FUZZ_OBJECTS)
$(BUILD)/vplant-fuzz: $(call objects,tests/fuzz/main.c) $(FUZZ_OBJECTS) $(ARCHIVE)
	@$(LINK) -fsanitize=fuzzer $(LAB_LIBS)

.PHONY: fuzz fuzzer
fuzzer:
	@debian/install-packages fuzz
	@$(MAKE) --no-print-directory build/fuzz/vplant-fuzz BUILD=build/fuzz CC='$(FUZZ_CC)' \
	    CFLAGS='-O1 -g $(FUZZ_SANITIZERS) -fno-sanitize-recover=all'
fuzz: fuzzer
	@for target in $(or $(TARGET),$(call stems,$(FUZZ_SOURCES))); do \
	    mkdir -p build/fuzz/corpus/$$target && \
	    FUZZ_TARGET=$$target build/fuzz/vplant-fuzz -max_total_time=$(SECONDS) -timeout=20 -print_final_stats=1 \
	        -artifact_prefix=build/fuzz/$$target- build/fuzz/corpus/$$target tests/fuzz/seeds/$$target || exit; \
	done
