# `make lint` checks what changed since it last passed; `make format` rewrites the C files.
tracked = $(wildcard $(shell git ls-files -co --exclude-standard $(1) 2>/dev/null))
PYTHON ?= /usr/bin/python3

.PHONY: lint lint-c format
lint:
	@$(MAKE) --no-print-directory lint-c LINT_FILES='$(call tracked,'*.c')'
	clang-format-22 --dry-run -Werror $$(git ls-files -co --exclude-standard '*.c' '*.h')
	tests/check-layers
	$(PYTHON) -m flake8 --max-line-length 110 --exclude build .
	$(if $(call tracked,'*.py'),MYPYPATH=tests/bench $(PYTHON) -m mypy --strict --ignore-missing-imports \
	    --explicit-package-bases --cache-dir $(BUILD)/mypy $(call tracked,'*.py'))

lint-c: $(LINT_FILES:%=$(BUILD)/lint/%.ok)

$(BUILD)/lint/%.c.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY $<"
	@clang-tidy-22 --quiet $< -- $(LANGUAGE) $(REGISTRY) $(LINT_FLAGS) -Wno-psabi >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format:
	@clang-format-22 -i $(call tracked,'*.c' '*.h')
