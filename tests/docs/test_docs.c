#include "tests/support/support.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

START_TEST(the_parameter_reference_is_current)
{
    ck_assert_msg(strcmp(VPLANT("parameters").out, read_file("docs/parameters.md")) == 0,
                  "run `build/vplant parameters >docs/parameters.md`");
}
END_TEST

static void check_links(const char *page, const char *folder)
{
    for (const char *link = read_file(page); (link = strstr(link, "](")); link += 2) {
        const char *target = formatted("%s/%.*s", folder, (int)strcspn(link + 2, "#)"), link + 2);
        ck_assert_msg(strstr(target, "://") || access(target, F_OK) == 0, "%s links to %s", page, target);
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

SUITE(docs)
{
    tcase_add_test(tests, the_parameter_reference_is_current);
    tcase_add_test(tests, every_page_is_listed_and_every_link_leads_somewhere);
}
