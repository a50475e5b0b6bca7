#include "files/resume_decoding.h"

#include "base/portable.h"
#include "files/decoded_output.h"
#include "files/decoding.h"
#include "files/delete_input.h"
#include "files/resume.h"

// What is looked at, at the end of an output whose time stamps say that it is finished.
enum { SPOT_CHECK_END_BYTES = 512 };

static bool refuse_as_different(const struct conversion *conversion, struct failure *failure) {
    return resume_refuse(conversion, "is not what this input decodes to", failure);
}

static bool compare_bytes(void *user, uint64_t offset, const void *bytes, size_t count,
                          struct failure *failure) {
    const struct conversion *conversion = user;
    const struct decoding *decoding = conversion->state;
    bool is_same = false;
    if (offset + count <= decoding->earlier_status.bytes &&
        !file_holds(decoding->earlier, offset, (struct view){bytes, count}, &is_same, failure))
        return failure->status == FLACUDA_ERROR_IO &&
               resume_refuse(conversion, "cannot be read", failure);
    return is_same || refuse_as_different(conversion, failure);
}

static bool delete_input_and_skip(struct conversion *conversion, struct failure *failure) {
    const struct decoding *decoding = conversion->state;
    return run_has(conversion->run, FLACUDA_DRY_RUN) ||
           (decoded_output_read_back(conversion, decoding->earlier, failure) &&
            resume_delete_input(conversion, decoding->earlier, &decoding->earlier_status, failure));
}

static bool finish_comparison(struct conversion *conversion, struct failure *failure) {
    const struct decoding *decoding = conversion->state;
    if (decoding->earlier_status.bytes != pcm_writer_bytes(&decoding->pcm, decoding->pcm.samples))
        return refuse_as_different(conversion, failure);
    if (!conversion_finish_input(conversion, failure) ||
        (input_is_at_stake(conversion) &&
         !(decoded_output_note_losses(conversion, decoding->earlier, failure) &&
           check_nothing_is_lost(conversion, failure))))
        return false;
    conversion->samples = 0;
    return input_is_at_stake(conversion) ? delete_input_and_skip(conversion, failure)
                                         : conversion_skip_existing(conversion, failure);
}

static bool finish_spot_check(struct conversion *conversion, struct failure *failure) {
    const struct pcm_writer *pcm = &((const struct decoding *)conversion->state)->pcm;
    conversion->samples = 0;
    return pcm_writer_write_envelope(pcm, pcm->sink, conversion->range.samples, failure) &&
           conversion_skip_existing(conversion, failure);
}

// A power cut can keep a file's time and size, and leave zeros for its data.
static bool audio_ends_in_zeros(const struct decoding *decoding, uint64_t samples) {
    uint8_t last[SPOT_CHECK_END_BYTES];
    const uint64_t end = pcm_writer_offset(&decoding->pcm, samples);
    const size_t count = (size_t)LESSER(end - pcm_writer_offset(&decoding->pcm, 0), sizeof last);
    return !file_read_at(decoding->earlier, end - count, last, count, &(struct failure){0}) ||
           view_is_zero((struct view){last, count});
}

static bool times_show_it_is_finished(const struct conversion *conversion) {
    const struct decoding *decoding = conversion->state;
    const uint64_t samples = conversion->range.samples;
    return resume_times_match(conversion, &decoding->earlier_status) &&
           samples != FLACUDA_UNKNOWN_LENGTH &&
           decoding->earlier_status.bytes == pcm_writer_bytes(&decoding->pcm, samples) &&
           !audio_ends_in_zeros(decoding, samples);
}

bool resume_decoding(struct conversion *conversion, struct failure *failure) {
    struct decoding *decoding = conversion->state;
    if (input_is_at_stake(conversion) && !check_nothing_is_lost(conversion, failure))
        return false;
    if (!resume_open(conversion, &decoding->earlier, &decoding->earlier_status, failure))
        return false;
    conversion->finish = finish_comparison;
    if (!input_is_at_stake(conversion) && times_show_it_is_finished(conversion)) {
        conversion->stream.samples = LESSER(conversion->stream.samples, SPOT_CHECK_SAMPLES);
        decoding->pcm.writer.finish = NULL;
        conversion->finish = finish_spot_check;
    }
    const struct sink sink = {compare_bytes, conversion, .seekable = true, .in_any_order = true};
    return pcm_writer_start(&decoding->pcm, sink, conversion->range.expected_samples, failure);
}

bool resume_decoding_without_input(struct conversion *conversion, struct failure *failure) {
    struct file file;
    if (!resume_open(conversion, &file, &(struct file_status){0}, failure)) {
        file_close(&file);
        return false;
    }
    const struct input_options options = {.is_test = true, .no_channel_map = true};
    struct input *output = input_open(file, &options, failure);
    const bool is_whole = output && !input_facts(output)->is_flac;
    input_close(output);
    file_close(&file);
    return is_whole ? conversion_skip_existing(conversion, failure)
                    : resume_refuse(conversion, "is not a whole WAV or AIFF file", failure);
}
