// Tags, pictures and the facts read from images.
#include "format/metadata.h"

#include <string.h>

#include "base/portable.h"
#include "check.h"
#include "format/picture_facts.h"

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

static void test_two_comments_become_one(void) {
    struct block_list list = {0};
    CHECK(block_list_add(&list, BLOCK_VORBIS_COMMENT, BYTES("\1\0\0\0v\1\0\0\0\3\0\0\0A=1"),
                         &failure));
    CHECK(block_list_add(&list, BLOCK_VORBIS_COMMENT, BYTES("\2\0\0\0ww\1\0\0\0\3\0\0\0B=2."),
                         &failure));
    CHECK(list.count == 1);
    check_body(list.blocks, BYTES("\1\0\0\0v\2\0\0\0\3\0\0\0A=1\3\0\0\0B=2"));
    block_list_free(&list);
}

static const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x20\x10\6\0\0\0crc.";
static const char indexed_png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\1\0\0\0\0\2\1\3\0\0\0crc."
                                  "\0\0\0\6PLTErgbrgbcrc.";
// An Exif block with a thumbnail's frame header inside, a table, a fill byte, and the real header.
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

// A list of the tags in `words`. A word such as "3:cover" is a picture of type 3.
static struct block_list list_of(const char *words) {
    struct block_list list = {0};
    char word[32];
    for (int used; sscanf(words, "%31s%n", word, &used) == 1; words += used) {
        const flacuda_picture picture = {
            .data = word, .data_bytes = strlen(word), .mime_type = "-->", .type = word[0] - '0'};
        CHECK(word[1] == ':' ? block_list_add_picture(&list, &picture, &failure)
                             : block_list_add_tag(&list, word, &failure));
    }
    return list;
}

static void check_apply(const char *before, const char *words, const char *after) {
    struct block_list list = list_of(before), given = list_of(words), expected = list_of(after);
    for (int round = 0; round < 2; round++) {
        bool changed;
        CHECK(block_list_apply(&list, &given, &changed, &failure));
        CHECK_THAT(changed == (round == 0 && strcmp(before, after) != 0), "%s on %s", words,
                   before);
        CHECK(list.count == expected.count);
        for (size_t i = 0; i < list.count; i++)
            check_body(&list.blocks[i], expected.blocks[i].body, expected.blocks[i].bytes);
    }
    block_list_free(&list);
    block_list_free(&given);
    block_list_free(&expected);
}

static void test_applying(void) {
    check_apply("", "", "");
    check_apply("A=1 3:x", "", "A=1 3:x");
    check_apply("", "B=2 A=1 B=1", "B=2 A=1 B=1");
    check_apply("A=1 AB=2 a=3", "A=4 A=5", "AB=2 A=4 A=5");
    check_apply("A=1 C=3 B=2", "B=2 A=1", "A=1 C=3 B=2");
    check_apply("A=1 A=2", "A=2 A=1", "A=2 A=1");
    check_apply("A=1 A=1", "A=1", "A=1");
    check_apply("A=1", "a=1", "a=1");
    check_apply("3:x", "3:x", "3:x");
    check_apply("3:x", "3:y 3:y A=1", "A=1 3:x 3:y");
    check_apply("1:x 2:x 0:x", "1:y 2:x", "2:x 0:x 1:y");
}

static bool are_equal(const char *these, const char *those) {
    struct block_list a = list_of(these), b = list_of(those);
    CHECK(block_list_set_vendor(&a, "a vendor", &failure));
    const bool equal = block_list_equal(&a, &b);
    CHECK(equal == block_list_equal(&b, &a));
    block_list_free(&a);
    block_list_free(&b);
    return equal;
}

static void test_comparing(void) {
    CHECK(are_equal("", "") && are_equal("3:x", "3:x") && are_equal("A=1 3:x B=2", "3:x A=1 B=2"));
    CHECK(!are_equal("A=1", "") && !are_equal("A=1", "A=12") && !are_equal("A=1 A=2", "A=2 A=1"));
    CHECK(!are_equal("3:x", "") && !are_equal("3:x", "3:y") && !are_equal("3:x 4:x", "3:x"));
}

static void test_searching(void) {
    struct block_list list = list_of("b=3/12 A=12 B=3/12 AB=1 a=1");
    struct tag_array tags = {0};
    CHECK(block_list_get_tags(&list, &tags, &failure));
    tag_array_drop_repeats(&tags);
    CHECK(tags.count == 4 && tags.tags[0].text[0] == 'b' && tags.tags[3].text[0] == 'a');
    tag_array_sort_by_text(tags);
    CHECK(tag_array_has_name(tags, tag_of("ab=", 3)) && !tag_array_has_name(tags, tag_of("C=", 2)));
    const struct tag three = tag_of("B=3", 3), one = tag_of("A=1", 3);
    CHECK(tag_array_has_start(tags, three, '/') && tag_array_has_start(tags, three, THEN_ANYTHING));
    CHECK(!tag_array_has_start(tags, three, THEN_NOTHING) && !tag_array_has_start(tags, one, '/'));
    CHECK(tag_array_has_start(tags, one, THEN_NOTHING) && tag_array_has_start(tags, one, '2'));
    free(tags.tags);
    block_list_free(&list);
}

static void test_tags_come_before_pictures(void) {
    struct block_list list = {0};
    CHECK(block_list_add(&list, BLOCK_APPLICATION, BYTES("name"), &failure));
    CHECK(block_list_add(&list, BLOCK_PICTURE, (uint8_t[32]){0}, 32, &failure));
    CHECK(block_list_add(&list, BLOCK_VORBIS_COMMENT, (uint8_t[8]){0}, 8, &failure));
    CHECK(list.blocks[0].type == BLOCK_APPLICATION && list.blocks[1].type == BLOCK_VORBIS_COMMENT);
    CHECK(list.count == 3 && list.blocks[2].type == BLOCK_PICTURE);
    block_list_free(&list);
}

static flacuda_status status_with_pictures(size_t count, size_t bytes) {
    static const flacuda_format format = {
        .size = sizeof format, .sample_rate = 8000, .channels = 1};
    flacuda_picture *pictures = calloc(count, sizeof *pictures);
    void *data = calloc(bytes, 1);
    CHECK(pictures && data);
    for (size_t i = 0; i < count; i++)
        pictures[i] = (flacuda_picture){
            .size = sizeof *pictures, .data = data, .data_bytes = bytes, .mime_type = "-->"};
    const flacuda_metadata metadata = {
        .size = sizeof metadata, .pictures = pictures, .picture_count = count};
    size_t bound;
    const flacuda_status status = flacuda_encode_bound(&format, NULL, &metadata, 0, &bound);
    free(pictures);
    free(data);
    return status;
}

static void test_no_header_is_written_that_could_not_be_read(void) {
    CHECK(status_with_pictures(5, 15 << 20) == FLACUDA_OK);
    CHECK(status_with_pictures(18, 15 << 20) == FLACUDA_ERROR_ARGUMENT);
    CHECK(strstr(flacuda_error_message(), "256 MiB"));
    CHECK(status_with_pictures(65535, 1) == FLACUDA_ERROR_ARGUMENT);
    CHECK(strstr(flacuda_error_message(), "65536 metadata blocks"));
}

int main(void) {
    test_comment_layout();
    test_illegal_tags();
    test_tags_fill_one_block_at_most();
    test_a_copied_comment_can_be_added_to();
    test_two_comments_become_one();
    test_image_facts();
    test_pictures();
    test_applying();
    test_comparing();
    test_searching();
    test_tags_come_before_pictures();
    test_no_header_is_written_that_could_not_be_read();
    return 0;
}
