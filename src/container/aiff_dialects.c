#include "container/aiff_dialects.h"

static const struct known_chunk known_chunks[] = {
    {"COMM", CHUNK_FORMAT},   {"SSND", CHUNK_AUDIO},    {"id3 ", CHUNK_ID3},
    {"ID3 ", CHUNK_ID3},      {"JUNK", CHUNK_FILLER},   {"junk", CHUNK_FILLER},
    {"PAD ", CHUNK_FILLER},   {"FLLR", CHUNK_FILLER},   {"PEAK", CHUNK_FILLER},
    {"LGWV", CHUNK_FILLER},   {"FVER", CHUNK_FILLER},   {"CHAN", CHUNK_METADATA},
    {"NAME", CHUNK_METADATA}, {"AUTH", CHUNK_METADATA}, {"(c) ", CHUNK_METADATA},
    {"ANNO", CHUNK_METADATA}, {"COMT", CHUNK_METADATA}, {"MARK", CHUNK_METADATA},
    {"APPL", CHUNK_METADATA}, {"iXML", CHUNK_METADATA}, {"SMED", CHUNK_METADATA},
    {"ResU", CHUNK_METADATA}, {NULL, CHUNK_UNKNOWN},
};

#define IFF_SYNTAX                                                                                 \
    .magic = "FORM", .name_bytes = 4, .size_bytes = 4, .alignment = 2, .big_endian = true,         \
    .known_chunks = known_chunks, .foreign_id = "aiff"

const struct dialect aiff_dialects[AIFF_VARIANTS] = {
    [AIFF] = {.form = "AIFF", IFF_SYNTAX},
    [AIFC] = {.form = "AIFC", IFF_SYNTAX},
};
