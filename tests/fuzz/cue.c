// Any text, or any CUESHEET block, is either refused or cut into tracks that have safe names.
#include <string.h>

#include "fuzz.h"
#include "tags/cue_block.h"
#include "tags/cue_cuts.h"

enum { MAX_FILES = 64 };

static void check_cuts(const struct cue_sheet *sheet, uint32_t sample_rate, uint64_t length) {
    uint64_t lengths[MAX_FILES], total = 0, end = 0;
    for (size_t i = 0; i < sheet->file_count; i++)
        total += lengths[i] = cue_file_has_audio(sheet, i) ? length : 0;
    struct cuts cuts = {0};
    if (cue_cut(sheet, sample_rate, lengths, &cuts, &(struct failure){0})) {
        for (const struct cut *cut = cuts.cuts; cut < cuts.cuts + cuts.count; cut++) {
            CHECK(cut->start < cut->end && cut->end <= total);
            CHECK(cut->start == end || cuts.lack[0]);
            end = cut->end;
            char name[CUT_NAME_BYTES];
            cut_name(cut, ".flac", name);
            CHECK(name[0] >= '0' && name[0] <= '9' && !strpbrk(name, "/\\:*?\"<>|\t"));
        }
        CHECK(end == total || cuts.lack[0]);
    }
    cuts_free(&cuts);
}

static void check_block(const struct cue_sheet *sheet, uint32_t sample_rate, uint64_t length) {
    const struct audio_format format = {sample_rate, 2, 16};
    struct block_list first = {0}, second = {0};
    struct cue_sheet loaded = {0};
    struct failure failure;
    if (cue_block_store(sheet, format, length, &first, &failure) &&
        cue_block_load(&loaded, first.blocks, &failure)) {
        CHECK(cue_block_store(&loaded, format, length, &second, &failure));
        CHECK(block_list_equal(&first, &second));
    }
    cue_free(&loaded);
    block_list_free(&first);
    block_list_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t rates[] = {44100, 48000, 1, FLAC_MAX_SAMPLE_RATE};
    struct draws draws = {data, size};
    const uint32_t choices = draw(&draws, 1), sample_rate = rates[choices / 2 % COUNT_OF(rates)];
    const uint64_t length = draw(&draws, 4);
    const struct block block = {.bytes = (uint32_t)draws.size, .body = (uint8_t *)draws.data};
    struct cue_sheet sheet = {0};
    struct failure failure;
    const bool is_read = choices & 1
                             ? cue_block_load(&sheet, &block, &failure)
                             : cue_parse(&sheet, (const char *)draws.data, draws.size, &failure);
    if (is_read && sheet.file_count <= MAX_FILES) {
        check_cuts(&sheet, sample_rate, length);
        check_block(&sheet, sample_rate, length);
    }
    cue_free(&sheet);
    return 0;
}
