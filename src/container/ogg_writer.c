#include "container/ogg_writer.h"

#include <ogg/ogg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/bytes.h"
#include "container/ogg_mapping.h"

struct byte_list {
    uint8_t *bytes;
    size_t count, capacity;
};

struct ogg_framing {
    struct framing framing;
    uint64_t serial;
    ogg_stream_state stream;
    size_t header_bytes; // 0 until the first frame has come
    long header_page_count;
    size_t first_tags_bytes; // as they were then, with the block's header
    struct byte_list pages;  // still to be written
    // Each frame waits for the next, since the last must be marked as such.
    struct byte_list held_frame;
    uint64_t samples; // up to the end of that frame
};

static bool append(struct byte_list *list, const void *bytes, size_t count,
                   struct failure *failure) {
    if (!count)
        return true;
    if (count > list->capacity - list->count) {
        const size_t capacity = 2 * list->count + count;
        uint8_t *grown = realloc(list->bytes, capacity);
        if (!grown)
            return fail_out_of_memory(failure);
        list->bytes = grown;
        list->capacity = capacity;
    }
    memcpy(list->bytes + list->count, bytes, count);
    list->count += count;
    return true;
}

enum packet_end { PAGE_GOES_ON, PAGE_ENDS, STREAM_ENDS };

// Adds to `pages` those that the packet completes.
static bool add_packet(ogg_stream_state *stream, struct view bytes, uint64_t samples,
                       enum packet_end end, struct byte_list *pages, struct failure *failure) {
    ogg_iovec_t packet = {(void *)bytes.bytes, bytes.count};
    if (ogg_stream_iovecin(stream, &packet, 1, end == STREAM_ENDS, (ogg_int64_t)samples) != 0)
        return fail_out_of_memory(failure);
    ogg_page page;
    while ((end == PAGE_GOES_ON ? ogg_stream_pageout : ogg_stream_flush)(stream, &page))
        if (!append(pages, page.header, (size_t)page.header_len, failure) ||
            !append(pages, page.body, (size_t)page.body_len, failure))
            return false;
    return true;
}

// ---- The header ----

static bool add_first_packet(ogg_stream_state *stream, const struct stream_header *header,
                             struct view native, struct byte_list *pages, struct failure *failure) {
    uint8_t packet[OGG_FLAC_PREFIX_BYTES + STREAM_HEADER_MIN_BYTES] = OGG_FLAC_MARK;
    store_be(packet + OGG_FLAC_PREFIX_BYTES - 2,
             header->blocks->count + (header->padding_bytes > 0), 2);
    memcpy(packet + OGG_FLAC_PREFIX_BYTES, native.bytes, STREAM_HEADER_MIN_BYTES);
    return add_packet(stream, (struct view){packet, sizeof packet}, 0, PAGE_ENDS, pages, failure);
}

// Tags that have grown onto one more page share that with the next block, to keep the page count.
static bool tags_have_gained_a_page(const struct ogg_framing *ogg, size_t bytes) {
    enum { PAGE_BYTES = 255 * 255 };
    return ogg->header_bytes && bytes / PAGE_BYTES > ogg->first_tags_bytes / PAGE_BYTES;
}

// Starts `stream`, and leaves the header in `pages`.
static bool page_header(const struct flac_writer *flac, struct view native,
                        ogg_stream_state *stream, struct failure *failure) {
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    bool ok = (ogg_stream_init(stream, (int)ogg->serial) == 0 || fail_out_of_memory(failure)) &&
              add_first_packet(stream, &flac->header, native, &ogg->pages, failure);
    for (size_t at = STREAM_HEADER_MIN_BYTES, count; ok && at < native.count; at += count) {
        count = BLOCK_HEADER_BYTES + load_be(native.bytes + at + 1, 3);
        enum packet_end end = PAGE_ENDS;
        if (at + count == native.count && !ogg->held_frame.count)
            end = STREAM_ENDS;
        else if (at + count < native.count && at == STREAM_HEADER_MIN_BYTES &&
                 tags_have_gained_a_page(ogg, count))
            end = PAGE_GOES_ON;
        ok = add_packet(stream, (struct view){native.bytes + at, count}, 0, end, &ogg->pages,
                        failure);
    }
    return ok;
}

// Moves the frames' pages to follow a header that has changed. They cannot be given new numbers.
static bool make_room(struct flac_writer *flac, long page_count, struct failure *failure) {
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    const size_t before = ogg->header_bytes;
    const uint64_t frame_pages_bytes = ogg->framing.bytes - before;
    if (page_count != ogg->header_page_count)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the added tags would change the number of Ogg pages in the header");
    ogg->header_bytes = ogg->pages.count;
    ogg->framing.bytes = ogg->header_bytes + frame_pages_bytes;
    return ogg->header_bytes == before ||
           flac->sink.move_end(flac->sink.user, before, ogg->header_bytes, frame_pages_bytes,
                               failure);
}

// Until the first frame has come there is nothing to write again.
static bool rewrite_header(struct flac_writer *flac, struct view native, struct failure *failure) {
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    if (!ogg->header_bytes)
        return true;
    ogg_stream_state stream;
    const bool ok =
        page_header(flac, native, &stream, failure) && make_room(flac, stream.pageno, failure) &&
        flac->sink.write(flac->sink.user, 0, ogg->pages.bytes, ogg->pages.count, failure);
    ogg_stream_clear(&stream);
    ogg->pages.count = 0;
    return ok;
}

static bool begin_stream(struct flac_writer *flac, struct failure *failure) {
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    uint8_t *native = malloc(flac->header_bytes);
    if (!native)
        return fail_out_of_memory(failure);
    stream_header_store(&flac->header, native);
    if (ogg->serial == OGG_SERIAL_BY_CONTENT) {
        const uLong of_frame = crc32_z(0, ogg->held_frame.bytes, ogg->held_frame.count);
        ogg->serial = crc32_z(of_frame, native, flac->header_bytes) & INT32_MAX;
    }
    const bool ok =
        page_header(flac, (struct view){native, flac->header_bytes}, &ogg->stream, failure);
    ogg->header_bytes = ogg->pages.count;
    ogg->header_page_count = ogg->stream.pageno;
    ogg->first_tags_bytes = BLOCK_HEADER_BYTES + flac->header.blocks->blocks[0].bytes;
    free(native);
    return ok;
}

// ---- The frames ----

static bool page_held_frame(struct ogg_framing *ogg, enum packet_end end, struct failure *failure) {
    const struct view frame = {ogg->held_frame.bytes, ogg->held_frame.count};
    return !frame.count || add_packet(&ogg->stream, frame, ogg->samples, end, &ogg->pages, failure);
}

static bool write_pages(struct flac_writer *flac, struct failure *failure) {
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    const struct byte_list pages = ogg->pages;
    ogg->pages = (struct byte_list){0};
    const bool ok = !pages.count || flac->sink.write(flac->sink.user, ogg->framing.bytes,
                                                     pages.bytes, pages.count, failure);
    ogg->framing.bytes += pages.count;
    free(pages.bytes);
    return ok;
}

static bool write_frames(struct writer *writer, const struct segment *segment, uint64_t offset,
                         struct failure *failure) {
    (void)offset;
    struct flac_writer *flac = (struct flac_writer *)writer;
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    const uint8_t *frame = segment->flac;
    for (size_t i = 0; i < segment->frame_count; frame += segment->frames[i++].bytes) {
        if (!page_held_frame(ogg, PAGE_GOES_ON, failure))
            return false;
        ogg->held_frame.count = 0;
        ogg->samples += segment->frames[i].samples;
        if (!append(&ogg->held_frame, frame, segment->frames[i].bytes, failure) ||
            (!ogg->header_bytes && !begin_stream(flac, failure)))
            return false;
    }
    flac_writer_count_frames(flac, segment);
    return write_pages(flac, failure);
}

static bool finish(struct writer *writer, struct failure *failure) {
    struct flac_writer *flac = (struct flac_writer *)writer;
    struct ogg_framing *ogg = (struct ogg_framing *)flac->framing;
    return (ogg->header_bytes || begin_stream(flac, failure)) &&
           page_held_frame(ogg, STREAM_ENDS, failure) && write_pages(flac, failure) &&
           flac_writer_finish(writer, failure);
}

static void release(struct framing *framing) {
    struct ogg_framing *ogg = (struct ogg_framing *)framing;
    ogg_stream_clear(&ogg->stream);
    free(ogg->pages.bytes);
    free(ogg->held_frame.bytes);
    free(ogg);
}

bool ogg_writer_init(struct flac_writer *flac, const struct flac_outline *outline, uint64_t serial,
                     struct sink sink, struct failure *failure) {
    struct flac_outline without_seek_table = *outline;
    without_seek_table.seek_rule_count = 0;
    without_seek_table.kept_seek_table = NULL;
    if (!flac_writer_init(flac, &without_seek_table, sink, failure))
        return false;
    struct ogg_framing *ogg = malloc(sizeof *ogg);
    if (!ogg)
        return fail_out_of_memory(failure);
    *ogg = (struct ogg_framing){.framing = {rewrite_header, release, 0}, .serial = serial};
    flac->writer = (struct writer){.write = write_frames, .finish = finish};
    flac->framing = &ogg->framing;
    return true;
}
