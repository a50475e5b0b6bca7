#include "container/chunks.h"

#include <string.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "base/portable.h"

void printable_name(char name[5], const void *bytes) {
    memcpy(name, bytes, 4);
    name[4] = '\0';
    for (size_t i = 0; i < 4; i++)
        if (!ascii_is_printable(name[i]))
            name[i] = '?';
}

uint64_t dialect_load(const struct dialect *dialect, const uint8_t *bytes, size_t count) {
    return dialect->big_endian ? load_be(bytes, count) : load_le(bytes, count);
}

bool chunk_parse(const struct dialect *dialect, struct view view, uint64_t start,
                 struct chunk *chunk) {
    const size_t header_bytes = chunk_header_bytes(dialect);
    if (view.count < header_bytes)
        return false;
    uint64_t size = dialect_load(dialect, view.bytes + dialect->name_bytes, dialect->size_bytes);
    if (dialect->size_counts_header)
        size -= header_bytes; // a size below that wraps around, and so counts as huge
    *chunk = (struct chunk){
        .start = start, .body = start + header_bytes, .size = LESSER(size, HUGE_SIZE)};
    printable_name(chunk->name, view.bytes);
    // Wave64's names are GUIDs, of which only the common ones begin with letters.
    chunk->has_legal_name = dialect->name_bytes > 4 || memcmp(chunk->name, view.bytes, 4) == 0;
    return true;
}

bool chunk_is(const struct chunk *chunk, const char *name) {
    return strcmp(chunk->name, name) == 0;
}

struct view chunk_view(struct source *source, const struct chunk *chunk, size_t limit) {
    return source_view(source, chunk->body, (size_t)LESSER(chunk->size, limit));
}

bool chunk_file_open(struct chunk_file *file, struct source *source, uint64_t start,
                     const struct dialect *dialects, size_t dialect_count) {
    for (const struct dialect *dialect = dialects; dialect < dialects + dialect_count; dialect++) {
        const size_t bytes = chunk_header_bytes(dialect) + dialect->name_bytes;
        const struct view view = source_view(source, start, bytes);
        struct chunk outer;
        if (view.count == bytes && memcmp(view.bytes, dialect->magic, dialect->name_bytes) == 0 &&
            chunk_parse(dialect, view, start, &outer) &&
            source_matches(source, outer.body, dialect->form, dialect->name_bytes)) {
            const uint64_t end = size_is_placeholder(outer.size) ? 0 : outer.body + outer.size;
            *file = (struct chunk_file){source, dialect, start, start + bytes, end};
            return true;
        }
    }
    return false;
}

static enum chunk_role role_of(const struct dialect *dialect, const struct chunk *chunk) {
    for (const struct known_chunk *known = dialect->known_chunks; known->name; known++)
        if (chunk_is(chunk, known->name))
            return known->role;
    return CHUNK_UNKNOWN;
}

enum likeness { UNLIKE_A_CHUNK, LIKE_A_CHUNK, A_KNOWN_CHUNK };

static enum likeness judge(const struct chunk_file *file, uint64_t start, struct chunk *chunk) {
    const struct view view = source_view(file->source, start, chunk_header_bytes(file->dialect));
    if (!chunk_parse(file->dialect, view, start, chunk))
        return UNLIKE_A_CHUNK;
    chunk->role = role_of(file->dialect, chunk);
    if (chunk->role != CHUNK_UNKNOWN)
        return A_KNOWN_CHUNK;
    const uint64_t end = chunk->body + chunk->size;
    if (!chunk->has_legal_name) {
        const bool is_last =
            chunk->size && end + chunk_padding(file->dialect, chunk->size) == file->end;
        return is_last ? LIKE_A_CHUNK : UNLIKE_A_CHUNK;
    }
    // Samples can spell a name, but seldom a size that fits as well.
    const bool fits = file->source->size == SOURCE_UNKNOWN_SIZE ? chunk->size <= MAX_METADATA_BYTES
                                                                : end <= file->source->size;
    return fits || end <= file->end ? LIKE_A_CHUNK : UNLIKE_A_CHUNK;
}

bool chunk_at(const struct chunk_file *file, uint64_t start, struct chunk *chunk) {
    return judge(file, start, chunk) != UNLIKE_A_CHUNK;
}

size_t chunk_padding(const struct dialect *dialect, uint64_t size) {
    return (size_t)(-size % dialect->alignment);
}

uint64_t chunk_successor(const struct chunk_file *file, uint64_t end, size_t padding) {
    // Both places are viewed at once, so that a pipe does not drop the first on its way to the
    // second.
    const struct view view =
        source_view(file->source, end, padding + chunk_header_bytes(file->dialect));
    struct chunk next;
    const enum likeness unpadded = judge(file, end, &next),
                        padded = judge(file, end + padding, &next);
    return unpadded > padded ? end : end + LESSER(padding, view.count);
}

bool size_is_placeholder(uint64_t size) {
    // From SoX's AIFF, GStreamer, SoX's WAV, arecord and ffmpeg. Each program rounds its mark to
    // whole samples, and adds or takes off the size of its headers.
    static const uint64_t marks[] = {0x7F000000, 0x7FFF0000, 0x7FFFF000, 0x80000000, 0xFFFFFFFF};
    enum { TOLERANCE = 256 };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= marks[i] - TOLERANCE && size <= marks[i] + TOLERANCE)
            return true;
    return size >= HUGE_SIZE;
}
