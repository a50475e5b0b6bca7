// Finds where audio of unknown size ends: at the first tag, chunk or joined file in it.
//
// An hour of samples spells any four bytes about once. So a part is believed only if its beginning
// is much longer than that, or if its size leads to another part or to the end of the input.
#pragma once

#include "container/reader.h"

enum { SEARCH_TABLE_BYTES = 8192 };

struct trailer_search {
    struct source *source;
    const struct chunk_file *file; // NULL where the container has no chunks
    const struct signature *own;
    uint64_t floor, next; // where the search began, and how far it has come
    uint64_t found;       // UINT64_MAX until then
    // The pairs of bytes that are the first two, or the next two, of something sought.
    uint8_t pairs[SEARCH_TABLE_BYTES];
};

void trailer_search_begin(struct trailer_search *search, struct input *input,
                          const struct chunk_file *file, uint64_t start);

// Goes on as far as `limit`; true once the trailer is found. An APE tag with no header shows only
// at its end, so `found` may lie anywhere before. A pipe must be held from `next` or earlier.
bool trailer_search_run(struct trailer_search *search, uint64_t limit);

// Looks back from `end` for a chunk that ends there, and whose name is letters, known or not.
// Returns its start, or `end`. The audio that `start` and `sample_bytes` describe must fit before
// it, and nothing before `floor` is read.
uint64_t trailer_search_back(const struct chunk_file *file, uint64_t start, size_t sample_bytes,
                             uint64_t floor, uint64_t end);
