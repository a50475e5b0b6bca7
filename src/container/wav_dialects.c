#include "container/wav_dialects.h"

static const struct known_chunk known_chunks[] = {
    {"fmt ", CHUNK_FORMAT},   {"data", CHUNK_AUDIO},    {"LIST", CHUNK_LIST},
    {"id3 ", CHUNK_ID3},      {"ID3 ", CHUNK_ID3},      {"JUNK", CHUNK_FILLER},
    {"junk", CHUNK_FILLER},   {"PAD ", CHUNK_FILLER},   {"FLLR", CHUNK_FILLER},
    {"PEAK", CHUNK_FILLER},   {"LGWV", CHUNK_FILLER},   {"fact", CHUNK_FILLER},
    {"levl", CHUNK_FILLER},   {"ds64", CHUNK_METADATA}, {"iXML", CHUNK_METADATA},
    {"SMED", CHUNK_METADATA}, {"ResU", CHUNK_METADATA}, {"bext", CHUNK_METADATA},
    {"axml", CHUNK_METADATA}, {"cart", CHUNK_METADATA}, {"cue ", CHUNK_METADATA},
    {"smpl", CHUNK_METADATA}, {"_PMX", CHUNK_METADATA}, {"DISP", CHUNK_METADATA},
    {"C2PA", CHUNK_METADATA}, {NULL, CHUNK_UNKNOWN},
};

#define RIFF_SYNTAX                                                                                \
    .form = "WAVE", .name_bytes = 4, .size_bytes = 4, .alignment = 2,                              \
    .known_chunks = known_chunks, .foreign_id = "riff"

const struct dialect wav_dialects[WAV_VARIANTS] = {
    [RIFF] = {.magic = "RIFF", RIFF_SYNTAX},
    [RIFX] = {.magic = "RIFX", RIFF_SYNTAX, .big_endian = true},
    [RF64] = {.magic = "RF64", RIFF_SYNTAX},
    [BW64] = {.magic = "BW64", RIFF_SYNTAX},
    [WAVE64] = {.magic = "riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\x00\x00",
                .form = "wave\xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A",
                .name_bytes = 16,
                .size_bytes = 8,
                .alignment = 8,
                .size_counts_header = true,
                .known_chunks = known_chunks,
                .foreign_id = "w64 "},
};
