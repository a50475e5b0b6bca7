#include "files/resume.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "files/delete_input.h"
#include "files/read_back.h"

// Its writer compares where another would write.
struct earlier_output {
    struct writer writer;
    const struct conversion *conversion;
    struct file file;
    struct file_status status;
    struct input *flac;
};

bool resume_refuse(const struct conversion *conversion, const char *reason,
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

bool resume_open(const struct conversion *conversion, struct file *output,
                 struct file_status *status, struct failure *failure) {
    *output = file_open(conversion->output.path);
    return (file_is_open(*output) && status_of_file(*output, status)) ||
           fail_os(failure, "the output exists, but cannot be read: %s", conversion->output.path);
}

static bool open_earlier(const struct conversion *conversion, struct earlier_output *earlier,
                         struct failure *failure) {
    if (!resume_open(conversion, &earlier->file, &earlier->status, failure))
        return false;
    if (conversion->fate == INPUT_IS_DELETED) {
        if (!sync_output(earlier->file, failure))
            return false;
        status_of_file(earlier->file, &earlier->status); // on Windows, syncing may change it
    }
    earlier->flac = open_flac(earlier->file, conversion->run->cancelled, failure);
    return earlier->flac || blame_output(conversion, failure);
}

static void close_earlier(void *state) {
    struct earlier_output *earlier = state;
    input_close(earlier->flac);
    file_close(&earlier->file);
}

static bool compare_segment(struct writer *writer, const struct segment *segment, uint64_t offset,
                            struct failure *failure) {
    (void)offset;
    const struct earlier_output *earlier = (struct earlier_output *)writer;
    const struct conversion *conversion = earlier->conversion;
    const size_t bytes = segment->samples * SAMPLE_BYTES(conversion->stream.format);
    uint8_t *held = malloc(bytes);
    if (!held)
        return fail_out_of_memory(failure);
    size_t got;
    const bool ok =
        input_read(earlier->flac, segment->position, segment->samples, held, &got, failure)
            ? (got == segment->samples && memcmp(held, segment->pcm.bytes, bytes) == 0) ||
                  resume_refuse(conversion, "holds other audio", failure)
            : blame_output(conversion, failure);
    free(held);
    return ok;
}

// Call once all of the input has been found in the output.
static bool check_both_end(struct conversion *conversion, const struct earlier_output *earlier,
                           struct failure *failure) {
    uint8_t next[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t got;
    if (!input_read(earlier->flac, conversion->samples, 1, next, &got, failure))
        return blame_output(conversion, failure);
    if (got)
        return resume_refuse(conversion, "holds other audio", failure);
    return conversion_finish_input(conversion, failure) &&
           (input_finish(earlier->flac, failure) || blame_output(conversion, failure)) &&
           (!input_facts(earlier->flac)->audio_left_behind ||
            resume_refuse(conversion, "has unknown bytes after its audio", failure));
}

bool resume_times_match(const struct conversion *conversion, const struct file_status *output) {
    const struct file_status *input = &conversion->input_file.status;
    return input_file_is_named(&conversion->input_file) && !conversion->range.is_partial &&
           compare_times(output->modified, input->modified) == 0 &&
           compare_times(output->changed, input->changed) >= 0;
}

// The last frame is checked too, since a power cut can keep the time and lose the data.
static bool times_show_it_is_finished(const struct conversion *conversion,
                                      const struct earlier_output *earlier) {
    const struct input_facts *facts = input_facts(earlier->flac);
    return resume_times_match(conversion, &earlier->status) &&
           facts->flac.info.samples == conversion->range.samples &&
           input_ends_with_last_frame(earlier->flac);
}

bool resume_delete_input(struct conversion *conversion, struct file output,
                         const struct file_status *status, struct failure *failure) {
    if (run_has(conversion->run, FLACUDA_DRY_RUN))
        return true;
    struct file_status now;
    if (!status_of_file(output, &now) || !is_untouched(&now, status))
        return resume_refuse(conversion, "changed while it was being read", failure);
    if (!delete_input_for_earlier_output(conversion, output, &now, failure))
        return false;
    return fail(failure, FLACUDA_OK, "the output exists%s: %s",
                conversion->input_deleted ? ", and the input is now deleted" : "",
                conversion->output.path);
}

static bool finish_spot_check(struct conversion *conversion, struct failure *failure) {
    conversion->samples = 0;
    return conversion_skip_existing(conversion, failure);
}

static bool finish_comparison(struct conversion *conversion, struct failure *failure) {
    struct earlier_output *earlier = conversion->state;
    struct input_facts *facts = input_facts(earlier->flac);
    if (!check_both_end(conversion, earlier, failure) ||
        (input_is_at_stake(conversion) && !check_nothing_is_lost(conversion, failure)))
        return false;
    conversion->samples = 0;
    if (!input_is_at_stake(conversion))
        return conversion_skip_existing(conversion, failure);
    // The output must have all of the input's blocks. It may have more, such as a player's ratings.
    bool lacks_some;
    if (!block_list_apply(&facts->blocks, &input_facts(conversion->input)->blocks, &lacks_some,
                          failure))
        return false;
    return lacks_some
               ? resume_refuse(conversion, "lacks some of the tags, pictures or chunks", failure)
               : resume_delete_input(conversion, earlier->file, &earlier->status, failure);
}

bool resume_conversion(struct conversion *conversion, struct failure *failure) {
    struct earlier_output *earlier =
        conversion_attach(conversion, sizeof *earlier, close_earlier, failure);
    if (!earlier)
        return false;
    *earlier = (struct earlier_output){
        .writer.write = compare_segment, .conversion = conversion, .file = NO_FILE};
    if ((input_is_at_stake(conversion) && !check_nothing_is_lost(conversion, failure)) ||
        !open_earlier(conversion, earlier, failure))
        return false;
    struct stream *stream = &conversion->stream;
    if (!same_format(input_facts(earlier->flac)->format, stream->format))
        return resume_refuse(conversion, "holds other audio", failure);
    stream->writer = &earlier->writer;
    conversion->finish = finish_comparison;
    if (!input_is_at_stake(conversion) && !conversion_loudness(conversion) &&
        times_show_it_is_finished(conversion, earlier)) {
        stream->samples = LESSER(stream->samples, SPOT_CHECK_SAMPLES);
        conversion->finish = finish_spot_check;
    }
    return true;
}

bool resume_without_input(struct conversion *conversion, struct failure *failure) {
    struct earlier_output earlier = {.file = NO_FILE};
    bool is_whole = open_earlier(conversion, &earlier, failure);
    if (is_whole && !input_ends_with_last_frame(earlier.flac))
        is_whole =
            decode_to_end(earlier.flac, conversion->run->cancelled, &(uint64_t){0}, failure) ||
            blame_output(conversion, failure);
    close_earlier(&earlier);
    return is_whole && conversion_skip_existing(conversion, failure);
}
