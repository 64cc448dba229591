#include "io/config/tire/tir.h"

#include "io/config/tire/tir_text.h"
#include "plant/signal/unit.h"

#include <string.h>

struct reader {
    struct load *load;
    struct tir_text text;
    double metres, newtons, seconds, pascals; /* in one of the file's units */
};

constexpr double NEWTONS_PER_LBF = 4.4482216152605;

/* The names are those of Adams; each list has spaces around every name. */
static const struct {
    const char *quantity, *names;
    double to_si;
} units[] = {
    {"LENGTH", " M METER METERS METRE METRES ", 1},
    {"LENGTH", " MM MILLIMETER MILLIMETERS MILLIMETRE MILLIMETRES ", 1e-3},
    {"LENGTH", " CM CENTIMETER CENTIMETERS CENTIMETRE CENTIMETRES ", 1e-2},
    {"LENGTH", " KM KILOMETER KILOMETERS KILOMETRE KILOMETRES ", 1e3},
    {"LENGTH", " IN INCH INCHES ", 0.0254},
    {"LENGTH", " FT FOOT FEET ", 0.3048},
    {"LENGTH", " MILE MILES ", 1609.344},
    {"FORCE", " N NEWTON NEWTONS ", 1},
    {"FORCE", " KN KNEWTON KILONEWTON KILONEWTONS KILO_NEWTON ", 1e3},
    {"FORCE", " DAN DECANEWTON ", 10},
    {"FORCE", " MILLINEWTON ", 1e-3},
    {"FORCE", " DYNE ", 1e-5},
    {"FORCE", " KGF KG_FORCE KILOGRAM_FORCE ", GRAVITY_MPS2},
    {"FORCE", " LBF LB POUND POUNDS POUND_FORCE ", NEWTONS_PER_LBF},
    {"FORCE", " KPOUND_FORCE KIP ", 1e3 * NEWTONS_PER_LBF},
    {"FORCE", " OUNCE_FORCE ", NEWTONS_PER_LBF / 16},
    {"TIME", " S SEC SECOND SECONDS ", 1},
    {"TIME", " MS MILLISECOND MILLISECONDS ", 1e-3},
    {"TIME", " MIN MINUTE MINUTES ", 60},
    {"TIME", " H HOUR HOURS ", 3600},
    {"PRESSURE", " PA PASCAL PASCALS ", 1},
    {"PRESSURE", " KPA KPASCAL KILOPASCAL ", 1e3},
    {"PRESSURE", " MPA MEGAPASCAL ", 1e6},
    {"PRESSURE", " BAR ", 1e5},
    {"PRESSURE", " PSI ", NEWTONS_PER_LBF / (0.0254 * 0.0254)},
    {"PRESSURE", " KSI ", 1e3 * NEWTONS_PER_LBF / (0.0254 * 0.0254)},
};

static const struct {
    const char *written, *meant;
} synonyms[] = {{"IP", "INFLPRES"}, {"IP_NOM", "NOMPRES"}, {"NORMPRES", "NOMPRES"},
                {"QRE0", "Q_RE0"},  {"QFZ2", "Q_FZ2"},     {"QPFZ1", "PFZ1"}};

/* Coefficients that only one version has, and those that TYRESIDE = 'SYMMETRIC' drops. */
static const char only_version_5[] = " PHY3 LGAX LGAY LGAZ ", only_version_6[] = " PKY6 PKY7 QSY7 ";
static const char asymmetric[] =
    " RHX1 QSX1 PEY3 PHY1 PHY2 PVY1 PVY2 RBY3 RVY1 RVY2 QBZ4 QDZ3 QDZ6 QDZ7 QEZ4 QHZ1 QHZ2 SSZ1 ";

static bool listed(struct reader *reader, const char *list, const char *name)
{
    return !strchr(name, ' ') && strstr(list, arena_printf(&reader->load->arena, " %s ", name));
}

static bool fail(struct reader *reader, const struct tir_entry *entry, const char *expected)
{
    return problem_set(&reader->load->problem, "%s:%zu: %s is \"%.60s\"; expected %s", reader->text.path,
                       entry->line, entry->key, entry->value, expected);
}

static const char *meaning_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(key, synonyms[i].written) == 0)
            return synonyms[i].meant;
    return key;
}

/* Each coefficient is sought among all entries, so the first letter saves most calls. */
static bool has_key(const struct tir_entry *entry, const char *key)
{
    return *entry->meaning == *key && strcmp(entry->meaning, key) == 0;
}

/* Hand-edited files move keys about, so only [UNITS] has a namespace of its own. A key without a value is
 * absent. Fails if the key comes twice with different values. */
static bool find(struct reader *reader, bool in_units, const char *key, const struct tir_entry **found)
{
    *found = nullptr;
    for (size_t i = 0; i < reader->text.count; i++) {
        struct tir_entry *entry = &reader->text.entries[i];
        if (!*entry->value || !has_key(entry, key) || (strcmp(entry->section, "UNITS") == 0) != in_units)
            continue;
        if (*found && strcmp(entry->value, (*found)->value) != 0 &&
            tir_number(entry->value) != tir_number((*found)->value))
            return problem_set(
                &reader->load->problem, "%s:%zu: %s is %.40s here but %.40s on line %zu; remove one",
                reader->text.path, entry->line, key, entry->value, (*found)->value, (*found)->line);
        entry->used = true;
        *found = entry;
    }
    return true;
}

static bool read_unit(struct reader *reader, const char *quantity, const char *examples, double *to_si)
{
    const struct tir_entry *entry;
    if (!find(reader, true, quantity, &entry))
        return false;
    for (size_t i = 0; entry && i < COUNT_OF(units); i++) {
        if (strcmp(units[i].quantity, quantity) == 0 && listed(reader, units[i].names, entry->value)) {
            *to_si = units[i].to_si;
            return true;
        }
    }
    return !entry || fail(reader, entry, examples);
}

static bool read_units(struct reader *reader)
{
    reader->metres = reader->newtons = reader->seconds = 1;
    if (!read_unit(reader, "LENGTH", "a unit such as 'meter', 'mm' or 'inch'", &reader->metres) ||
        !read_unit(reader, "FORCE", "a unit such as 'newton', 'kN' or 'pound_force'", &reader->newtons) ||
        !read_unit(reader, "TIME", "a unit such as 'second' or 'millisecond'", &reader->seconds))
        return false;
    reader->pascals = reader->newtons / (reader->metres * reader->metres);
    return read_unit(reader, "PRESSURE", "a unit such as 'pascal', 'bar' or 'psi'", &reader->pascals);
}

static double to_si(const struct reader *reader, const char *unit)
{
    const struct {
        const char *unit;
        double factor;
    } factors[] = {{"m", reader->metres},
                   {"N", reader->newtons},
                   {"Pa", reader->pascals},
                   {"m/s", reader->metres / reader->seconds},
                   {"N/m", reader->newtons / reader->metres}};
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (strcmp(unit, factors[i].unit) == 0)
            return factors[i].factor;
    return 1;
}

static bool read_version(struct reader *reader, struct magic_formula_params *formula)
{
    const struct tir_entry *fit, *format, *camber_stiffness;
    if (!find(reader, false, "FITTYP", &fit) || !find(reader, false, "PROPERTY_FILE_FORMAT", &format))
        return false;
    if (format &&
        listed(reader, " PAC89 PAC94 PAC_MC PAC_TIME PAC-TIME FIALA UATIRE FTIRE MF_MC ", format->value))
        return fail(reader, format, "PAC2002 or MF-Tyre 5.2, 6.1 or 6.2; export the tire as one of them");
    if (fit) {
        const double type = tir_number(fit->value);
        formula->FITTYP = type;
        return type == 5 || type == 6 || type == 21 || type == 52 || type == 61 || type == 62 ||
               fail(reader, fit,
                    "5, 6, 21 or 52 (MF 5.2 and PAC2002), 61 or 62; export the tire as one of them");
    }
    if (format && listed(reader, " PAC2002 MF_05 ", format->value))
        return true;
    return find(reader, false, "PKY6", &camber_stiffness) &&
           (!camber_stiffness || problem_set(&reader->load->problem,
                                             "%s:%zu: PKY6 belongs to MF 6, but the file names no version; "
                                             "add FITTYP = 61 or 62 under [MODEL], or 6 for MF 5.2",
                                             reader->text.path, camber_stiffness->line));
}

static bool read_switches(struct reader *reader, struct tire_params *tire, bool *symmetric)
{
    const struct tir_entry *side, *mode, *ellipse;
    if (!find(reader, false, "TYRESIDE", &side) || !find(reader, false, "USE_MODE", &mode) ||
        !find(reader, false, "FE_METHOD", &ellipse))
        return false;
    if (side && !listed(reader, " LEFT RIGHT UNKNOWN SYMMETRIC ", side->value))
        return fail(reader, side, "'LEFT', 'RIGHT', 'SYMMETRIC' or 'UNKNOWN'");
    if (mode && isnan(tir_number(mode->value)))
        return fail(reader, mode, "a number");
    if (ellipse && !listed(reader, " YES NO ", ellipse->value))
        return fail(reader, ellipse, "'YES' or 'NO'");
    const bool right = side && strcmp(side->value, "RIGHT") == 0,
               mirrored = mode && tir_number(mode->value) < 0;
    tire->side = right != mirrored ? TIRE_RIGHT : TIRE_LEFT;
    tire->formula.FE_METHOD = ellipse && strcmp(ellipse->value, "YES") == 0;
    *symmetric = side && strcmp(side->value, "SYMMETRIC") == 0;
    return true;
}

static bool read_number(struct reader *reader, const struct param *row, const struct tir_entry *entry,
                        double *value)
{
    *value = tir_number(entry->value) * to_si(reader, row->unit);
    if (isnan(*value))
        return fail(reader, entry, "a number, with a decimal point");
    if (*value == 0 && row->min > 0 && !isnan(row->fallback)) /* LONGVL = 0 stands for "not known" */
        *value = row->fallback;
    return (*value >= row->min && *value <= row->max) ||
           fail(reader, entry,
                arena_printf(&reader->load->arena, "%g to %g %s; check it and [UNITS]", row->min, row->max,
                             row->unit));
}

static bool read_coefficients(struct reader *reader, bool symmetric, struct magic_formula_params *formula)
{
    const struct param_table *table = &magic_formula_params_table;
    const char *other_version = magic_formula_is_version_6(formula) ? only_version_5 : only_version_6,
               *missing = "";
    for (const struct param *row = table->rows; row < table->rows + table->count; row++) {
        const struct tir_entry *entry;
        if (row->kind != PARAM_NUMBER || listed(reader, other_version, row->key) ||
            (symmetric && listed(reader, asymmetric, row->key)))
            continue;
        if (!find(reader, false, row->key, &entry) ||
            (entry && !read_number(reader, row, entry, (double *)((char *)formula + row->offset))))
            return false;
        if (!entry && isnan(row->fallback))
            missing = arena_printf(&reader->load->arena, "%s%s%s", missing, *missing ? ", " : "", row->key);
    }
    return !*missing ||
           problem_set(
               &reader->load->problem,
               "%s:1: the file lacks %s, and they cannot be guessed; ask for a PAC2002 or MF-Tyre property "
               "file with its force coefficients, or fit measurements with `vplant tire fit`",
               reader->text.path, missing);
}

bool tir_load(struct load *load, const char *path, struct tire_params *tire, struct tir_ignored *ignored)
{
    struct reader reader = {.load = load};
    bool symmetric = false;
    tire_params_start(tire, TIRE_MAGIC_FORMULA);
    if (!tir_text_load(load, path, &reader.text))
        return false;
    for (size_t i = 0; i < reader.text.count; i++)
        reader.text.entries[i].meaning = meaning_of(reader.text.entries[i].key);
    if (!read_units(&reader) || !read_version(&reader, &tire->formula) ||
        !read_switches(&reader, tire, &symmetric) || !read_coefficients(&reader, symmetric, &tire->formula))
        return false;
    for (size_t i = 0; i < reader.text.count; i++) {
        const struct tir_entry *entry = &reader.text.entries[i];
        if (!entry->used && strcmp(entry->section, "UNITS") != 0 && strcmp(entry->section, "MDI_HEADER") != 0)
            *ARENA_APPEND(&load->arena, ignored->items, ignored->count) =
                (struct tir_unused){entry->section, *entry->key ? entry->key : nullptr};
    }
    return true;
}
