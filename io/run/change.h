/* Live changes to a run. An ordinary thread prepares one from a request; the tick's thread applies it between
 * two ticks and logs its text, from which a replay prepares it again. Preparing reads no file.
 *
 *     {"command": "set", "name": "input.throttle", "value": "30 %"}    also vehicle.*, road.*; a number is SI
 *     {"command": "set", "values": {NAME: VALUE}}                      several, between the same two ticks
 *     {"command": "release", "name": "input.throttle"}                 without a name: every input
 *     {"command": "fault", "target": ..., "kind": ..., "amount": ..., "for": ..., "frames": ...}
 *     {"command": "play", "path": ..., "files": {PATH: TEXT}, "set": ["key=value"], "log": PATH}
 *     {"command": "reset"}
 */
#pragma once

#include "io/run/run.h"

/* Owns every change of one run, and frees each once the tick's thread is done with it. One ordinary thread
 * at a time; free it after run_finish. */
struct changes;
struct change;

struct changes *changes_new(struct run *run);
void changes_free(struct changes *changes);

/* nullptr with a problem. Apply the result before preparing another, and don't use it after that. `play` is
 * refused while run->case_running; that falls when the case ends, and run_case_summary has its verdict. */
struct change *change_prepare(struct changes *changes, const json_t *request, struct problem *problem);

/* The tick's thread. Never blocks, locks or allocates. False, with nothing changed, for too many overrides.
 * `reset` also resets the links, and revives a run that has ended. */
bool change_apply(struct run *run, struct change *change);

/* The parameters that have been set, as texts by name (borrowed), and the bench's car with them. */
json_t *changes_parameters(struct changes *changes);
const struct plant_model *changes_model(struct changes *changes);

/* For a replay: prepares and applies the text of a NOTE_CHANGE, before the tick that it is noted with. */
bool change_replay(struct changes *changes, const char *text, struct problem *problem);

/* For a replay that starts at a snapshot, in place of state_restore. `standing` is what run->standing_changes
 * held when it was taken. Refuses a snapshot that the tick could not safely run from. */
bool changes_resume(struct changes *changes, const char *const *standing, const void *snapshot,
                    struct problem *problem);

/* For a client: a `play` request that carries the file and those that it names. nullptr with a problem. */
json_t *change_request_play(struct load *load, const struct run_request *scenario);
