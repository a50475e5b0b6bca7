// Encodes audio files, all at once, and reports each as it ends.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <flacuda.h>

static int report(void *user, const flacuda_file_result *result) {
    const flacuda_file *file = (const flacuda_file *)user + result->index;
    if (result->outcome == FLACUDA_FILE_ENCODED)
        printf("%s: %" PRIu64 " bytes\n", file->output, result->output_bytes);
    else
        printf("%s: %s\n", file->input, result->message);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0) {
        fputs("usage: encode_files INPUT OUTPUT [INPUT OUTPUT]...\n", stderr);
        return EXIT_FAILURE;
    }
    size_t count = (size_t)argc / 2;
    flacuda_file *files = calloc(count, sizeof *files);
    if (!files) {
        fputs("out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < count; i++)
        files[i] = (flacuda_file){sizeof *files, argv[2 * i + 1], argv[2 * i + 2]};
    const flacuda_file_options options = {
        .size = sizeof options, .user = files, .on_result = report};

    flacuda_context *context = NULL;
    flacuda_status status = flacuda_context_create(NULL, &context);
    if (!status)
        status = flacuda_encode_files(context, NULL, &options, files, count);
    if (status)
        fprintf(stderr, "%s\n", flacuda_error_message());
    flacuda_context_destroy(context);
    free(files);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
