// A FLAC input's seek table becomes the rules that would make it again.
#include <stdio.h>

#include "check.h"
#include "format/bytes.h"
#include "format/stream_header.h"
#include "input/input.h"

#define PLACEHOLDER UINT64_MAX

static struct input *open_with_points(FILE *file, const uint64_t *samples, size_t count) {
    uint8_t bytes[256] = "fLaC\0\0\0\x22";
    store_be(bytes + STREAMINFO_START + STREAMINFO_FORMAT,
             UINT64_C(44100) << 44 | UINT64_C(15) << 36, 8);
    uint8_t *out = store_be(bytes + STREAM_HEADER_MIN_BYTES, LAST_BLOCK_FLAG | BLOCK_SEEKTABLE, 1);
    out = store_be(out, count * SEEK_POINT_BYTES, 3);
    for (size_t i = 0; i < count; i++, out += SEEK_POINT_BYTES)
        store_be(out, samples[i], 8);
    CHECK(fwrite(bytes, (size_t)(out - bytes), 1, file) == 1 && fflush(file) == 0);
    struct failure failure;
    struct input *input = input_open(fileno(file), &(struct input_options){0}, &failure);
    CHECK_THAT(input, "%s", failure.message);
    return input;
}

static void check_rules(const uint64_t *samples, size_t points, size_t placeholders) {
    FILE *file = tmpfile();
    CHECK(file);
    struct input *input = open_with_points(file, samples, points + placeholders);
    const struct input_facts *facts = input_facts(input);
    const flacuda_seek_rule *rules = facts->seek_rules;
    CHECK(facts->seek_rule_count == points + (placeholders > 0));
    for (size_t i = 0; i < points; i++)
        CHECK(rules[i].kind == FLACUDA_SEEK_AT_SAMPLE && rules[i].value == (double)samples[i]);
    CHECK(!placeholders || (rules[points].kind == FLACUDA_SEEK_PLACEHOLDERS &&
                            rules[points].value == (double)placeholders));
    input_close(input);
    fclose(file);
}

int main(void) {
    const uint64_t samples[] = {0, 4096, UINT64_C(1) << 35, PLACEHOLDER, PLACEHOLDER};
    check_rules(samples, 3, 2);
    check_rules(samples, 3, 0);
    check_rules(samples + 3, 0, 2);
    check_rules(samples, 0, 0);
    return 0;
}
