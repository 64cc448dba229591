#include "tests/support/support.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

START_TEST(the_parameter_reference_is_current)
{
    ck_assert_msg(strcmp(VPLANT("parameters").out, read_file("docs/parameters.md")) == 0,
                  "run `build/vplant parameters >docs/parameters.md`");
}
END_TEST

/* An anchor is its heading in lower case, with hyphens for spaces and no other punctuation. */
static bool has_heading(const char *page, const char *anchor)
{
    for (const char *at = read_file(page); (at = strstr(at, "## "));) {
        const char *rest = anchor;
        for (at += 3; *at != '\n'; at++)
            if (*rest == (*at == ' ' ? '-' : tolower((unsigned char)*at)))
                rest++;
            else if (!ispunct((unsigned char)*at))
                break;
        if (*at == '\n' && *rest == ')')
            return true;
    }
    return false;
}

static void check_links(const char *page, const char *folder)
{
    for (const char *link = read_file(page); (link = strstr(link, "]("));) {
        link += 2;
        const int length = (int)strcspn(link, "#)");
        const char *target = length ? formatted("%s/%.*s", folder, length, link) : page;
        if (strstr(target, "://"))
            continue;
        ck_assert_msg(access(target, F_OK) == 0 &&
                          (link[length] != '#' || has_heading(target, link + length + 1)),
                      "%s links to %.*s", page, (int)strcspn(link, ")"), link);
    }
}

START_TEST(every_page_is_listed_and_every_link_leads_somewhere)
{
    glob_t pages;
    ck_assert_int_eq(glob("docs/*.md", 0, nullptr, &pages), 0);
    check_links("README.md", ".");
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        assert_contains(read_file("README.md"), pages.gl_pathv[i]);
        check_links(pages.gl_pathv[i], "docs");
    }
    globfree(&pages);
}
END_TEST

/* Saves a page's first example in that language. */
static const char *save_example(const char *page, const char *language, const char *name)
{
    const char *fence = formatted("```%s\n", language), *start = strstr(read_file(page), fence);
    ck_assert_ptr_nonnull(start);
    start += strlen(fence);
    return scratch_file(name, formatted("%.*s", (int)(strstr(start, "```") - start), start));
}

START_TEST(the_first_examples_run_and_pass)
{
    assert_status(VPLANT("check", save_example("docs/vehicles.md", "yaml", "car.yaml")), 0);
    assert_status(VPLANT("sim", save_example("docs/scenarios.md", "yaml", "run.yaml")), 0);
    save_example("docs/roads.md", "csv", "track.csv");
    assert_status(VPLANT("sim", save_example("docs/roads.md", "yaml", "road.yaml"), "--set", "duration=1s"),
                  0);
}
END_TEST

START_TEST(a_copy_of_each_shipped_car_works_alone)
{
    glob_t cars;
    ck_assert_int_eq(glob("configs/vehicles/*.yaml", 0, nullptr, &cars), 0);
    for (size_t i = 0; i < cars.gl_pathc; i++)
        assert_status(VPLANT("check", scratch_file("copy.yaml", read_file(cars.gl_pathv[i]))), 0);
    globfree(&cars);
}
END_TEST

SUITE(docs)
{
    tcase_add_test(tests, the_parameter_reference_is_current);
    tcase_add_test(tests, every_page_is_listed_and_every_link_leads_somewhere);
    tcase_add_test(tests, the_first_examples_run_and_pass);
    tcase_add_test(tests, a_copy_of_each_shipped_car_works_alone);
}
