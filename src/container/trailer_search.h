// Finds where audio of unknown size ends: at the first tag, chunk or joined file in it.
//
// An hour of samples spells any four bytes about once. So a part is believed only if its beginning
// is much longer than that, or if its size leads to another part or to the end of the input.
#pragma once

#include "container/chunks.h"
#include "container/reader.h"

enum { SEARCH_TABLE_BYTES = 8192 };

struct trailer_search {
    struct source *source;
    const struct chunk_file *file; // NULL where the container has no chunks
    const struct signature *own;   // that the input begins with; or NULL
    uint64_t floor, next;          // where the search began, and how far it has come
    uint64_t found;                // where the trailer starts; UINT64_MAX until it is found
    uint64_t expected; // a known part that starts here needs no more proof; or UINT64_MAX
    // Every part that is sought begins with a known "word" of three bytes. This table marks the two
    // pairs of bytes in each word, to rule most places out quickly.
    uint8_t pairs[SEARCH_TABLE_BYTES];
};

void trailer_search_begin(struct trailer_search *search, struct input *input,
                          const struct chunk_file *file, uint64_t start);

// Searches on as far as `limit`, and returns true once the trailer is found. An APE tag with no
// header shows only at its end, so `found` may lie far before `limit`. A pipe must be held from
// `next` or earlier.
bool trailer_search_advance(struct trailer_search *search, uint64_t limit);

// Looks back from `end` for chunks that lead up to it, and whose names are letters, known or not.
// Returns the start of the first that leaves whole samples between `start` and itself, or else
// `end`. Nothing before `floor` is read.
uint64_t trailer_search_back(const struct chunk_file *file, uint64_t start, size_t sample_bytes,
                             uint64_t floor, uint64_t end);
