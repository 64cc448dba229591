# On x86 GCC interleaves independent curves only when told to, which is worth a tenth, and it would move each
# stage down to its use. Clang has no such options.
INTERLEAVE := $(if $(findstring clang,$(shell $(CC) --version)),,-fschedule-insns -fsched-pressure -fno-tree-sink)
$(BUILD)/obj/plant/tire/%.avx2.o: LANGUAGE += $(INTERLEAVE)
$(BUILD)/obj/plant/%_lanes.o: LANGUAGE += $(INTERLEAVE)

# GCC would pack the body's scalars into vectors, whose shuffles lengthen the chain that a step waits for.
$(BUILD)/obj/plant/step/%.avx2.o: LANGUAGE += -fno-tree-slp-vectorize
