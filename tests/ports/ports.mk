# Another compiler and other targets, with warnings as errors. Debian's cross GCCs are too old, so Clang serves.
SYSROOT := $(abspath build/arm64-sysroot)
EMULATED := build/arm64-emulated

.PHONY: test-clang test-arm64 test-mingw
test-clang:
	@debian/install-packages clang
	@$(MAKE) --no-print-directory test BUILD=build/clang CC=clang-22 WERROR=1

$(SYSROOT)/.unpacked: debian/packages/build tests/ports/arm64-sysroot
	@rm -rf $(@D) && tests/ports/arm64-sysroot $(@D) && touch $@

# Our programs start each other by name, so each name is a script that starts the emulator. The kernel then
# needs no binfmt_misc.
test-arm64: $(SYSROOT)/.unpacked
	@debian/install-packages arm64
	@PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig \
	    $(MAKE) --no-print-directory all build/arm64/vplant-tests BUILD=build/arm64 WERROR=1 \
	    CC='clang-22 --target=aarch64-linux-gnu --sysroot=$(SYSROOT)' AR=aarch64-linux-gnu-ar \
	    LDFLAGS='-Wl,-rpath-link,$(SYSROOT)/usr/lib/aarch64-linux-gnu:$(SYSROOT)/lib/aarch64-linux-gnu'
	@rm -rf $(EMULATED) && mkdir $(EMULATED) && cp -a build/arm64/libvplant.so* build/arm64/fmu-kit $(EMULATED)
	@for name in $(notdir $(PROGRAMS)) vplant-tests; do \
	    cp build/arm64/$$name $(EMULATED)/$$name.arm64 && \
	    printf '#!/bin/sh\nexec qemu-aarch64 -L "$(SYSROOT)" "$$0.arm64" "$$@"\n' | \
	    install /dev/stdin $(EMULATED)/$$name || exit; \
	done
	TEST_EMULATED=1 CK_TIMEOUT_MULTIPLIER=10 $(abspath $(EMULATED))/vplant-tests

# An FMU's sources, as a user on Windows would compile them. Nothing is run.
test-mingw: $(BUILD)/fmu-kit/sources/LICENSE
	@debian/install-packages mingw
	cd $(<D) && clang-22 --target=x86_64-w64-mingw32 -std=gnu23 -O2 -Wall -Wextra -Wno-psabi -Werror \
	    -shared -static -I. *.c -o $(abspath $(BUILD))/fmu.dll
