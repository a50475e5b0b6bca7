// Prints a FLAC file's format and tags, and its peak from a given second on.
#include <stdio.h>
#include <stdlib.h>

#include <flacuda.h>

enum { PIECE_SAMPLES = 1024, MAX_CHANNELS = 8 };

static int read_file(void *file, void *bytes, size_t capacity, size_t *count) {
    *count = fread(bytes, 1, capacity, file);
    return ferror(file);
}

static int seek_file(void *file, uint64_t offset) {
    return fseek(file, (long)offset, SEEK_SET);
}

static flacuda_status describe(flacuda_decoder *decoder, flacuda_info *info) {
    flacuda_metadata *metadata;
    flacuda_status status = flacuda_decoder_get_info(decoder, info, &metadata);
    if (status != FLACUDA_OK)
        return status;
    printf("%u Hz, %u channels, %u bits\n", info->sample_rate, info->channels,
           info->bits_per_sample);
    for (size_t i = 0; i < metadata->tag_count; i++)
        puts(metadata->tags[i]);
    flacuda_free(metadata);
    return FLACUDA_OK;
}

static flacuda_status print_peak(flacuda_decoder *decoder, uint32_t channels) {
    float pcm[PIECE_SAMPLES * MAX_CHANNELS], peak = 0;
    for (size_t count = PIECE_SAMPLES; count == PIECE_SAMPLES;) {
        flacuda_status status = flacuda_decoder_read(decoder, pcm, PIECE_SAMPLES, &count);
        if (status != FLACUDA_OK)
            return status;
        for (size_t i = 0; i < count * channels; i++) {
            float size = pcm[i] < 0 ? -pcm[i] : pcm[i];
            peak = size > peak ? size : peak;
        }
    }
    printf("peak %.4f\n", peak);
    return FLACUDA_OK;
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        fputs("usage: decode_stream INPUT.flac [SECOND]\n", stderr);
        return EXIT_FAILURE;
    }
    const uint64_t second = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
    FILE *file = fopen(argv[1], "rb");
    const long bytes = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (bytes < 0 || fseek(file, 0, SEEK_SET) != 0) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }

    // The fields that are left 0 take whatever the stream has.
    const flacuda_format format = {.size = sizeof format, .sample_type = FLACUDA_SAMPLE_FLOAT32};
    const flacuda_source source = {sizeof source, file, read_file, seek_file, (uint64_t)bytes};
    flacuda_info info = {.size = sizeof info};
    flacuda_decoder *decoder = NULL;
    int result = EXIT_SUCCESS;
    if (flacuda_decoder_open(&format, NULL, &source, &decoder) || describe(decoder, &info) ||
        flacuda_decoder_seek(decoder, second * info.sample_rate) ||
        print_peak(decoder, info.channels)) {
        fprintf(stderr, "%s: %s\n", argv[1], flacuda_error_message());
        result = EXIT_FAILURE;
    }
    flacuda_decoder_close(decoder);
    fclose(file);
    return result;
}
