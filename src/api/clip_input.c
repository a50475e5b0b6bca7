#include "api/clip_input.h"

#include <stdlib.h>

#include "base/caller.h"

enum {
    // Little but silence compresses further than this, and silence is quick to count.
    MAX_TRUSTED_RATIO = 32,
    COUNTING_BYTES = 2 << 20, // they hold any frame
};

bool open_path_as_source(struct input_file *file, const char *path, const atomic_bool *cancelled,
                         struct source *source, struct failure *failure) {
    if (!input_file_open(file, path, failure))
        return false;
    if (file->status.kind != FILE_REGULAR)
        return fail(failure, FLACUDA_ERROR_INPUT, "this is not a regular file");
    return source_open(source, file->file, cancelled, failure);
}

static bool open_source(struct clip_input *self, const flacuda_coded_clip *clip,
                        const atomic_bool *cancelled, struct source *source,
                        struct failure *failure) {
    if (clip->path && clip->flac)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a clip has both `flac` and a path");
    if (clip->path)
        return open_path_as_source(&self->file, clip->path, cancelled, source, failure);
    *source = source_of_memory(clip->flac, clip->flac_bytes, cancelled);
    return !clip->flac_bytes || caller_require(clip->flac, "the FLAC", failure);
}

// Decodes the range, and cuts it to what is really there.
static bool count_samples(struct clip_input *self, struct failure *failure) {
    const size_t step = COUNTING_BYTES / SAMPLE_BYTES(input_facts(self->input)->format);
    uint8_t *pcm = malloc(COUNTING_BYTES);
    bool ok = pcm || fail_out_of_memory(failure);
    uint64_t done = 0;
    input_share_md5(self->input); // so that nothing is hashed
    for (size_t got = step; ok && got == step; done += got)
        ok = input_read(self->input, self->start + done, (size_t)LESSER(step, self->samples - done),
                        pcm, &got, failure);
    free(pcm);
    self->samples = done;
    return ok && input_finish(self->input, failure);
}

static bool length_can_be_trusted(const struct clip_input *self) {
    const uint64_t bytes = self->samples * SAMPLE_BYTES(input_facts(self->input)->format);
    return input_length_is_backed(self->input) &&
           bytes / MAX_TRUSTED_RATIO <= input_bytes(self->input);
}

bool clip_input_open(struct clip_input *self, const flacuda_coded_clip *clip,
                     const struct input_options *options, struct failure *failure) {
    struct source source = {0};
    if (!open_source(self, clip, options->cancelled, &source, failure))
        return false;
    self->input = input_open_flac(source, options, failure);
    if (!self->input)
        return false;
    const uint64_t length = LESSER(input_facts(self->input)->samples, FLAC_MAX_SAMPLES);
    self->start = LESSER(clip->start, length);
    self->samples = LESSER(clip->samples ? clip->samples : length, length - self->start);
    if (length_can_be_trusted(self))
        return true;
    if (!count_samples(self, failure))
        return false;
    input_close(self->input);
    self->input = input_open_flac(source, options, failure);
    return self->input;
}

void clip_input_close(struct clip_input *self) {
    input_close(self->input);
    input_file_close(&self->file);
}

struct tap *clip_input_take_tap(struct clip_input *self) {
    const uint64_t length = input_facts(self->input)->samples;
    const bool may_be_whole =
        !self->start && (self->samples == length || length == FLACUDA_UNKNOWN_LENGTH);
    struct md5_tap *md5 = input_share_md5(self->input);
    return md5 && may_be_whole ? &md5->tap : NULL;
}
