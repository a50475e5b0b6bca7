// Takes FLAC streams out of their Ogg pages. An Ogg file is a chain of links, each of which holds
// streams side by side. The demuxer gives one link's FLAC stream at a time, as native FLAC.
#pragma once

#include <ogg/ogg.h>

#include "os/source.h"

#define OGG_NOWHERE UINT64_MAX

// What is known of the link at hand. For a pipe it is complete only after ogg_demuxer_end_link.
struct ogg_link {
    enum { LINK_LACKS_FLAC, LINK_IS_OPEN, LINK_IS_CLOSED } state; // closed: by a page that says so
    uint32_t serial;
    uint64_t bytes; // of the native stream
    bool has_other_streams;
    const char *lossy_codec; // of one of those, or NULL

    // Offsets in the file, or OGG_NOWHERE.
    uint64_t gap;   // the first page that follows missing ones
    uint64_t stray; // the first page of a stream that has not begun
    uint64_t junk;  // the first byte that is in no sound page
    uint64_t junk_bytes, bytes_before_gap;
};

// Part of the native stream, as it lies in one page.
struct ogg_piece {
    uint64_t start, offset; // in the stream, and in the file
};

struct ogg_demuxer {
    struct source *source;
    const uint64_t *wanted_serial; // or NULL, for each link's first FLAC stream
    struct ogg_link link;
    bool has_page; // after the link has ended: another link follows

    ogg_sync_state sync;
    uint64_t fed, parsed; // offsets in the file
    ogg_page page;
    uint64_t page_offset;
    uint32_t next_page_number;
    bool is_past_first_pages, has_ended;

    struct view unread;       // of a pipe's latest piece
    struct ogg_piece *pieces; // all of a file's
    size_t piece_count;
};

// A read that fails is recorded in the source, which then seems to have ended.
void ogg_demuxer_init(struct ogg_demuxer *demuxer, struct source *source, uint64_t offset,
                      const uint64_t *wanted_serial);
void ogg_demuxer_free(struct ogg_demuxer *demuxer);

// Goes on to the next link, and returns the source of its FLAC stream, which is empty if there is
// none. That is a pipe if the demuxer's own source is one; otherwise the link has ended already.
struct source ogg_demuxer_begin_link(struct ogg_demuxer *demuxer);
// Reads past what is left of the link.
void ogg_demuxer_end_link(struct ogg_demuxer *demuxer);
