#include "format/tag_array.h"

#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/portable.h"

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

struct tag tag_of(const char *text, size_t bytes) {
    const char *equals = memchr(text, '=', bytes);
    return (struct tag){text, (uint32_t)bytes,
                        (uint32_t)(equals ? (size_t)(equals - text) + 1 : bytes)};
}

bool tag_begins_with(struct tag tag, const char *start) {
    for (size_t i = 0; start[i]; i++)
        if (i == tag.bytes || ascii_upper(tag.text[i]) != start[i])
            return false;
    return true;
}

struct tag_parts tag_split(struct tag tag) {
    const bool has_equals = tag.name_bytes && tag.text[tag.name_bytes - 1] == '=';
    return (struct tag_parts){tag.text, tag.text + tag.name_bytes, tag.name_bytes - has_equals,
                              tag.bytes - tag.name_bytes};
}

static int compare_names(const void *left, const void *right) {
    const struct tag *a = left, *b = right;
    for (size_t i = 0; i < LESSER(a->name_bytes, b->name_bytes); i++)
        if (ascii_upper(a->text[i]) != ascii_upper(b->text[i]))
            return ascii_upper(a->text[i]) - ascii_upper(b->text[i]);
    return ORDER_OF(a->name_bytes, b->name_bytes);
}

// Tags of one block lie in its body in their original order.
static int compare_places(const void *left, const void *right) {
    const struct tag *a = left, *b = right;
    return ORDER_OF(a->text, b->text);
}

static int compare_names_then_places(const void *left, const void *right) {
    const int order = compare_names(left, right);
    return order ? order : compare_places(left, right);
}

struct start {
    struct tag tag;
    int next;
};

static int compare_start(const void *key, const void *element) {
    const struct start *start = key;
    const struct tag *a = &start->tag, *b = element;
    int order = compare_names(a, b);
    if (!order)
        order = memcmp(a->text + a->name_bytes, b->text + a->name_bytes,
                       LESSER(a->bytes, b->bytes) - a->name_bytes);
    if (order || b->bytes < a->bytes)
        return order ? order : 1;
    const int next = b->bytes > a->bytes ? (uint8_t)b->text[a->bytes] : THEN_NOTHING;
    return start->next == THEN_ANYTHING ? 0 : start->next - next;
}

static int compare_texts(const struct tag *a, const struct tag *b) {
    return compare_start(&(struct start){*a, THEN_NOTHING}, b);
}

static int compare_texts_then_places(const void *left, const void *right) {
    const int order = compare_texts(left, right);
    return order ? order : compare_places(left, right);
}

static void sort(struct tag_array array, int (*compare)(const void *, const void *)) {
    if (array.count)
        qsort(array.tags, array.count, sizeof *array.tags, compare);
}

static bool has(struct tag_array sorted, const void *key,
                int (*compare)(const void *, const void *)) {
    return sorted.count && bsearch(key, sorted.tags, sorted.count, sizeof *sorted.tags, compare);
}

void tag_array_sort_by_name(struct tag_array array) {
    sort(array, compare_names_then_places);
}

void tag_array_sort_by_text(struct tag_array array) {
    sort(array, compare_texts_then_places);
}

void tag_array_drop_repeats(struct tag_array *array) {
    tag_array_sort_by_text(*array);
    size_t kept = 0;
    for (size_t i = 0; i < array->count; i++)
        if (!kept || compare_texts(&array->tags[kept - 1], &array->tags[i]) != 0)
            array->tags[kept++] = array->tags[i];
    array->count = kept;
    sort(*array, compare_places);
}

bool tag_array_has_name(struct tag_array sorted, struct tag tag) {
    return has(sorted, &tag, compare_names);
}

bool tag_array_has_start(struct tag_array sorted, struct tag start, int next) {
    return has(sorted, &(struct start){start, next}, compare_start);
}

bool tag_array_equal(struct tag_array a, struct tag_array b) {
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++)
        equal = a.tags[i].bytes == b.tags[i].bytes &&
                memcmp(a.tags[i].text, b.tags[i].text, a.tags[i].bytes) == 0;
    return equal;
}
