// Encodes a second of stereo from one buffer to another, and saves it.
#include <stdio.h>
#include <stdlib.h>

#include <flacuda.h>

enum { RATE = 44100, CHANNELS = 2 };

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

static int save(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    size_t written = file ? fwrite(bytes, 1, count, file) : 0;
    if (file && fclose(file) == 0 && written == count)
        return EXIT_SUCCESS;
    perror(path);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return fail("usage: encode_buffer OUTPUT.flac");

    static int16_t pcm[RATE][CHANNELS];
    for (int i = 0; i < RATE; i++) {
        pcm[i][0] = (int16_t)(i % 200 * 50 - 5000);
        pcm[i][1] = (int16_t)(i % 300 * 30 - 4500);
    }
    const flacuda_format format = {.size = sizeof format,
                                   .sample_rate = RATE,
                                   .channels = CHANNELS,
                                   .sample_type = FLACUDA_SAMPLE_INT16};
    flacuda_settings settings;
    flacuda_settings_init(&settings, sizeof settings);
    settings.level = 8;

    size_t capacity = 0, bytes = 0;
    if (flacuda_encode_bound(&format, &settings, NULL, RATE, &capacity))
        return fail(flacuda_error_message());
    void *flac = malloc(capacity);
    if (!flac)
        return fail("out of memory");

    int result;
    flacuda_context *context = NULL;
    if (flacuda_context_create(NULL, &context) ||
        flacuda_encode_buffer(context, &format, &settings, NULL, pcm, RATE, flac, capacity, &bytes))
        result = fail(flacuda_error_message());
    else
        result = save(argv[1], flac, bytes);
    flacuda_context_destroy(context);
    free(flac);
    return result;
}
