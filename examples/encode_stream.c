// Encodes 16-bit stereo at 48 kHz from a file or a named pipe, piece by piece as it arrives.
#include <stdio.h>
#include <stdlib.h>

#include <flacuda.h>

enum { PIECE_SAMPLES = 1000 };

static int append(void *file, const void *bytes, size_t count) {
    return fwrite(bytes, 1, count, file) != count;
}

static int rewrite(void *file, uint64_t offset, const void *bytes, size_t count) {
    return fseek(file, (long)offset, SEEK_SET) || append(file, bytes, count) ||
           fseek(file, 0, SEEK_END);
}

static flacuda_status encode(flacuda_context *context, FILE *input, FILE *output) {
    const flacuda_format format = {.size = sizeof format,
                                   .sample_rate = 48000,
                                   .channels = 2,
                                   .sample_type = FLACUDA_SAMPLE_INT16};
    const char *const tags[] = {"TITLE=Line in"};
    const flacuda_metadata metadata = {.size = sizeof metadata, .tags = tags, .tag_count = 1};
    const flacuda_sink sink = {
        .size = sizeof sink, .user = output, .write = append, .rewrite = rewrite};

    flacuda_encoder *encoder = NULL;
    flacuda_status status = flacuda_encoder_open(context, &format, NULL, &metadata,
                                                 FLACUDA_UNKNOWN_LENGTH, &sink, &encoder);
    int16_t piece[PIECE_SAMPLES][2];
    size_t samples;
    while (!status && (samples = fread(piece, sizeof piece[0], PIECE_SAMPLES, input)) > 0)
        status = flacuda_encoder_write(encoder, piece, samples);
    if (!status)
        status = flacuda_encoder_finish(encoder);
    if (status)
        fprintf(stderr, "%s\n", flacuda_error_message());
    flacuda_encoder_close(encoder);
    return status;
}

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: encode_stream INPUT.raw OUTPUT.flac\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *input = open_or_exit(argv[1], "rb"), *output = open_or_exit(argv[2], "wb");
    flacuda_context *context = NULL;
    flacuda_status status = flacuda_context_create(NULL, &context);
    if (status)
        fprintf(stderr, "%s\n", flacuda_error_message());
    else
        status = encode(context, input, output);
    flacuda_context_destroy(context);
    const int read_error = ferror(input);
    fclose(input);
    return fclose(output) || status || read_error ? EXIT_FAILURE : EXIT_SUCCESS;
}
