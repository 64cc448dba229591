# A sweep resumes only under the code that began it. This is what its results depend on besides the model's id.
SWEEP_CODE := $(sort $(shell find ecu analysis/closed_loop analysis/sweep io/offline io/scenario io/text -name '*.[ch]') \
                     analysis/suite/result.c)
$(BUILD)/obj/analysis/sweep/plan.o: $(SWEEP_CODE)
$(BUILD)/obj/analysis/sweep/plan.o $(BUILD)/lint/analysis/sweep/plan.c.ok: \
    LANGUAGE += -DVPLANT_SWEEP_CODE_ID='"$(shell cat $(SWEEP_CODE) | sha256sum | cut -c -16)"'
