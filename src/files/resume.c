#include "files/resume.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "files/delete_input.h"
#include "files/read_back.h"

enum { COMPARED_SAMPLES = 16384 };

struct earlier_output {
    struct file file;
    struct file_status status;
    struct input *flac;
};

static bool refuse_output(const struct conversion *conversion, const char *reason,
                          struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, but %s: %s", reason,
                conversion->output.path);
}

// Rewords a failure to read the output, so that it does not seem to be about the input.
static bool blame_output(const struct conversion *conversion, struct failure *failure) {
    const struct failure cause = *failure;
    if (cause.status == FLACUDA_ERROR_CANCELLED || cause.status == FLACUDA_ERROR_RESOURCES)
        return false;
    return fail(failure, FLACUDA_ERROR_EXISTS,
                "the output exists, but is not a whole FLAC file: %s: %s", conversion->output.path,
                cause.message);
}

static bool open_earlier(const struct conversion *conversion, struct earlier_output *earlier,
                         struct failure *failure) {
    earlier->file = file_open(conversion->output.path);
    if (!file_is_open(earlier->file) || !status_of_file(earlier->file, &earlier->status))
        return fail_os(failure, "the output exists, but cannot be read: %s",
                       conversion->output.path);
    if (conversion->fate == INPUT_IS_DELETED && !sync_output(earlier->file, failure))
        return false;
    earlier->flac = open_flac(earlier->file, conversion->run->cancelled, failure);
    return earlier->flac || blame_output(conversion, failure);
}

static void close_earlier(struct earlier_output *earlier) {
    input_close(earlier->flac);
    file_close(&earlier->file);
}

static bool check_nothing_is_stray(const struct conversion *conversion,
                                   struct earlier_output *earlier, struct failure *failure) {
    return !input_facts(earlier->flac)->audio_left_behind ||
           refuse_output(conversion, "has unknown bytes after its audio", failure);
}

static bool compare_samples(struct conversion *conversion, struct input *flac, uint8_t *ours,
                            uint8_t *theirs, struct failure *failure) {
    uint64_t position = 0;
    for (size_t got = COMPARED_SAMPLES, held; got == COMPARED_SAMPLES; position += got) {
        const size_t wanted =
            (size_t)LESSER(conversion->range.samples - position, COMPARED_SAMPLES);
        if (!conversion_read(conversion, position, wanted, ours, &got, failure))
            return false;
        if (!input_read(flac, position, COMPARED_SAMPLES, theirs, &held, failure))
            return blame_output(conversion, failure);
        if (held != got ||
            memcmp(ours, theirs, got * SAMPLE_BYTES(input_facts(conversion->input)->format)) != 0)
            return refuse_output(conversion, "holds other audio", failure);
    }
    return conversion_finish_input(conversion, position, failure) &&
           (input_finish(flac, failure) || blame_output(conversion, failure));
}

static bool compare_audio(struct conversion *conversion, struct earlier_output *earlier,
                          struct failure *failure) {
    const size_t bytes = COMPARED_SAMPLES * SAMPLE_BYTES(input_facts(conversion->input)->format);
    uint8_t *pcm = malloc(2 * bytes);
    const bool ok = pcm ? compare_samples(conversion, earlier->flac, pcm, pcm + bytes, failure)
                        : fail_out_of_memory(failure);
    free(pcm);
    return ok && check_nothing_is_stray(conversion, earlier, failure);
}

// An output gets its input's modification time as it is finished, and any write would change that.
// The last frame is checked all the same, since a power cut can keep the time and lose the data.
static bool times_show_it_is_finished(const struct conversion *conversion,
                                      const struct earlier_output *earlier) {
    const struct file_status *input = &conversion->input_file.status, *output = &earlier->status;
    const struct input_facts *facts = input_facts(earlier->flac);
    return input_file_is_named(&conversion->input_file) && !conversion->range.is_partial &&
           compare_times(output->modified, input->modified) == 0 &&
           compare_times(output->changed, input->changed) >= 0 &&
           facts->flac.info.samples == conversion->range.samples &&
           ends_with_last_frame(earlier->file, facts);
}

static bool delete_input_and_skip(struct conversion *conversion,
                                  const struct earlier_output *earlier, struct failure *failure) {
    if (run_has(conversion->run, FLACUDA_DRY_RUN))
        return true;
    struct file_status now;
    if (!status_of_file(earlier->file, &now) || !is_untouched(&now, &earlier->status))
        return refuse_output(conversion, "changed while it was being read", failure);
    if (!delete_input_for_earlier_output(conversion, earlier->file, &now, failure))
        return false;
    return fail(failure, FLACUDA_OK, "the output exists%s: %s",
                conversion->input_deleted ? ", and the input is now deleted" : "",
                conversion->output.path);
}

static bool judge_earlier(struct conversion *conversion, struct earlier_output *earlier,
                          struct failure *failure) {
    struct input_facts *facts = input_facts(earlier->flac);
    if (!same_format(facts->format, input_facts(conversion->input)->format))
        return refuse_output(conversion, "holds other audio", failure);
    if (conversion->fate == INPUT_STAYS)
        return (times_show_it_is_finished(conversion, earlier) ||
                compare_audio(conversion, earlier, failure)) &&
               conversion_skip_existing(conversion, failure);
    if (!compare_audio(conversion, earlier, failure) || !check_nothing_is_lost(conversion, failure))
        return false;
    if (conversion->fate == INPUT_STAYS)
        return conversion_skip_existing(conversion, failure);
    // The output must have all of the input's blocks. It may have more, such as a player's ratings.
    bool lacks_some;
    if (!block_list_apply(&facts->blocks, &input_facts(conversion->input)->blocks, &lacks_some,
                          failure))
        return false;
    return lacks_some
               ? refuse_output(conversion, "lacks some of the tags, pictures or chunks", failure)
               : delete_input_and_skip(conversion, earlier, failure);
}

bool resume_conversion(struct conversion *conversion, struct failure *failure) {
    struct earlier_output earlier = {.file = NO_FILE};
    const bool ok =
        (conversion->fate == INPUT_STAYS || check_nothing_is_lost(conversion, failure)) &&
        open_earlier(conversion, &earlier, failure) && judge_earlier(conversion, &earlier, failure);
    close_earlier(&earlier);
    return ok;
}

bool resume_without_input(struct conversion *conversion, struct failure *failure) {
    struct earlier_output earlier = {.file = NO_FILE};
    bool is_whole = open_earlier(conversion, &earlier, failure);
    if (is_whole && !ends_with_last_frame(earlier.file, input_facts(earlier.flac)))
        is_whole =
            decode_to_end(earlier.flac, conversion->run->cancelled, &(uint64_t){0}, failure) ||
            blame_output(conversion, failure);
    close_earlier(&earlier);
    return is_whole && conversion_skip_existing(conversion, failure);
}
