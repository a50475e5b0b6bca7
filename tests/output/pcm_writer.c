// Outputs around 4 GiB, in a sink that keeps only their heads.
#include "container/pcm_writer.h"

#include "base/bytes.h"
#include "check.h"

enum { WAV_HEAD = 44, RF64_HEAD = 80 };

// The most mono 16-bit samples whose WAV has a size that fits 32 bits.
static const uint64_t LONGEST_WAV = (UINT32_MAX - (WAV_HEAD - 8)) / 2;

struct record {
    uint8_t head[RF64_HEAD];
    uint64_t from, to, moved;
};

static bool keep_head(void *user, uint64_t offset, const void *bytes, size_t count,
                      struct failure *failure) {
    (void)failure;
    CHECK(offset == 0 && count <= RF64_HEAD);
    memcpy(((struct record *)user)->head, bytes, count);
    return true;
}

static bool note_move(void *user, uint64_t from, uint64_t to, uint64_t count,
                      struct failure *failure) {
    (void)failure;
    struct record *record = user;
    record->from = from;
    record->to = to;
    record->moved = count;
    return true;
}

static bool write_file(struct record *record, flacuda_container container, uint64_t stated,
                       uint64_t expected, uint64_t samples) {
    *record = (struct record){0};
    const struct pcm_outline outline = {.format = {44100, 1, 16}, .container = container};
    const struct sink sink = {keep_head, record, .seekable = true, .move_end = note_move};
    struct pcm_writer pcm;
    struct failure failure;
    if (!pcm_writer_init(&pcm, &outline, stated, &failure) ||
        !pcm_writer_start(&pcm, sink, expected, &failure))
        return false;
    pcm.writer.place(&pcm.writer, &(struct segment){.samples = (uint32_t)samples});
    return pcm.writer.finish(&pcm.writer, &failure);
}

static void check_rf64(const struct record *record, uint64_t samples) {
    CHECK(memcmp(record->head, "RF64\xFF\xFF\xFF\xFFWAVEds64", 16) == 0);
    CHECK(load_le(record->head + 20, 8) == RF64_HEAD - 8 + 2 * samples);
    CHECK(load_le(record->head + 28, 8) == 2 * samples);
    CHECK(load_le(record->head + 36, 8) == samples);
    CHECK(memcmp(record->head + RF64_HEAD - 8, "data\xFF\xFF\xFF\xFF", 8) == 0);
}

int main(void) {
    const uint64_t longer = LONGEST_WAV + 1, unknown = FLACUDA_UNKNOWN_LENGTH;
    struct record record;
    CHECK(write_file(&record, FLACUDA_CONTAINER_WAV, LONGEST_WAV, 0, LONGEST_WAV));
    CHECK(memcmp(record.head, "RIFF\xFE\xFF\xFF\xFF", 8) == 0 && !record.moved);

    CHECK(write_file(&record, FLACUDA_CONTAINER_LEGACY_WAV, longer, 0, longer) && !record.moved);
    check_rf64(&record, longer);
    CHECK(write_file(&record, FLACUDA_CONTAINER_WAV, unknown, longer, longer) && !record.moved);
    check_rf64(&record, longer);

    CHECK(write_file(&record, FLACUDA_CONTAINER_WAV, unknown, 0, UINT32_MAX));
    check_rf64(&record, UINT32_MAX);
    CHECK(record.from == WAV_HEAD && record.to == RF64_HEAD);
    CHECK(record.moved == 2 * (uint64_t)UINT32_MAX);

    CHECK(write_file(&record, FLACUDA_CONTAINER_AIFF, LONGEST_WAV - 5, 0, LONGEST_WAV - 5));
    CHECK(!write_file(&record, FLACUDA_CONTAINER_AIFF, LONGEST_WAV - 4, 0, LONGEST_WAV - 4));
    CHECK(!write_file(&record, FLACUDA_CONTAINER_AIFF, unknown, 0, longer));
    return 0;
}
