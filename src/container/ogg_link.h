// One link of an Ogg input: opens its FLAC stream as an input of its own, judges its pages, and
// passes what it finds on to the Ogg input.
#pragma once

#include "container/ogg_demuxer.h"
#include "container/reader.h"

struct link_reader {
    struct input *whole; // the Ogg input
    struct ogg_demuxer demuxer;
    struct input *flac;   // NULL if the link could not be opened
    size_t number;        // from 1
    uint64_t start;       // its first sample, in the whole
    size_t losses_passed; // of `flac`'s
};

// The links start at `offset`.
void link_reader_init(struct link_reader *link, struct input *whole, uint64_t offset);
void link_reader_free(struct link_reader *link);

// Opens the next link. `*health` is set if it fails for a fault of the input.
bool link_open_next(struct link_reader *link, flacuda_health *health, struct failure *failure);

// Call after each use of `flac`, with its result, which this returns. A failure gets the link's
// number, if that is not 1.
bool link_pass_on(struct link_reader *link, bool ok, struct failure *failure);

// Reads to the link's end, and fails for pages that are missing, or that belong to no stream.
bool link_check_pages(struct link_reader *link, struct failure *failure);

// Whether the frames have been read to their end.
bool link_is_through(const struct link_reader *link);
// The samples that the link has given, once a read has come up short.
uint64_t link_length(const struct link_reader *link);
