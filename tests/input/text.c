// flacuda_convert_text, and the one conversion behind it.
#include "format/text.h"

#include <string.h>

#include "check.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static void check_gives(const char *text, size_t bytes, const char *charset, const char *expected,
                        size_t expected_bytes) {
    char *utf8;
    size_t utf8_bytes;
    CHECK_THAT(flacuda_convert_text(text, bytes, charset, &utf8, &utf8_bytes) == FLACUDA_OK, "%s",
               flacuda_error_message());
    CHECK(utf8_bytes == expected_bytes && memcmp(utf8, expected, expected_bytes + 1) == 0);
    flacuda_free(utf8);
}

static void check_fails(const char *text, size_t bytes, const char *charset, flacuda_status status,
                        const char *cause) {
    char *utf8 = (char *)text;
    size_t utf8_bytes = 1;
    CHECK(flacuda_convert_text(text, bytes, charset, &utf8, &utf8_bytes) == status);
    CHECK(!utf8 && !utf8_bytes && strstr(flacuda_error_message(), cause));
}

static void test_conversions(void) {
    check_gives(NULL, 0, NULL, BYTES(""));
    check_gives(BYTES("é\0x"), NULL, BYTES("é\0x"));
    check_gives(BYTES("\xE9"), "latin1", BYTES("é"));
    check_gives(BYTES("\xEF\xBB\xBF\xC3\xA9"), "latin1", BYTES("é"));
    check_gives(BYTES("\xFF\xFE\xE9\0"), "latin1", BYTES("é"));
    check_gives(BYTES("\xFE\xFF\0\xE9"), NULL, BYTES("é"));
    check_gives(BYTES("\0\0\xFE\xFF\0\0\0\xE9"), NULL, BYTES("é"));
    // This character set holds each letter back, in case an accent follows.
    check_gives(BYTES("Ha"), "CP1258", BYTES("Ha"));
}

static void test_text_that_triples(void) {
    enum { COUNT = 1000 };
    static char euros[COUNT], expected[3 * COUNT + 1];
    memset(euros, 0x80, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        memcpy(expected + 3 * i, "€", sizeof "€");
    check_gives(euros, COUNT, "windows-1252", expected, 3 * COUNT);
}

static void test_failures(void) {
    check_fails(BYTES("\xE9"), NULL, FLACUDA_ERROR_INPUT, "not valid UTF-8");
    check_fails(BYTES("\xF4\x90\x80\x80"), NULL, FLACUDA_ERROR_INPUT, "not valid UTF-8");
    check_fails(BYTES("\xFF\xFEx"), NULL, FLACUDA_ERROR_INPUT, "not valid UTF-16LE");
    check_fails(BYTES("\xFF\xFEx\0"), "klingon", FLACUDA_ERROR_ARGUMENT, "'klingon'");
    check_fails(NULL, 1, NULL, FLACUDA_ERROR_ARGUMENT, "NULL");
}

int main(void) {
    test_conversions();
    test_text_that_triples();
    test_failures();
    CHECK(text_nul_bytes("cp1251") == 1 && text_nul_bytes("UTF-16BE") == 2);
    return 0;
}
