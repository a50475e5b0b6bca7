#include "backend/encode.h"

#include <stdbool.h>

#include "check.h"

flacuda_context *context_for(flacuda_backend backend) {
    int devices;
    if (backend == FLACUDA_BACKEND_CUDA && flacuda_device_count(&devices) != FLACUDA_OK) {
        printf("skipped: %s\n", flacuda_error_message());
        exit(EXIT_SKIPPED);
    }
    const flacuda_context_options options = {
        .size = sizeof options, .backend = backend, .threads = 2};
    flacuda_context *context;
    CHECK_THAT(flacuda_context_create(&options, &context) == FLACUDA_OK, "%s",
               flacuda_error_message());
    return context;
}

static size_t header_length(const uint8_t *flac) {
    size_t length = 4;
    for (bool last = false; !last;) {
        const uint8_t *block = flac + length;
        last = block[0] & 0x80;
        length += 4 + ((size_t)block[1] << 16 | block[2] << 8 | block[3]);
    }
    return length;
}

struct encoded_case encode_case(flacuda_context *context, const struct test_case *test,
                                uint64_t seed) {
    const flacuda_format format = {.size = sizeof format,
                                   .sample_rate = test->format.sample_rate,
                                   .channels = test->format.channels,
                                   .bits_per_sample = test->format.bits,
                                   .sample_type = FLACUDA_SAMPLE_INT32};
    size_t room;
    CHECK(flacuda_encode_bound(&format, &test->settings, NULL, test->samples, &room) == FLACUDA_OK);
    struct encoded_case encoded = {.values =
                                       signal_values(test->kind, test->format, test->samples, seed),
                                   .flac = malloc(room)};
    CHECK(encoded.flac);
    CHECK_THAT(flacuda_encode_buffer(context, &format, &test->settings, NULL, encoded.values,
                                     test->samples, encoded.flac, room,
                                     &encoded.bytes) == FLACUDA_OK,
               "%s: %s", case_name(test), flacuda_error_message());
    encoded.header_bytes = header_length(encoded.flac);
    return encoded;
}

void encoded_case_free(struct encoded_case *encoded) {
    free(encoded->values);
    free(encoded->flac);
}
