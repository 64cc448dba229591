# `make deb` packages this build's programs into $(BUILD)/deb. debhelper works in a folder without a Makefile.
DEB_WORK := $(BUILD)/deb/work
DEB_INPUTS = $(shell find README.md debian docs configs systemd cli/manual -type f -not -path '*/__pycache__/*')

.PHONY: deb lint-deb
deb: $(BUILD)/deb/.built
test-vm: deb

$(BUILD)/deb/.built: $(PROGRAMS) $(BUILD)/libvplant.so $(BUILD)/fmu-kit/fmu.so $(BUILD)/fmu-kit/sources/LICENSE \
                     $(BUILD)/man/.written io/api/vplant.h $(DEB_INPUTS)
	@debian/install-packages deb
	@[ "$$(dpkg-parsechangelog -S Version)" = $(VERSION) ] || { echo "debian/changelog lacks $(VERSION)"; exit 1; }
	@rm -rf $(@D) && mkdir -p $(DEB_WORK) && cp -r debian $(DEB_WORK)
	@cd $(DEB_WORK) && MAKEFLAGS= DEB_BUILD_OPTIONS=noautodbgsym DPKG_DEB_COMPRESSOR_LEVEL=1 \
	    PROJECT_MAKE="make -C '$(CURDIR)' -o programs BUILD='$(BUILD)'" \
	    dpkg-buildpackage --build=binary --no-sign --no-pre-clean --no-check-builddeps >../log 2>&1 || \
	    { tail -n 30 ../log; exit 1; }
	@rm -rf $(DEB_WORK) && touch $@ && ls $(@D)/*.deb

lint-deb: deb
	@debian/install-packages deb-check
	lintian --fail-on error,warning $(BUILD)/deb/*.changes
