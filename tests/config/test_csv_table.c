#include "io/text/csv_table.h"
#include "io/text/output.h"
#include "tests/support/support.h"

static struct load load;

static const double *loads_of(const char *text, struct csv_table *table)
{
    return csv_table_load(&load, scratch_file("rig.csv", text), table)
               ? csv_table_si(&load, table, "fz", "N", nullptr)
               : nullptr;
}

static const char *const same_data[] = {
    "slip,fz [N]\n0.1,1500\n0.2,2500.5\n",
    "\xEF\xBB\xBFSlip;Fz (kN)\r\n0,1;1,5\r\n\r\n;\r\n0,2;2,5005",
    "Rig 4, run 12\nLoad sweep\n\nslip,FZ\n-,kN\n0.1,1.5\n0.2,2.5005\n",
    "slip\tfz\r[%]\t[N]\r10\t1500\r20\t2500,5\r",
    "slip;Fz [N]\n0,1;1\u202F500\n0,2;\u00A02\u00A0500,5\n",
    "sep=;\nslip;fz [N];note\n0,1;1.500;dry\n0,2;2.500,5;\n",
    ",slip,fz [N],\n0, 0.1 ,\"1,500\",\n1,0.2,\"2,500.5\",\n",
};

START_TEST(reads_files_as_they_are_saved)
{
    struct csv_table table;
    const double *loads_n = loads_of(same_data[_i], &table);
    ck_assert_msg(loads_n, "%s", load.problem.text);
    ck_assert_uint_eq(table.row_count, 2);
    assert_near(loads_n[0], 1500, 1e-9);
    assert_near(loads_n[1], 2500.5, 1e-9);
    assert_near(csv_table_si(&load, &table, "slip", "", nullptr)[1], 0.2, 1e-12);
}
END_TEST

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"slip;fz [N]\n1;1,500\n2;2,500\n", "rig.csv:2: \"1,500\" is ambiguous"},
    {"slip\tfz [N]\n1\t1.500\n2\t2.500\n", "rig.csv:2: \"1.500\" is ambiguous"},
    {"slip,fz [kN]\n1,1e308\n", "rig.csv:2: column \"fz\": 1e+308 is too large"},
    {"slip;fz [N]\n0,1;1\n0.2;2\n", "decimal comma"},
    {"slip,fz [N]\n0,1,1500\n", "rig.csv:2: 3 values under 2 headings"},
    {"slip,fz\n0.1,1500\n", "has no unit"},
    {"slip,fz [m]\n0.1,1500\n", "expected N"},
    {"slip,fz [N]\n0.1,1500\n\n0.2,n/a\n", "rig.csv:4: column \"fz\": expected a number, not \"n/a\""},
    {"fz [N],Fz [kN]\n1,2\n", "two columns"},
    {"slip,load\n1,2\n", "there are \"slip\", \"load\""},
    {"fz [N],slip\n1,2\n# note\n#N/A,3\n", "rig.csv:4:"},
    {"1,2\n3,4\n", "column names"},
    {"", "column names"},
};

START_TEST(names_the_mistake)
{
    struct csv_table table;
    ck_assert_ptr_null(loads_of(mistakes[_i].text, &table));
    assert_contains(load.problem.text, mistakes[_i].message);
}
END_TEST

START_TEST(an_output_spares_inputs_and_older_files)
{
    struct csv_table table;
    struct output output;
    loads_of(same_data[0], &table);
    ck_assert(!output_open(&load, scratch_path("./rig.csv"), nullptr, &output));

    const char *path = scratch_file("out.csv", "old");
    ck_assert(output_open(&load, path, nullptr, &output) && fputs("half", output.file) >= 0);
    output_abandon(&output);
    ck_assert_str_eq(read_file(path), "old");
    ck_assert(output_open(&load, path, nullptr, &output) && fputs("new", output.file) >= 0 &&
              output_commit(&output, &load.problem));
    ck_assert_str_eq(read_file(path), "new");
}
END_TEST

START_TEST(a_unit_may_follow_a_name_as_a_word)
{
    const char *tire = "vplant:tires/dugoff.yaml";
    ck_assert_str_eq(
        VPLANT("tire", "eval", tire, scratch_file("words.csv", "Fz kN,Kappa Pct,Alpha Deg\n4,5,2\n")).out,
        VPLANT("tire", "eval", tire, scratch_file("plain.csv", "fz_n,kappa,alpha [deg]\n4000,0.05,2\n")).out);
}
END_TEST

SUITE(csv_table)
{
    tcase_add_test(tests, a_unit_may_follow_a_name_as_a_word);
    tcase_add_loop_test(tests, reads_files_as_they_are_saved, 0, COUNT_OF(same_data));
    tcase_add_loop_test(tests, names_the_mistake, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, an_output_spares_inputs_and_older_files);
}
