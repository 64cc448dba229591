#include "io/text/litter.h"

#include "plant/base/problem.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum slot_state { SLOT_FREE, SLOT_BUSY, SLOT_WATCHED };

/* Static, since a signal handler can neither lock nor trust the heap. */
static struct slot {
    atomic_int state;
    char path[PATH_MAX];
} slots[16];

static bool claim(struct slot *slot, int state)
{
    return atomic_compare_exchange_strong(&slot->state, &state, SLOT_BUSY);
}

void litter_watch(const char *path)
{
    for (struct slot *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
        if (claim(slot, SLOT_FREE)) {
            snprintf(slot->path, sizeof slot->path, "%s", path);
            slot->state = SLOT_WATCHED;
            return;
        }
    }
}

void litter_forget(const char *path)
{
    for (struct slot *slot = slots; slot < slots + COUNT_OF(slots); slot++) {
        while (slot->state != SLOT_FREE) {
            if (claim(slot, SLOT_WATCHED)) {
                slot->state = strcmp(slot->path, path) == 0 ? SLOT_FREE : SLOT_WATCHED;
                break;
            }
        }
    }
}

static void delete_and_die(int number)
{
    for (struct slot *slot = slots; slot < slots + COUNT_OF(slots); slot++)
        if (claim(slot, SLOT_WATCHED))
            unlink(slot->path);
    raise(number);
}

void litter_delete_on_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = delete_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, nullptr);
    }
}
