#include "files/reel.h"

bool reel_open(struct reel *reel, const char *path, struct failure *failure) {
    struct input_options options = file_run_input_options(reel->run);
    if (run_has(reel->run, FLACUDA_DELETE_INPUT))
        options.asks_libflac = LIBFLAC_ALWAYS;
    if (!input_file_open(&reel->file, path, failure))
        return false;
    reel->input = input_open(reel->file.file, &options, failure);
    return reel->input;
}

void reel_close(struct reel *reel) {
    input_close(reel->input);
    input_file_close(&reel->file);
    reel->input = NULL;
}

bool image_check_unchanged(const struct image *image, const struct input_file *file,
                           struct failure *failure) {
    struct input_file as_it_was = *file;
    as_it_was.status = image->status;
    return input_file_check_unchanged(&as_it_was, failure);
}

bool reel_read(struct reel *reel, uint64_t position, size_t samples, uint8_t *pcm,
               struct failure *failure) {
    while (samples) {
        for (; position >= reel->image->end; reel->image++)
            reel_close(reel);
        const struct image *image = reel->image;
        if (!reel->input && !(reel_open(reel, image->path, failure) &&
                              image_check_unchanged(image, &reel->file, failure)))
            return false;
        size_t got;
        const size_t wanted = (size_t)LESSER(samples, image->end - position);
        if (!input_read(reel->input, position - image->start, wanted, pcm, &got, failure) ||
            !image_check_unchanged(image, &reel->file, failure))
            return false;
        position += wanted;
        samples -= wanted;
        pcm += wanted * SAMPLE_BYTES(input_facts(reel->input)->format);
    }
    return true;
}
