# `make install` and `make uninstall`, with PREFIX and DESTDIR. Installing enables and starts nothing.
PREFIX ?= /usr/local
UNITS := vplant@.service vplant-ecu@.service
SHARED_FILES = $(patsubst configs/%,%,$(shell find configs -type f 2>/dev/null))
DOC_FILES = $(patsubst docs/%,%,$(shell find docs -type f -not -path '*/__pycache__/*' 2>/dev/null))
NETWORK_FILES := $(notdir $(wildcard systemd/network/*))
ROOT = $(DESTDIR)$(PREFIX)

# install_into FOLDER, MODE, SOURCE FOLDER, NAMES
install_into = $(foreach folder,$(sort $(dir $(4))),install -D -m $(2) -t "$(ROOT)/$(1)/$(folder)" \
    $(foreach name,$(4),$(if $(filter $(folder),$(dir $(name))),"$(3)/$(name)")) &&) true
remove_from = rm -f $(foreach name,$(2),"$(ROOT)/$(1)/$(name)")

.PHONY: install uninstall
install: programs
	@$(call install_into,bin,755,$(BUILD),$(notdir $(PROGRAMS)))
	@$(call install_into,share/vplant,644,configs,$(SHARED_FILES))
	@$(call install_into,share/vplant,755,configs,$(filter %.sh,$(SHARED_FILES)))
	@$(call install_into,share/vplant/network,644,systemd/network,$(NETWORK_FILES))
	@$(call install_into,share/doc/vplant,644,docs,$(DOC_FILES))
	@sed 's|](docs/|](|g' README.md | install -m 644 /dev/stdin "$(ROOT)/share/doc/vplant/README.md"
	@$(call install_into,lib/udev/rules.d,644,systemd,60-vplant.rules)
	@install -D -m 644 systemd/vplant.sysusers "$(ROOT)/lib/sysusers.d/vplant.conf"
	@for unit in $(UNITS); do \
	    sed 's|^ExecStart=/usr/bin/|ExecStart=$(PREFIX)/bin/|' systemd/$$unit | \
	    install -D -m 644 /dev/stdin "$(ROOT)/lib/systemd/system/$$unit" || exit; \
	done
	@echo "Installed in $(ROOT). To set up the service, see $(PREFIX)/share/doc/vplant/install.md."

# Run files in /etc/vplant, logs and the user stay.
uninstall:
	@$(call remove_from,bin,$(notdir $(PROGRAMS)))
	@$(call remove_from,share/vplant,$(SHARED_FILES) $(addprefix network/,$(NETWORK_FILES)))
	@$(call remove_from,share/doc/vplant,README.md $(DOC_FILES))
	@$(call remove_from,lib,udev/rules.d/60-vplant.rules sysusers.d/vplant.conf $(addprefix systemd/system/,$(UNITS)))
	@find "$(ROOT)/share/vplant" "$(ROOT)/share/doc/vplant" -type d -empty -delete 2>/dev/null || true
