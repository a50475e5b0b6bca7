#include "format/tag_array.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

struct tag tag_of(const char *text, size_t bytes) {
    const char *equals = memchr(text, '=', bytes);
    return (struct tag){text, (uint32_t)bytes,
                        (uint32_t)(equals ? (size_t)(equals - text) + 1 : bytes)};
}

// toupper follows the locale, and in Turkish does not take "title" to "TITLE".
static int capital(char letter) {
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

static int compare_names(const void *left, const void *right) {
    const struct tag *a = left, *b = right;
    for (size_t i = 0; i < LESSER(a->name_bytes, b->name_bytes); i++)
        if (capital(a->text[i]) != capital(b->text[i]))
            return capital(a->text[i]) - capital(b->text[i]);
    return ORDER_OF(a->name_bytes, b->name_bytes);
}

static int compare_places(const void *left, const void *right) {
    const struct tag *a = left, *b = right;
    return ORDER_OF(a->text, b->text);
}

static int compare_names_then_places(const void *left, const void *right) {
    const int order = compare_names(left, right);
    return order ? order : compare_places(left, right);
}

static void sort(struct tag_array array, int (*compare)(const void *, const void *)) {
    if (array.count)
        qsort(array.tags, array.count, sizeof *array.tags, compare);
}

static bool has(struct tag_array sorted, struct tag tag,
                int (*compare)(const void *, const void *)) {
    return sorted.count && bsearch(&tag, sorted.tags, sorted.count, sizeof tag, compare);
}

void tag_array_sort_by_name(struct tag_array array) {
    sort(array, compare_names_then_places);
}

bool tag_array_has_name(struct tag_array sorted, struct tag tag) {
    return has(sorted, tag, compare_names);
}

bool tag_array_equal(struct tag_array a, struct tag_array b) {
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++)
        equal = a.tags[i].bytes == b.tags[i].bytes &&
                memcmp(a.tags[i].text, b.tags[i].text, a.tags[i].bytes) == 0;
    return equal;
}
