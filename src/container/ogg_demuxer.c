#include "container/ogg_demuxer.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/portable.h"
#include "container/ogg_mapping.h"

enum { FEED_BYTES = 64 * 1024, PAGE_HEADER_BYTES = 27 };

// ---- Pages ----

// A pipe may be live, so nothing is awaited from it much past the page at hand.
static size_t bytes_to_feed(const struct ogg_demuxer *demuxer) {
    const ogg_sync_state *sync = &demuxer->sync;
    const int lacking = sync->headerbytes + sync->bodybytes - (int)(demuxer->fed - demuxer->parsed);
    return demuxer->source->seekable ? FEED_BYTES : (size_t)GREATER(lacking, PAGE_HEADER_BYTES);
}

static bool feed(struct ogg_demuxer *demuxer) {
    const struct view view = source_view(demuxer->source, demuxer->fed, bytes_to_feed(demuxer));
    if (!view.count)
        return false;
    char *room = ogg_sync_buffer(&demuxer->sync, (long)view.count);
    if (!room)
        return fail_out_of_memory(&demuxer->source->failure);
    memcpy(room, view.bytes, view.count);
    ogg_sync_wrote(&demuxer->sync, (long)view.count);
    demuxer->fed += view.count;
    return true;
}

static void skip_junk(struct ogg_demuxer *demuxer, uint64_t bytes) {
    if (bytes)
        demuxer->link.junk = LESSER(demuxer->link.junk, demuxer->parsed);
    demuxer->link.junk_bytes += bytes;
    demuxer->parsed += bytes;
}

// Sets `page` to the next whose CRC is right, unless it holds one that has not been taken.
static bool find_page(struct ogg_demuxer *demuxer) {
    while (!demuxer->has_page) {
        const long bytes = ogg_sync_pageseek(&demuxer->sync, &demuxer->page);
        if (bytes > 0) {
            demuxer->has_page = true;
            demuxer->page_offset = demuxer->parsed;
            demuxer->parsed += (uint64_t)bytes;
        } else if (bytes < 0) {
            skip_junk(demuxer, (uint64_t)-bytes);
        } else if (!feed(demuxer)) {
            skip_junk(demuxer, demuxer->fed - demuxer->parsed);
            ogg_sync_reset(&demuxer->sync);
            return false;
        }
    }
    return true;
}

// ---- Streams ----

static bool starts_with(struct view body, const char *mark) {
    return body.count >= strlen(mark) && memcmp(body.bytes, mark, strlen(mark)) == 0;
}

static const char *lossy_codec_of(struct view body) {
    return starts_with(body, "\1vorbis")   ? "Vorbis"
           : starts_with(body, "OpusHead") ? "Opus"
           : starts_with(body, "Speex")    ? "Speex"
                                           : NULL;
}

// Returns whether the page begins the FLAC stream that is wanted, and takes the prefix off `body`.
static bool begin_stream(struct ogg_demuxer *demuxer, uint32_t serial, struct view *body) {
    struct ogg_link *link = &demuxer->link;
    const bool has_prefix =
        starts_with(*body, OGG_FLAC_MARK) && body->count > OGG_FLAC_PREFIX_BYTES;
    const bool is_flac = has_prefix || starts_with(*body, "fLaC"); // as before flac 1.1.1
    if (!is_flac || link->state != LINK_LACKS_FLAC ||
        (demuxer->wanted_serial && serial != *demuxer->wanted_serial)) {
        link->has_other_streams = true;
        if (!link->lossy_codec)
            link->lossy_codec = lossy_codec_of(*body);
        return false;
    }
    link->state = LINK_IS_OPEN;
    link->serial = serial;
    demuxer->next_page_number = (uint32_t)ogg_page_pageno(&demuxer->page);
    if (has_prefix)
        *body =
            (struct view){body->bytes + OGG_FLAC_PREFIX_BYTES, body->count - OGG_FLAC_PREFIX_BYTES};
    return true;
}

static bool continues_stream(struct ogg_demuxer *demuxer, uint32_t serial) {
    struct ogg_link *link = &demuxer->link;
    const bool is_ours = link->state != LINK_LACKS_FLAC && serial == link->serial;
    demuxer->is_past_first_pages = true;
    if (is_ours ? link->state == LINK_IS_CLOSED : !link->has_other_streams)
        link->stray = LESSER(link->stray, demuxer->page_offset);
    return is_ours && link->state == LINK_IS_OPEN;
}

// Returns what the page adds to the native stream.
static struct view take_page(struct ogg_demuxer *demuxer) {
    const ogg_page *page = &demuxer->page;
    struct ogg_link *link = &demuxer->link;
    const uint32_t serial = (uint32_t)ogg_page_serialno(page);
    const uint32_t number = (uint32_t)ogg_page_pageno(page);
    struct view body = {page->body, (size_t)page->body_len};
    demuxer->has_page = false;
    if (ogg_page_bos(page) ? !begin_stream(demuxer, serial, &body)
                           : !continues_stream(demuxer, serial))
        return (struct view){0};
    if (number != demuxer->next_page_number && link->gap == OGG_NOWHERE) {
        link->gap = demuxer->page_offset;
        link->bytes_before_gap = link->bytes;
    }
    demuxer->next_page_number = number + 1;
    if (ogg_page_eos(page)) {
        link->state = LINK_IS_CLOSED;
        demuxer->is_past_first_pages = true;
    }
    link->bytes += body.count;
    return body;
}

// Empty at the link's end. The bytes last until the next call.
static struct view next_piece(struct ogg_demuxer *demuxer) {
    struct view piece = {0};
    while (!piece.count && !demuxer->has_ended) {
        demuxer->has_ended =
            !find_page(demuxer) || (ogg_page_bos(&demuxer->page) && demuxer->is_past_first_pages);
        if (!demuxer->has_ended)
            piece = take_page(demuxer);
    }
    return piece;
}

// ---- A link of a pipe ----

static bool read_in_order(void *user, uint64_t offset, void *bytes, size_t count, size_t *got,
                          struct failure *failure) {
    (void)offset;
    struct ogg_demuxer *demuxer = user;
    struct view *unread = &demuxer->unread;
    if (!unread->count)
        *unread = next_piece(demuxer);
    *got = LESSER(count, unread->count);
    if (*got) {
        memcpy(bytes, unread->bytes, *got);
        *unread = (struct view){unread->bytes + *got, unread->count - *got};
    }
    if (demuxer->source->failure.status)
        *failure = demuxer->source->failure;
    return !demuxer->source->failure.status;
}

// ---- A link of a file ----

static bool add_piece(struct ogg_demuxer *demuxer, struct ogg_piece piece) {
    if (!ARRAY_MAKE_ROOM(demuxer->pieces, demuxer->piece_count, &demuxer->source->failure))
        return false;
    demuxer->pieces[demuxer->piece_count++] = piece;
    return true;
}

// The piece that holds this byte of the stream.
static size_t find_piece(const struct ogg_demuxer *demuxer, uint64_t offset) {
    size_t low = 0;
    for (size_t high = demuxer->piece_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (demuxer->pieces[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// It changes nothing, so that any thread may call it.
static bool read_anywhere(void *user, uint64_t offset, void *bytes, size_t count, size_t *got,
                          struct failure *failure) {
    const struct ogg_demuxer *demuxer = user;
    *got = 0;
    if (offset >= demuxer->link.bytes)
        return true;
    const size_t index = find_piece(demuxer, offset);
    const struct ogg_piece *piece = &demuxer->pieces[index];
    const uint64_t end = index + 1 < demuxer->piece_count ? piece[1].start : demuxer->link.bytes;
    *got = (size_t)LESSER(count, end - offset);
    return source_read(demuxer->source, piece->offset + (offset - piece->start), bytes, *got,
                       failure);
}

static uint64_t index_link(struct ogg_demuxer *demuxer) {
    uint64_t start = 0;
    demuxer->piece_count = 0;
    for (struct view piece; (piece = next_piece(demuxer)).count; start += piece.count)
        if (!add_piece(demuxer, (struct ogg_piece){start, demuxer->parsed - piece.count}))
            break;
    return start;
}

// ---- The calls ----

void ogg_demuxer_init(struct ogg_demuxer *demuxer, struct source *source, uint64_t offset,
                      const uint64_t *wanted_serial) {
    *demuxer = (struct ogg_demuxer){
        .source = source, .wanted_serial = wanted_serial, .fed = offset, .parsed = offset};
    ogg_sync_init(&demuxer->sync);
}

void ogg_demuxer_free(struct ogg_demuxer *demuxer) {
    ogg_sync_clear(&demuxer->sync);
    free(demuxer->pieces);
}

struct source ogg_demuxer_begin_link(struct ogg_demuxer *demuxer) {
    demuxer->link = (struct ogg_link){.gap = OGG_NOWHERE,
                                      .stray = OGG_NOWHERE,
                                      .junk = OGG_NOWHERE,
                                      .bytes_before_gap = OGG_NOWHERE};
    demuxer->is_past_first_pages = demuxer->has_ended = false;
    struct source stream;
    if (demuxer->source->seekable) {
        stream = source_of_callback(read_anywhere, demuxer, index_link(demuxer));
    } else {
        stream = source_of_callback(read_in_order, demuxer, SOURCE_UNKNOWN_SIZE);
        demuxer->unread = next_piece(demuxer);
    }
    stream.cancelled = demuxer->source->cancelled;
    return stream;
}

void ogg_demuxer_end_link(struct ogg_demuxer *demuxer) {
    while (next_piece(demuxer).count)
        continue;
}
