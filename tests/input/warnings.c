// The list of warnings: repeats, a full list, and the warning that gathers items.
#include "base/warnings.h"

#include <string.h>

#include "check.h"

static void fill(struct warnings *warnings, int count) {
    for (int i = 0; i < count; i++)
        warnings_add(warnings, "warning %d", i);
}

static void test_a_repeat_is_dropped(void) {
    struct warnings warnings = {0};
    fill(&warnings, 3);
    fill(&warnings, 3);
    CHECK(warnings.count == 3);
}

static void test_a_full_list_keeps_the_newest(void) {
    struct warnings warnings = {0};
    fill(&warnings, 100);
    CHECK(warnings.count == MAX_WARNINGS);
    CHECK(strcmp(warnings.texts[0], "warning 0") == 0);
    CHECK(strcmp(warnings.texts[MAX_WARNINGS - 1], "warning 99") == 0);
}

static void test_items_share_one_warning(void) {
    struct warnings warnings = {0};
    warnings_add_item(&warnings, "lost", "one");
    fill(&warnings, 1);
    warnings_add_item(&warnings, "lost", "two");
    warnings_add_item(&warnings, "lost", "one");
    CHECK(warnings.count == 2 && strcmp(warnings.texts[0], "lost: one, two") == 0);

    char item[16];
    for (int i = 100; i < 200; i++) {
        snprintf(item, sizeof item, "item %d", i);
        warnings_add_item(&warnings, "lost", item);
    }
    const char *more = strstr(warnings.texts[0], ", and more");
    CHECK(warnings.count == 2 && more && strcmp(more, ", and more") == 0);
}

static void test_an_item_never_joins_the_warning_that_replaced_its_own(void) {
    struct warnings warnings = {0};
    fill(&warnings, MAX_WARNINGS - 1);
    warnings_add_item(&warnings, "lost", "one");
    warnings_add(&warnings, "something else");
    warnings_add_item(&warnings, "lost", "two");
    CHECK(strcmp(warnings.texts[MAX_WARNINGS - 1], "lost: two") == 0);
}

int main(void) {
    test_a_repeat_is_dropped();
    test_a_full_list_keeps_the_newest();
    test_items_share_one_warning();
    test_an_item_never_joins_the_warning_that_replaced_its_own();
    return 0;
}
