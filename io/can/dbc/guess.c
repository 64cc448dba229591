#include "io/can/dbc/guess.h"

#include "plant/signal/unit.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>

/* Patterns see names as lower-case words between underscores: `WhlSpdFL` is `_whl_spd_fl_`. German too. */
#define FRONT "(front|frnt|frt|fr)_"
#define REAR "(rear|rr|re)_"
#define LEFT "(left|le|l)_"
#define RIGHT "(right|ri|r)_"
#define CORNER(short_forms, axle, side) "_(" short_forms ")_|_" axle side "|_" side axle
#define WHEEL_SPEED "(wheel|whl).*(speed|spd|vel)|(speed|spd).*(wheel|whl)|radgeschw|_v_rad_"
#define NO_MEASUREMENT \
    "_(fault|valid|invalid|status|stat|qf|qbit|dir|direction|pulse|ticks?|offset|offs|req|request|cmd|" \
    "target|desired|limit|max|min|raw|fraction|error|sign|trlr|trailer|getriebe)_"

static const struct pattern {
    const char *name;    /* in the signal's name */
    const char *context; /* in the message's and the signal's together */
    unsigned least_bits, most_bits;
    struct guess guess;
} patterns[] = {
    {"checksum|chksum|chksm|cksum|_crc|_chk_|_cs_$", "", 4, 16, {.role = SIGNAL_IS_CHECKSUM}},
    {"^(_counter_|_count_)$|alive|rolling|_(msg|message|frame)_(count|cnt)|_(counter|cntr?|ctr|bz|zaehler|"
     "sqc)_$",
     "",
     2,
     8,
     {.role = SIGNAL_IS_COUNTER}},
    {CORNER("fl|lf|vl", FRONT, LEFT),
     WHEEL_SPEED,
     10,
     32,
     {SIGNAL_IS_SENSOR, "sensor.fl.wheel_speed", "km/h"}},
    {CORNER("fr|rf|vr", FRONT, RIGHT),
     WHEEL_SPEED,
     10,
     32,
     {SIGNAL_IS_SENSOR, "sensor.fr.wheel_speed", "km/h"}},
    {CORNER("rl|lr|hl", REAR, LEFT),
     WHEEL_SPEED,
     10,
     32,
     {SIGNAL_IS_SENSOR, "sensor.rl.wheel_speed", "km/h"}},
    {CORNER("rr|hr", REAR, RIGHT), WHEEL_SPEED, 10, 32, {SIGNAL_IS_SENSOR, "sensor.rr.wheel_speed", "km/h"}},
    {"yaw_?(rate|rt|vel|w_)|_yaw_$|gierrate", "", 8, 32, {SIGNAL_IS_SENSOR, "sensor.yaw_rate", "deg/s"}},
    {"_lat(eral)?_(acc|a_)|acc[a-z]*_(y|lat)|querbeschl|_ay_",
     "",
     8,
     32,
     {SIGNAL_IS_SENSOR, "sensor.ay", "m/s^2"}},
    {"_long?(itudinal)?_(acc|a_)|acc[a-z]*_(x|lon)|laengsbeschl|_ax_",
     "",
     8,
     32,
     {SIGNAL_IS_SENSOR, "sensor.ax", "m/s^2"}},
    {"(steer|_str_|_sas_).*_(angle|ang)_$|lenkradwinkel",
     "",
     10,
     32,
     {SIGNAL_IS_SENSOR, "sensor.steering_angle", "deg"}},
};

struct matchers {
    regex_t names[COUNT_OF(patterns)], contexts[COUNT_OF(patterns)], no_measurement;
};

static void compile(regex_t *regex, const char *pattern)
{
    if (regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        abort();
}

static bool matches(const regex_t *regex, const char *text)
{
    return regexec(regex, text, 0, nullptr, 0) == 0;
}

static const char *words_of(struct arena *arena, const char *name)
{
    char *words = arena_alloc(arena, 2 * strlen(name) + 3, 1), *to = words;
    *to++ = '_';
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (isupper(*at) && to[-1] != '_' && (!isupper(at[-1]) || islower(at[1])))
            *to++ = '_';
        *to++ = (char)tolower(*at);
    }
    *to = '_';
    return words;
}

/* False if the DBC's unit rules the guess out. */
static bool settle_unit(const struct dbc_signal *signal, struct guess *guess)
{
    struct unit unit;
    struct problem ignored;
    if (!unit_parse(signal->unit, &unit, &ignored) || !signal->unit[strspn(signal->unit, " ")])
        return true;
    const bool fits = dimension_equal(unit.dimension, dimension_of(guess->missing_unit));
    guess->missing_unit = nullptr;
    return fits;
}

static struct guess guess_signal(const struct matchers *matchers, struct arena *arena,
                                 const char *message_words, const struct dbc_signal *signal)
{
    const char *words = words_of(arena, signal->name);
    for (size_t i = 0; i < COUNT_OF(patterns) && !signal->is_selector; i++) {
        struct guess guess = patterns[i].guess;
        if (signal->bits.length < patterns[i].least_bits || signal->bits.length > patterns[i].most_bits ||
            !matches(&matchers->names[i], words))
            continue;
        if (guess.role != SIGNAL_IS_SENSOR
                ? !signal->selector
                : matches(&matchers->contexts[i], arena_printf(arena, "%s%s", message_words, words)) &&
                      !matches(&matchers->no_measurement, words) && settle_unit(signal, &guess))
            return guess;
    }
    return (struct guess){};
}

static bool clashes(const struct dbc_message *message, const struct guess *guesses, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (guesses[i].role != SIGNAL_IS_UNKNOWN &&
            ((guesses[i].role == guesses[index].role && guesses[i].sensor == guesses[index].sensor) ||
             bit_fields_overlap(&message->signals[i].bits, &message->signals[index].bits)))
            return true;
    return false;
}

struct guess **dbc_guess(const struct dbc *dbc, struct arena *arena)
{
    struct matchers matchers;
    compile(&matchers.no_measurement, NO_MEASUREMENT);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        compile(&matchers.names[i], patterns[i].name);
        compile(&matchers.contexts[i], patterns[i].context);
    }
    struct guess **guesses = ARENA_NEW(arena, struct guess *, dbc->message_count);
    for (size_t m = 0; m < dbc->message_count; m++) {
        const struct dbc_message *message = &dbc->messages[m];
        const char *words = words_of(arena, message->name);
        guesses[m] = ARENA_NEW(arena, struct guess, message->signal_count);
        for (size_t i = 0; i < message->signal_count; i++) {
            guesses[m][i] = guess_signal(&matchers, arena, words, &message->signals[i]);
            if (guesses[m][i].role != SIGNAL_IS_UNKNOWN && clashes(message, guesses[m], i))
                guesses[m][i] = (struct guess){};
        }
    }
    regfree(&matchers.no_measurement);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        regfree(&matchers.names[i]);
        regfree(&matchers.contexts[i]);
    }
    return guesses;
}
