// A series of tags, pictures and blocks of any bytes, after a byte that picks the character set.
// Whatever is accepted makes whole blocks.
#include <string.h>

#include "container/wav_info.h"
#include "format/text.h"
#include "fuzz.h"
#include "tags/flac_tags.h"
#include "tags/id3.h"

enum step {
    ADD_BLOCK,
    ADD_TAG,
    ADD_PICTURE,
    SET_VENDOR,
    READ_ID3,
    READ_INFO,
    CONVERT,
    APPLY,
    STEPS
};

enum { IS_FLAC = 0x80 }; // in the first byte: the blocks are mended as a FLAC input's are

static const char *const charsets[] = {NULL,     "UTF-8",    "WINDOWS-1251", "SHIFT_JIS",
                                       "CP1258", "UTF-16LE", "UTF-32BE",     "ISO-2022-JP"};

// What comes out is UTF-8, and ends in a NUL.
static void convert(struct view bytes, const char *charset) {
    struct failure failure;
    struct text text;
    if (text_convert(bytes.bytes, bytes.count, charset, &text, &failure))
        CHECK(text_check_utf8(text.utf8, text.bytes, "it", &failure) && !text.utf8[text.bytes]);
    free(text.utf8);
}

// Whatever a first application does, a second does nothing.
static void apply(struct block_list *list, uint8_t type, struct view bytes) {
    struct failure failure;
    struct block_list given = {0};
    bool changed;
    if (block_list_add(&given, type, bytes.bytes, bytes.count, &failure)) {
        CHECK(block_list_apply(list, &given, &changed, &failure));
        CHECK(block_list_apply(list, &given, &changed, &failure) && !changed);
    }
    block_list_free(&given);
}

static void take_step(struct tags *tags, enum step step, uint8_t type, struct view bytes) {
    static const struct dialect wav = {.name_bytes = 4, .size_bytes = 4};
    struct block_list *list = tags->blocks;
    struct failure failure;
    char *text = strndup((const char *)bytes.bytes, bytes.count);
    const flacuda_picture picture = {.data = bytes.bytes,
                                     .data_bytes = bytes.count,
                                     .type = type & 31,
                                     .mime_type = type & 32 ? text : NULL,
                                     .description = type & 64 ? text : NULL};
    if (step == ADD_BLOCK)
        block_list_add(list, type & 7, bytes.bytes, bytes.count, &failure);
    else if (step == ADD_TAG)
        block_list_add_tag(list, text, &failure);
    else if (step == ADD_PICTURE)
        block_list_add_picture(list, &picture, &failure);
    else if (step == SET_VENDOR && block_list_set_vendor(list, text, &failure))
        CHECK(block_list_has_vendor(list, text));
    else if (step == READ_ID3)
        id3_read(tags, bytes, &failure);
    else if (step == READ_INFO)
        wav_info_read(tags, &wav, bytes, &failure);
    else if (step == CONVERT)
        convert(bytes, charsets[type % COUNT_OF(charsets)]);
    else if (step == APPLY)
        apply(list, type & 7, bytes);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct draws draws = {data, size};
    const uint32_t how = draw(&draws, 1);
    struct block_list blocks = {0};
    struct warnings warnings = {0};
    struct tags tags = {
        .blocks = &blocks, .warnings = &warnings, .charset = charsets[how % COUNT_OF(charsets)]};
    while (draws.size) {
        const enum step step = draw(&draws, 1) % STEPS;
        const uint8_t type = (uint8_t)draw(&draws, 1);
        const size_t wanted = draw(&draws, 2), count = LESSER(wanted, draws.size);
        // A copy of its own, so that the sanitizer sees a read past its end.
        // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): an empty copy is wanted too
        uint8_t *bytes = memcpy(malloc(count), draws.data, count);
        take_step(&tags, step, type, (struct view){bytes, count});
        free(bytes);
        draws = (struct draws){draws.data + count, draws.size - count};
    }

    struct failure failure;
    bool was_converted = false;
    if (how & IS_FLAC)
        CHECK_THAT(flac_tags_mend(&tags, &was_converted, &failure), "%s", failure.message);
    CHECK_THAT(tags_settle(&tags, &failure), "%s", failure.message);
    struct block_list copy = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        const struct block *block = &blocks.blocks[i];
        CHECK(block_list_add(&copy, block->type, block->body, block->bytes, &failure));
        CHECK(copy.blocks[i].bytes == block->bytes);
    }
    CHECK(block_list_equal(&copy, &blocks));
    block_list_free(&copy);
    block_list_free(&blocks);
    return 0;
}
