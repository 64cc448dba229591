/* A CSV file: as a table, as a tire's grid, and as a road's profile. */
#include "io/config/plant.h"
#include "io/config/tire.h"
#include "io/text/csv_table.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

FUZZ_TARGET(csv)
{
    static const char road[] = "profile: fuzzed.csv";
    load_provide(load, "fuzzed.csv", bytes, size);
    struct csv_table table;
    if (!csv_table_load(load, "fuzzed.csv", &table))
        return false;
    for (size_t i = 0; i < table.column_count && i < 4; i++) {
        const double *si = csv_table_si(load, &table, table.columns[i].name, i % 2 ? "N" : "m", nullptr);
        for (size_t row = 0; si && row < table.row_count; row++)
            FUZZ_REQUIRE(isfinite(si[row]));
    }
    tire_load(load, "fuzzed.csv", ARENA_NEW(&load->arena, struct tire_params, 1));
    road_read(load, node_parse(load, "road.yaml", road, strlen(road)),
              ARENA_NEW(&load->arena, struct road_params, 1));
    return true;
}
