// Tags as an array that can be sorted and searched, which keeps a merge of many tags quick.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// "NAME=value", in bytes that are borrowed. No NUL follows.
struct tag {
    const char *text;
    uint32_t bytes;
    uint32_t name_bytes; // counts the '='; in a malformed tag with no '=', counts every byte
};

struct tag_parts {
    const char *name, *value;
    size_t name_bytes, value_bytes; // neither counts the '='
};

struct tag tag_of(const char *text, size_t bytes);
struct tag_parts tag_split(struct tag tag);
// Whatever the tag's case. `start` is in capitals.
bool tag_begins_with(struct tag tag, const char *start);

// All zero is empty. The owner frees `tags`.
struct tag_array {
    struct tag *tags;
    size_t count;
};

// Sorts the tags of one block by name, whatever its case. A name's values keep their order.
void tag_array_sort_by_name(struct tag_array array);
// Sorts them by name, and then by value.
void tag_array_sort_by_text(struct tag_array array);
// Keeps only the first of the tags of one block that have the same name and value.
void tag_array_drop_repeats(struct tag_array *array);

// Whether an array that is sorted by name or by text has a tag of the same name as `tag`.
bool tag_array_has_name(struct tag_array sorted, struct tag tag);
// Whether an array that is sorted by text has a tag that begins with `start`, and then has the byte
// `next`. In place of a byte, `next` may be one of these.
enum { THEN_NOTHING = -1, THEN_ANYTHING = -2 };
bool tag_array_has_start(struct tag_array sorted, struct tag start, int next);

// Whether both have the same bytes in each place.
bool tag_array_equal(struct tag_array a, struct tag_array b);
