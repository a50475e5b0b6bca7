#include "files/decode_file.h"

#include "container/foreign_blocks.h"
#include "files/decoded_output.h"
#include "files/decoding.h"
#include "files/delete_input.h"
#include "files/destination.h"
#include "files/resume_decoding.h"

static bool prepare_input(struct conversion *conversion, struct failure *failure) {
    struct input_file *file = &conversion->input_file;
    if (!destination_locate(conversion, failure))
        return false;
    if (!input_file_open(file, conversion->paths.input, failure))
        return conversion->resumes && file->is_missing &&
               resume_decoding_without_input(conversion, failure);
    if (!destination_settle(conversion, failure))
        return false;
    if (run_has(conversion->run, FLACUDA_DRY_RUN) && !input_file_is_named(file))
        return true;
    if (!conversion_open_input(conversion, failure))
        return false;
    if (!input_facts(conversion->input)->is_flac)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a FLAC file can be decoded");
    return conversion_select_range(conversion, failure);
}

static bool take_original(const struct conversion *conversion, struct original *original,
                          struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_facts *facts = input_facts(conversion->input);
    if (!original_read(original, &facts->blocks, facts->format, failure))
        return false;
    if (!original->dialect)
        return !run_has(run, FLACUDA_KEEP_FOREIGN_METADATA) ||
               fail(failure, FLACUDA_ERROR_INPUT,
                    "it has no foreign metadata; --keep-foreign-metadata-if-present decodes it "
                    "all the same");
    block_list_drop_foreign(&facts->blocks);
    return original_is_of(original, run->options.container) ||
           fail(failure, FLACUDA_ERROR_ARGUMENT,
                "its foreign metadata is for %s, and another format was asked for",
                original_kind(original));
}

static bool outline_output(struct conversion *conversion, struct pcm_outline *outline,
                           struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct original *original = &((struct decoding *)conversion->state)->original;
    struct input_facts *facts = input_facts(conversion->input);
    if (run_keeps_foreign_metadata(run) && !take_original(conversion, original, failure))
        return false;
    *outline = (struct pcm_outline){.format = facts->format,
                                    .container = run->options.container,
                                    .names_speakers = !run_has(run, FLACUDA_NO_CHANNEL_MAP),
                                    .raw_big_endian = run->options.raw_big_endian,
                                    .raw_is_unsigned = run->options.raw_is_unsigned,
                                    .original = original->dialect ? original : NULL};
    const uint32_t bits = facts->format.bits;
    if (outline->container == FLACUDA_CONTAINER_RAW && bits % 8)
        warnings_add(&conversion->warnings, "each %u-bit value is written at the top of %u bits",
                     bits, 8 * VALUE_BYTES(facts->format));
    return block_list_take_channel_mask(&facts->blocks, facts->format.channels, &outline->mask,
                                        failure);
}

static void warn_of_doubt(struct conversion *conversion, const struct pcm_writer *pcm) {
    if (pcm->envelope.doubt)
        warnings_add(&conversion->warnings, "the output may differ from the original: %s",
                     pcm->envelope.doubt);
}

static void release_decoding(void *state) {
    struct decoding *decoding = state;
    original_free(&decoding->original);
    file_close(&decoding->earlier);
}

static bool plan_output(struct conversion *conversion, struct failure *failure) {
    struct decoding *decoding =
        conversion_attach(conversion, sizeof *decoding, release_decoding, failure);
    if (!decoding)
        return false;
    decoding->earlier = NO_FILE;
    struct pcm_outline outline;
    if (!outline_output(conversion, &outline, failure) ||
        !pcm_writer_init(&decoding->pcm, &outline, conversion->range.samples, failure))
        return false;
    warn_of_doubt(conversion, &decoding->pcm);
    conversion->stream.writer = &decoding->pcm.writer;
    conversion->stream.verify = conversion->run->settings.verify || input_is_at_stake(conversion);
    return !input_is_at_stake(conversion) || decoded_output_foresee(conversion, failure);
}

static bool finish_decoding(struct conversion *conversion, struct failure *failure) {
    const struct pcm_writer *pcm = &((struct decoding *)conversion->state)->pcm;
    struct output *output = &conversion->output;
    conversion->output_bytes = pcm_writer_bytes(pcm, pcm->samples);
    warn_of_doubt(conversion, pcm);
    if (!conversion_finish_input(conversion, failure) ||
        !output_flush(output, conversion->output_bytes, failure) ||
        (input_is_at_stake(conversion) &&
         !decoded_output_note_losses(conversion, output->file, failure)) ||
        !check_nothing_is_lost(conversion, failure))
        return false;
    if (output->kind != OUTPUT_FILE)
        return true;
    return input_is_at_stake(conversion)
               ? publish_and_delete_input(conversion, decoded_output_read_back, failure)
               : destination_publish(conversion, failure);
}

static bool start_decoding(struct conversion *conversion, struct failure *failure) {
    struct pcm_writer *pcm = &((struct decoding *)conversion->state)->pcm;
    struct sink sink = output_as_sink(&conversion->output);
    sink.in_any_order = sink.seekable;
    if (!sink.seekable && conversion->range.samples == FLACUDA_UNKNOWN_LENGTH &&
        pcm->envelope.head.count && !pcm->outline.original)
        warnings_add(&conversion->warnings,
                     "the length is unknown and the output cannot seek, so its header states 0");
    conversion->finish = finish_decoding;
    return conversion_check_warnings(conversion, failure) &&
           pcm_writer_start(pcm, sink, conversion->range.expected_samples, failure);
}

bool decode_file(struct conversion *conversion, struct failure *failure) {
    if (!prepare_input(conversion, failure))
        return false;
    if (!conversion->input)
        return true; // a dry run of a pipe
    if (!plan_output(conversion, failure))
        return false;
    if (conversion->resumes)
        return resume_decoding(conversion, failure);
    return check_nothing_is_lost(conversion, failure) &&
           (run_has(conversion->run, FLACUDA_DRY_RUN) ||
            (destination_open(conversion, failure) && start_decoding(conversion, failure)));
}
