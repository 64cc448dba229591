/* The name of the first check in each run of a procedure. A procedure's verdict spans its runs and comes
 * after their logs have closed, so a log with this check holds only a part of it. */
#pragma once

#define PROCEDURE_RUN_CHECK "the ECU is heard; only `vplant test` judges the procedure's limits"
