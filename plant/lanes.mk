# Independent curves are written in turns, so that the CPU overlaps them, which is worth a fifth. Both compilers
# would move each stage down to its use, and on x86 GCC interleaves within a stage only when told to.
if_accepted = $(shell $(CC) -Werror $(1) -S -x c /dev/null -o /dev/null 2>/dev/null && echo $(1))
INTERLEAVE := $(or $(call if_accepted,-fschedule-insns -fsched-pressure -fno-tree-sink), \
                   $(call if_accepted,-mllvm -instcombine-code-sinking=0 -mllvm -disable-machine-sink))
$(BUILD)/obj/plant/tire/%.avx2.o: LANGUAGE += $(INTERLEAVE)
$(BUILD)/obj/plant/%_lanes.o: LANGUAGE += $(INTERLEAVE)

# GCC would pack the body's scalars into vectors, whose shuffles lengthen the chain that a step waits for.
$(BUILD)/obj/plant/step/%.avx2.o: LANGUAGE += -fno-tree-slp-vectorize
