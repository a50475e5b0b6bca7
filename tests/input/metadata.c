// Tags, pictures and the facts read from images.
#include "format/metadata.h"

#include <string.h>

#include "base/portable.h"
#include "check.h"
#include "format/image.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static struct failure failure;

static void check_body(const struct block *block, const uint8_t *expected, size_t bytes) {
    CHECK(block->bytes == bytes && memcmp(block->body, expected, bytes) == 0);
}

static void test_comment_layout(void) {
    struct block_list list = {0};
    CHECK(block_list_add_tag(&list, "Title=\xC3\xA9=", &failure));
    CHECK(block_list_set_vendor(&list, "a long vendor", &failure));
    CHECK(block_list_set_vendor(&list, "us", &failure));
    CHECK(block_list_add_tag(&list, "X=", &failure));
    CHECK(list.count == 1);
    check_body(list.blocks, BYTES("\2\0\0\0us\2\0\0\0\x09\0\0\0Title=\xC3\xA9=\2\0\0\0X="));
    CHECK(block_list_has_vendor(&list, "us") && !block_list_has_vendor(&list, "u"));
    CHECK(block_list_has_tag(&list, "TITLE=", 6) && !block_list_has_tag(&list, "TITLE=e", 7));
    block_list_free(&list);
}

static void test_illegal_tags(void) {
    static const char *const tags[] = {"no equals",
                                       "=no name",
                                       "N\xC3\x84ME=x",
                                       "A\n=x",
                                       "LATIN=\xE9",
                                       "CUT=\xE2\x82",
                                       "OVERLONG=\xC0\xAF",
                                       "SURROGATE=\xED\xA0\x80",
                                       "BEYOND=\xF4\x90\x80\x80"};
    struct block_list list = {0};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        CHECK_THAT(!block_list_add_tag(&list, tags[i], &failure), "accepted %s", tags[i]);
        CHECK(failure.status == FLACUDA_ERROR_ARGUMENT && list.count == 0);
    }
}

static void test_tags_fill_one_block_at_most(void) {
    enum { LONGEST = BLOCK_MAX_BYTES - 12 };
    char *tag = calloc(LONGEST + 1, 1);
    CHECK(tag);
    memset(tag, '=', LONGEST);
    tag[0] = 'A';
    struct block_list list = {0};
    CHECK(block_list_add_tag(&list, tag, &failure) && list.blocks->bytes == BLOCK_MAX_BYTES);
    CHECK(!block_list_add_tag(&list, "B=", &failure));
    block_list_free(&list);
    free(tag);
}

static void test_a_copied_comment_can_be_added_to(void) {
    struct block_list list = {0};
    CHECK(!block_list_add(&list, BLOCK_VORBIS_COMMENT, BYTES("\0\0\0\0\1\0\0\0"), &failure));
    CHECK(block_list_add(&list, BLOCK_VORBIS_COMMENT, BYTES("\0\0\0\0\0\0\0\0\1"), &failure));
    CHECK(block_list_add_tag(&list, "X=y", &failure));
    check_body(list.blocks, BYTES("\0\0\0\0\1\0\0\0\3\0\0\0X=y"));
    block_list_free(&list);
}

static const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x20\x10\6\0\0\0crc.";
static const char indexed_png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\1\0\0\0\0\2\1\3\0\0\0crc."
                                  "\0\0\0\6PLTErgbrgbcrc.";
// A segment that holds a thumbnail's frame header, a table, a fill byte, and the real header.
static const char jpeg[] = "\xFF\xD8\xFF\xE1\0\x0C\xFF\xC0\0\x08\x08\0\1\0\1\1\xFF\xC4\0\2"
                           "\xFF\xFF\xC2\0\x11\x08\1\xE0\2\x80\3";
static const char gif[] = "GIF89a\x40\1\xF0\0\xF3";

static void check_image(const uint8_t *data, size_t bytes, struct image_facts expected) {
    struct image_facts facts;
    CHECK(image_inspect(data, bytes, &facts) && strcmp(facts.mime_type, expected.mime_type) == 0);
    CHECK(facts.width == expected.width && facts.height == expected.height);
    CHECK(facts.depth == expected.depth && facts.colors == expected.colors);
    CHECK(!image_inspect(data, 10, &facts));
}

static void test_image_facts(void) {
    check_image(BYTES(png), (struct image_facts){"image/png", 32, 32, 64, 0});
    check_image(BYTES(indexed_png), (struct image_facts){"image/png", 256, 2, 24, 2});
    check_image(BYTES(jpeg), (struct image_facts){"image/jpeg", 640, 480, 24, 0});
    check_image(BYTES(gif), (struct image_facts){"image/gif", 320, 240, 24, 16});
}

static void test_pictures(void) {
    struct block_list list = {0};
    flacuda_picture picture = {.data = "url", .data_bytes = 3, .type = 3, .description = "x"};
    CHECK(!block_list_add_picture(&list, &picture, &failure));
    picture.mime_type = "-->";
    picture.width = 7;
    CHECK(block_list_add_picture(&list, &picture, &failure));
    check_body(list.blocks, BYTES("\0\0\0\3\0\0\0\3-->\0\0\0\1x\0\0\0\7\0\0\0\0\0\0\0\0\0\0\0\0"
                                  "\0\0\0\3url"));
    picture.type = 21;
    CHECK(!block_list_add_picture(&list, &picture, &failure));

    const flacuda_picture wrong_icon = {.data = gif, .data_bytes = sizeof gif, .type = 1};
    const flacuda_picture icon = {.data = png, .data_bytes = sizeof png, .type = 1};
    CHECK(!block_list_add_picture(&list, &wrong_icon, &failure));
    CHECK(block_list_add_picture(&list, &icon, &failure));
    CHECK(!block_list_add_picture(&list, &icon, &failure));
    block_list_free(&list);
}

int main(void) {
    test_comment_layout();
    test_illegal_tags();
    test_tags_fill_one_block_at_most();
    test_a_copied_comment_can_be_added_to();
    test_image_facts();
    test_pictures();
    return 0;
}
