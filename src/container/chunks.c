#include "container/chunks.h"

#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/report.h"

static const struct dialect dialects[] = {
    {WAV, "RIFF", "WAVE", 4, 4, 2, false, false},
    {RIFX, "RIFX", "WAVE", 4, 4, 2, true, false},
    {RF64, "RF64", "WAVE", 4, 4, 2, false, false},
    {RF64, "BW64", "WAVE", 4, 4, 2, false, false},
    {WAVE64, "riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\x00\x00",
     "wave\xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A", 16, 8, 8, false, true},
    {AIFF, "FORM", "AIFF", 4, 4, 2, true, false},
    {AIFC, "FORM", "AIFC", 4, 4, 2, true, false},
};

// It has no outer chunk. Nor has it padding, but libsndfile adds a byte after audio of odd size.
static const struct dialect caf = {CAF, "caff", "", 4, 8, 2, true, false};

enum { IN_WAV = 1, IN_AIFF = 2, IN_CAF = 4, IN_BOTH = IN_WAV | IN_AIFF, IN_ALL = IN_BOTH | IN_CAF };

static const struct {
    const char *name;
    int where;
    enum chunk_role role;
    const char *tag_name;
} known_chunks[] = {
    {"fmt ", IN_WAV, CHUNK_FORMAT, NULL},     {"COMM", IN_AIFF, CHUNK_FORMAT, NULL},
    {"desc", IN_CAF, CHUNK_FORMAT, NULL},     {"data", IN_WAV | IN_CAF, CHUNK_AUDIO, NULL},
    {"SSND", IN_AIFF, CHUNK_AUDIO, NULL},     {"ds64", IN_WAV, CHUNK_LONG_SIZES, NULL},
    {"pakt", IN_CAF, CHUNK_PACKETS, NULL},    {"CHAN", IN_AIFF, CHUNK_SPEAKERS, NULL},
    {"chan", IN_CAF, CHUNK_SPEAKERS, NULL},   {"id3 ", IN_ALL, CHUNK_ID3, NULL},
    {"ID3 ", IN_ALL, CHUNK_ID3, NULL},        {"LIST", IN_WAV, CHUNK_LIST, NULL},
    {"info", IN_CAF, CHUNK_STRINGS, NULL},    {"NAME", IN_AIFF, CHUNK_TEXT, "TITLE"},
    {"AUTH", IN_AIFF, CHUNK_TEXT, "ARTIST"},  {"(c) ", IN_AIFF, CHUNK_TEXT, "COPYRIGHT"},
    {"ANNO", IN_AIFF, CHUNK_TEXT, "COMMENT"}, {"JUNK", IN_BOTH, CHUNK_FILLER, NULL},
    {"junk", IN_BOTH, CHUNK_FILLER, NULL},    {"PAD ", IN_BOTH, CHUNK_FILLER, NULL},
    {"FLLR", IN_BOTH, CHUNK_FILLER, NULL},    {"PEAK", IN_BOTH, CHUNK_FILLER, NULL},
    {"LGWV", IN_BOTH, CHUNK_FILLER, NULL},    {"fact", IN_WAV, CHUNK_FILLER, NULL},
    {"levl", IN_WAV, CHUNK_FILLER, NULL},     {"FVER", IN_AIFF, CHUNK_FILLER, NULL},
    {"free", IN_CAF, CHUNK_FILLER, NULL},     {"peak", IN_CAF, CHUNK_FILLER, NULL},
    {"ovvw", IN_CAF, CHUNK_FILLER, NULL},     {"kuki", IN_CAF, CHUNK_FILLER, NULL},
    {"iXML", IN_BOTH, CHUNK_OTHER, NULL},     {"SMED", IN_BOTH, CHUNK_OTHER, NULL},
    {"ResU", IN_BOTH, CHUNK_OTHER, NULL},     {"bext", IN_WAV, CHUNK_OTHER, NULL},
    {"axml", IN_WAV, CHUNK_OTHER, NULL},      {"cart", IN_WAV, CHUNK_OTHER, NULL},
    {"cue ", IN_WAV, CHUNK_OTHER, NULL},      {"smpl", IN_WAV, CHUNK_OTHER, NULL},
    {"_PMX", IN_WAV, CHUNK_OTHER, NULL},      {"DISP", IN_WAV, CHUNK_OTHER, NULL},
    {"C2PA", IN_WAV, CHUNK_OTHER, NULL},      {"MARK", IN_AIFF, CHUNK_OTHER, NULL},
    {"COMT", IN_AIFF, CHUNK_OTHER, NULL},     {"APPL", IN_AIFF, CHUNK_OTHER, NULL},
    {"mark", IN_CAF, CHUNK_OTHER, NULL},      {"regn", IN_CAF, CHUNK_OTHER, NULL},
    {"strg", IN_CAF, CHUNK_OTHER, NULL},      {"uuid", IN_CAF, CHUNK_OTHER, NULL},
};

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
        size -= header_bytes; // one that is too small wraps around, and so counts as huge
    *chunk = (struct chunk){
        .start = start, .body = start + header_bytes, .size = LESSER(size, HUGE_SIZE)};
    printable_name(chunk->name, view.bytes);
    // Wave64's names are GUIDs, of which only the common ones begin with letters.
    chunk->has_legal_name = dialect->kind == WAVE64 || memcmp(chunk->name, view.bytes, 4) == 0;

    const int here = dialect->kind == CAF ? IN_CAF : dialect_is_aiff(dialect) ? IN_AIFF : IN_WAV;
    for (size_t i = 0; i < COUNT_OF(known_chunks) && chunk->has_legal_name && !chunk->role; i++) {
        if (known_chunks[i].where & here && memcmp(chunk->name, known_chunks[i].name, 4) == 0) {
            chunk->role = known_chunks[i].role;
            chunk->tag_name = known_chunks[i].tag_name;
        }
    }
    return true;
}

bool chunk_file_open(struct chunk_file *file, struct source *source, uint64_t start) {
    if (source_matches(source, start, "caff\0\1", 6)) {
        *file = (struct chunk_file){source, &caf, start, start + 8, 0};
        return true;
    }
    for (const struct dialect *dialect = dialects; dialect < dialects + COUNT_OF(dialects);
         dialect++) {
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

enum likeness { UNLIKE_A_CHUNK, LIKE_A_CHUNK, A_KNOWN_CHUNK };

static enum likeness judge(const struct chunk_file *file, uint64_t start, struct chunk *chunk) {
    const struct view view = source_view(file->source, start, chunk_header_bytes(file->dialect));
    if (!chunk_parse(file->dialect, view, start, chunk))
        return UNLIKE_A_CHUNK;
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
    // One view of both places keeps the first within a pipe's reach.
    const struct view view =
        source_view(file->source, end, padding + chunk_header_bytes(file->dialect));
    struct chunk next;
    const enum likeness unpadded = judge(file, end, &next),
                        padded = judge(file, end + padding, &next);
    return unpadded > padded ? end : end + LESSER(padding, view.count);
}

const char *chunk_known_name(size_t index) {
    return index < COUNT_OF(known_chunks) ? known_chunks[index].name : NULL;
}

bool size_is_placeholder(uint64_t size) {
    // From SoX's AIFF, GStreamer, SoX's WAV, arecord and ffmpeg. Each rounds to whole samples, and
    // adds or takes off the size of its headers.
    static const uint64_t marks[] = {0x7F000000, 0x7FFF0000, 0x7FFFF000, 0x80000000, 0xFFFFFFFF};
    enum { TOLERANCE = 256 };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= marks[i] - TOLERANCE && size <= marks[i] + TOLERANCE)
            return true;
    return size >= HUGE_SIZE;
}
