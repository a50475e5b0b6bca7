// flacuda_decode_files and flacuda_get_original_container, as a program calls them.
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "flacuda.h"

static const char aiff[] = "FORM\0\0\0\x32"
                           "AIFFCOMM\0\0\0\x12\0\1\0\0\0\2\0\x10\x40\x0E\xAC\x44\0\0\0\0\0\0"
                           "SSND\0\0\0\x0C\0\0\0\0\0\0\0\0\x01\x02\xFF\xFE";

static flacuda_context *context;

static flacuda_status decode(flacuda_file_options options) {
    options.size = sizeof options;
    const flacuda_file file = {sizeof file, "in.flac", "out"};
    return flacuda_decode_files(context, &options, &file, 1);
}

// Removes the output.
static bool output_is(const char *bytes, size_t count) {
    char held[128];
    FILE *file = fopen("out", "rb");
    CHECK(file);
    const size_t got = fread(held, 1, sizeof held, file);
    CHECK(fclose(file) == 0 && unlink("out") == 0);
    return got == count && memcmp(held, bytes, count) == 0;
}

static void encode_aiff(void) {
    FILE *file = fopen("in.aiff", "wb");
    CHECK(file && fwrite(aiff, sizeof aiff - 1, 1, file) == 1 && fclose(file) == 0);
    flacuda_file_options options = {.size = sizeof options, .container = FLACUDA_CONTAINER_WAV};
    const flacuda_file pair = {sizeof pair, "in.aiff", "in.flac"};
    CHECK(flacuda_encode_files(context, NULL, &options, &pair, 1) == FLACUDA_ERROR_ARGUMENT);
    options.container = FLACUDA_CONTAINER_DEFAULT;
    options.flags = FLACUDA_KEEP_FOREIGN_METADATA | FLACUDA_DELETE_INPUT;
    CHECK(flacuda_encode_files(context, NULL, &options, &pair, 1) == FLACUDA_OK);
}

static void test_outputs(void) {
    CHECK(decode((flacuda_file_options){.flags = FLACUDA_KEEP_FOREIGN_METADATA}) == FLACUDA_OK);
    CHECK(decode((flacuda_file_options){0}) == FLACUDA_ERROR_EXISTS);
    CHECK(output_is(aiff, sizeof aiff - 1));
    CHECK(decode((flacuda_file_options){.flags = FLACUDA_VERIFY,
                                        .container = FLACUDA_CONTAINER_RAW,
                                        .raw_is_unsigned = 1}) == FLACUDA_OK);
    CHECK(output_is("\x02\x81\xFE\x7F", 4));
    CHECK(decode((flacuda_file_options){.flags = FLACUDA_TEST_ONLY}) == FLACUDA_OK);
    CHECK(flacuda_decode_files(context, NULL, NULL, 0) == FLACUDA_OK);
}

static void test_wrong_arguments(void) {
    const flacuda_metadata metadata = {.size = sizeof metadata};
    const flacuda_file_options wrong[] = {
        {.container = (flacuda_container)(FLACUDA_CONTAINER_RAW + 1)},
        {.container = FLACUDA_CONTAINER_RAW, .flags = FLACUDA_KEEP_FOREIGN_METADATA},
        {.raw_big_endian = 1},
        {.flags = FLACUDA_UPDATE},
        {.copy_count = 2},
        {.copy_count = 1, .flags = FLACUDA_TEST_ONLY},
        {.serial_number = UINT64_C(1) << 32},
        {.flags = FLACUDA_IN_PLACE},
        {.metadata = &metadata},
        {.reserved = 1},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        CHECK_THAT(decode(wrong[i]) == FLACUDA_ERROR_ARGUMENT, "case %zu", i);
    CHECK(flacuda_decode_files(NULL, NULL, NULL, 0) == FLACUDA_ERROR_ARGUMENT);
}

static void test_original_container(void) {
    flacuda_container container;
    CHECK(flacuda_get_original_container("in.flac", &container) == FLACUDA_OK);
    CHECK(container == FLACUDA_CONTAINER_AIFF);
    CHECK(flacuda_get_original_container("missing.flac", &container) == FLACUDA_ERROR_IO);
    CHECK(container == FLACUDA_CONTAINER_DEFAULT);
    CHECK(flacuda_get_original_container(NULL, &container) == FLACUDA_ERROR_ARGUMENT);
}

int main(void) {
    char folder[] = "decode_calls.XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    CHECK(flacuda_context_create(NULL, &context) == FLACUDA_OK);
    encode_aiff();
    test_outputs();
    test_wrong_arguments();
    test_original_container();
    flacuda_context_destroy(context);
    CHECK(unlink("in.flac") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
    return 0;
}
