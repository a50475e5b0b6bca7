#include "tags/id3v2_frames.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"

enum { VERSION_AT = 3, FLAGS_AT = 5, SIZE_AT = 6, FOOTER_BYTES = 10 };
enum { UNSYNCHRONISED = 0x80, EXTENDED_HEADER = 0x40, V2_COMPRESSED = 0x40, V4_FOOTER = 0x10 };
// In a frame's second byte of flags. Any other flag there makes the frame's body unreadable.
enum { V3_GROUPED = 0x20, V4_GROUPED = 0x40, V4_UNSYNCHRONISED = 0x02, V4_HAS_LENGTH = 0x01 };

#define NOWHERE SIZE_MAX

// A "syncsafe" size is four bytes of seven bits each. NOWHERE if a byte has its top bit set.
static size_t load_syncsafe(const uint8_t *bytes) {
    if (load_be(bytes, 4) & 0x80808080)
        return NOWHERE;
    return (size_t)bytes[0] << 21 | bytes[1] << 14 | bytes[2] << 7 | bytes[3];
}

size_t id3v2_size(struct view bytes) {
    // The version tells a tag from a chunk named "ID3 ".
    if (bytes.count < ID3V2_HEADER_BYTES || memcmp(bytes.bytes, "ID3", 3) != 0 ||
        bytes.bytes[VERSION_AT] < 2 || bytes.bytes[VERSION_AT] > 4)
        return 0;
    const size_t size = load_syncsafe(bytes.bytes + SIZE_AT);
    const bool has_footer = bytes.bytes[VERSION_AT] == 4 && bytes.bytes[FLAGS_AT] & V4_FOOTER;
    return size == NOWHERE ? 0 : ID3V2_HEADER_BYTES + size + (has_footer ? FOOTER_BYTES : 0);
}

// Takes out the zeros that keep 0xFF from looking like the start of MPEG audio. Returns how many
// bytes are left.
static size_t resynchronise(uint8_t *bytes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bytes[kept++] = bytes[i];
        if (bytes[i] == 0xFF && i + 1 < count && !bytes[i + 1])
            i++;
    }
    return kept;
}

// A frame's header is its name, its size in as many bytes, and from version 2.3 on two bytes of
// flags.
static size_t name_bytes(const struct id3_walk *walk) {
    return walk->version == 2 ? 3 : 4;
}

static size_t header_bytes(const struct id3_walk *walk) {
    return walk->version == 2 ? 6 : 10;
}

// The length of the name of a frame at `at`, or 0 if none is there. Some taggers keep version
// 2.2's names in later tags, and fill them up with a space or a NUL.
static size_t name_length(const struct id3_walk *walk, size_t at) {
    if (walk->count - at < header_bytes(walk))
        return 0;
    const uint8_t *name = walk->bytes + at;
    for (size_t i = 0; i < name_bytes(walk); i++)
        if ((name[i] < 'A' || name[i] > 'Z') && (name[i] < '0' || name[i] > '9'))
            return i == 3 && (name[i] == ' ' || !name[i]) ? i : 0;
    return name_bytes(walk);
}

// Where the frame at `at` ends if its size is syncsafe, or plain; NOWHERE if that is past the tag.
static size_t frame_end(const struct id3_walk *walk, size_t at, bool is_syncsafe) {
    const uint8_t *field = walk->bytes + at + name_bytes(walk);
    const size_t size = is_syncsafe ? load_syncsafe(field) : load_be(field, name_bytes(walk));
    const size_t body = at + header_bytes(walk);
    return size <= walk->count - body ? body + size : NOWHERE;
}

// Where the frame at `at` ends by the kind of size that its version calls for, or else by a plain
// size.
static size_t stated_end(const struct id3_walk *walk, size_t at) {
    const size_t end = frame_end(walk, at, walk->version == 4);
    return end != NOWHERE ? end : frame_end(walk, at, false);
}

static bool is_boundary(const struct id3_walk *walk, size_t at) {
    return at != NOWHERE && (at >= walk->padding_start ||
                             (name_length(walk, at) && stated_end(walk, at) != NOWHERE));
}

// Whether both kinds of size end the frame at `at` in the closing zeros, and nothing shows that the
// specified kind is meant, as ending it right after its last byte that is not zero would.
static bool ends_among_zeros(const struct id3_walk *walk, size_t at) {
    const size_t end = stated_end(walk, at), plain_end = frame_end(walk, at, false);
    return walk->sizes == SIZES_UNKNOWN && end > walk->padding_start && plain_end != NOWHERE &&
           plain_end != end;
}

// Where the frame at `at` ends, if padding or another frame begins there; or else NOWHERE. iTunes
// writes plain sizes in version 2.4 too. What follows a frame shows which kind is meant, and where
// both kinds fit, so do the earlier frames, or a plain size that fills the tag exactly.
static size_t confirmed_end(const struct id3_walk *walk, size_t at) {
    const size_t end = stated_end(walk, at), plain_end = frame_end(walk, at, false);
    const bool is_plain = !is_boundary(walk, end) || walk->sizes == SIZES_PLAIN ||
                          (plain_end == walk->count && ends_among_zeros(walk, at));
    return is_plain && is_boundary(walk, plain_end) ? plain_end
           : is_boundary(walk, end)                 ? end
                                                    : NOWHERE;
}

// A frame shows the tag's kind of size if only one kind gives its end.
static void note_kind_of_size(struct id3_walk *walk, size_t end) {
    const size_t plain_end = frame_end(walk, walk->at, false);
    if (plain_end != frame_end(walk, walk->at, walk->version == 4))
        walk->sizes = end == plain_end ? SIZES_PLAIN : SIZES_AS_SPECIFIED;
}

// The first frame from `at` on that has a body and a confirmed end, or else `limit`.
static size_t find_frame(const struct id3_walk *walk, size_t at, size_t limit) {
    for (; at < limit; at++) {
        const size_t end = name_length(walk, at) ? confirmed_end(walk, at) : NOWHERE;
        if (end != NOWHERE && end > at + header_bytes(walk))
            return at;
    }
    return limit;
}

// In version 2.3 the extended header's size is plain, and does not count its own four bytes. Some
// taggers set the flag and write no such header.
static void skip_extended_header(struct id3_walk *walk) {
    if (walk->count < 4 || name_length(walk, 0))
        return;
    const uint64_t size =
        walk->version == 4 ? load_syncsafe(walk->bytes) : 4 + load_be(walk->bytes, 4);
    if (size <= walk->count)
        walk->at = (size_t)size;
}

bool id3_walk_begin(struct id3_walk *walk, struct view tag, struct failure *failure) {
    const unsigned version = tag.bytes[VERSION_AT], flags = tag.bytes[FLAGS_AT];
    const size_t count = LESSER(load_syncsafe(tag.bytes + SIZE_AT), tag.count - ID3V2_HEADER_BYTES);
    *walk = (struct id3_walk){.version = version,
                              .frames_are_unsynchronised = version == 4 && flags & UNSYNCHRONISED,
                              .bytes = malloc(count ? count : 1),
                              .count = count};
    if (!walk->bytes)
        return fail_out_of_memory(failure);
    memcpy(walk->bytes, tag.bytes + ID3V2_HEADER_BYTES, count);
    if (version < 4 && flags & UNSYNCHRONISED)
        walk->count = resynchronise(walk->bytes, count);
    walk->padding_start = walk->count;
    while (walk->padding_start && !walk->bytes[walk->padding_start - 1])
        walk->padding_start--;
    if (version == 2 && flags & V2_COMPRESSED) {
        walk->skipped_bytes = true;
        walk->at = walk->count;
    } else if (flags & EXTENDED_HEADER) {
        skip_extended_header(walk);
    }
    return true;
}

// Undoes what the flags of the frame at `walk->at` did to its body, where that can be done.
static bool unpack_body(struct id3_walk *walk, size_t end, struct view *body) {
    uint8_t *bytes = walk->bytes + walk->at + header_bytes(walk);
    size_t count = (size_t)(walk->bytes + end - bytes);
    const unsigned flags = walk->version == 2 ? 0 : bytes[-1];
    const unsigned known =
        walk->version == 4 ? V4_GROUPED | V4_UNSYNCHRONISED | V4_HAS_LENGTH : V3_GROUPED;
    if (flags & ~known)
        return false;
    if (walk->frames_are_unsynchronised || flags & V4_UNSYNCHRONISED)
        count = resynchronise(bytes, count);
    const size_t extra =
        (flags & (V3_GROUPED | V4_GROUPED) ? 1 : 0) + (flags & V4_HAS_LENGTH ? 4 : 0);
    *body = (struct view){bytes + LESSER(extra, count), count - LESSER(extra, count)};
    return extra <= count;
}

// What follows padding is left over from an older tag, and is not searched.
static void skip_to_name(struct id3_walk *walk) {
    if (walk->at >= walk->padding_start || name_length(walk, walk->at))
        return;
    walk->skipped_bytes = true;
    const struct view header = {walk->bytes + walk->at,
                                LESSER(header_bytes(walk), walk->count - walk->at)};
    walk->at = view_is_zero(header) ? walk->count : find_frame(walk, walk->at, walk->count);
}

bool id3_walk_next(struct id3_walk *walk, struct id3_frame *frame) {
    skip_to_name(walk);
    if (walk->at >= walk->padding_start)
        return false;
    *frame = (struct id3_frame){0};
    memcpy(frame->name, walk->bytes + walk->at, name_length(walk, walk->at));

    // A size that is too large swallows the next frames. Two signs show it: the frame ends where no
    // other begins, or a frame of text reaches into the padding, past the NUL that ends its text.
    const size_t confirmed = confirmed_end(walk, walk->at);
    const size_t end = confirmed != NOWHERE ? confirmed : stated_end(walk, walk->at);
    const bool is_in_doubt =
        confirmed == NOWHERE || (frame->name[0] == 'T' && end > walk->padding_start);
    const size_t next =
        is_in_doubt ? find_frame(walk, walk->at + header_bytes(walk), LESSER(end, walk->count))
                    : end;
    frame->may_lack_zeros = ends_among_zeros(walk, walk->at) && end < walk->count;
    if (next == confirmed)
        note_kind_of_size(walk, end);
    frame->is_readable = next == end && unpack_body(walk, end, &frame->body);
    walk->at = next;
    return true;
}
