#include "files/encode_file.h"

#include <inttypes.h>

#include "base/array.h"
#include "container/ogg_writer.h"
#include "files/delete_input.h"
#include "files/destination.h"
#include "files/read_back.h"
#include "files/resume.h"
#include "files/retag.h"
#include "files/settle_blocks.h"
#include "files/update.h"
#include "pcm/md5_tap.h"

struct encoding {
    struct md5_tap md5;
    struct flac_writer flac;
    flacuda_seek_rule *seek_rules; // where a cue sheet adds to them
};

static const flacuda_seek_rule default_seek_rule = {
    .size = sizeof default_seek_rule, .kind = FLACUDA_SEEK_EVERY_SECONDS, .value = 10};

static bool prepare_input(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_file *file = &conversion->input_file;
    if (!destination_locate(conversion, failure))
        return false;
    if (!input_file_open(file, conversion->paths.input, failure))
        return conversion->resumes && file->is_missing && resume_without_input(conversion, failure);
    if (!destination_settle(conversion, failure) ||
        !update_check_is_stale(conversion, NULL, failure))
        return false;
    if (run_has(run, FLACUDA_DRY_RUN) && !input_file_is_named(file))
        return true;
    return conversion_open_input(conversion, failure) &&
           conversion_select_range(conversion, failure) &&
           settle_blocks(conversion, conversion->input, &conversion->changes_blocks, failure) &&
           (conversion->fate != INPUT_IS_REPLACED ||
            check_input_is_replaceable(conversion, failure));
}

static bool open_output(struct conversion *conversion, struct failure *failure) {
    if (conversion->errand->album && conversion->output.kind != OUTPUT_FILE)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the output of ReplayGain or a cue sheet must be a file");
    if (!destination_open(conversion, failure))
        return false;
    if (conversion->run->settings.md5 && !conversion->output.seekable)
        warnings_add(&conversion->warnings, "the output cannot seek, so the MD5 is not stored");
    return check_nothing_is_lost(conversion, failure);
}

// FLACUDA_ONLY_SAME_AUDIO: a file is overwritten only by one with the same samples.
static bool check_overwritten_audio(const struct conversion *conversion,
                                    const struct streaminfo *info, struct failure *failure) {
    const char *path = conversion->output.path;
    return !run_has(conversion->run, FLACUDA_ONLY_SAME_AUDIO) ||
           !conversion_may_overwrite(conversion) || !path_exists(path) ||
           states_same_audio(path, info) ||
           fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, and may hold other audio: %s",
                path);
}

// A part of the audio is held against its PCM.
static bool check_is_smaller(const struct conversion *conversion, struct failure *failure) {
    const uint64_t before = conversion->range.is_partial
                                ? conversion->samples * SAMPLE_BYTES(conversion->stream.format)
                                : input_bytes(conversion->input);
    return !run_has(conversion->run, FLACUDA_ONLY_SMALLER) || conversion->output_bytes < before ||
           fail(failure, FLACUDA_ERROR_INPUT,
                "it does not get smaller: %" PRIu64 " bytes would become %" PRIu64, before,
                conversion->output_bytes);
}

static bool read_back_flac(struct conversion *conversion, struct file file,
                           struct failure *failure) {
    const struct encoding *encoding = conversion->state;
    return sync_and_read_back(file, &encoding->flac, conversion->run->cancelled, failure);
}

static bool publish_flac(struct conversion *conversion, struct failure *failure) {
    const struct flac_writer *flac = &((struct encoding *)conversion->state)->flac;
    if (!update_check_is_stale(conversion, &flac->header, failure) ||
        !check_overwritten_audio(conversion, &flac->header.info, failure))
        return false;
    if (conversion->fate == INPUT_IS_REPLACED)
        return publish_in_place_of_input(conversion, flac, failure);
    if (conversion->fate == INPUT_IS_DELETED)
        return publish_and_delete_input(conversion, read_back_flac, failure);
    return destination_publish(conversion, failure);
}

// The tags take their room from the padding, unless its size was asked for.
static bool publish_with_gain(struct conversion *conversion, struct failure *failure) {
    struct flac_writer *flac = &((struct encoding *)conversion->state)->flac;
    const bool keeps_padding = run_has(conversion->run, FLACUDA_CUSTOM_PADDING);
    bool is_changed = false;
    if (!settle_gain(conversion, conversion->input, &is_changed, failure) ||
        (is_changed && !flac_writer_revise_header(flac, keeps_padding, failure)))
        return false;
    conversion->changes_blocks |= is_changed;
    conversion->output_bytes = flac_writer_bytes(flac);
    return output_flush(&conversion->output, conversion->output_bytes, failure) &&
           publish_flac(conversion, failure);
}

static bool finish_encoding(struct conversion *conversion, struct failure *failure) {
    const struct flac_writer *flac = &((struct encoding *)conversion->state)->flac;
    conversion->output_bytes = flac_writer_bytes(flac);
    if (!conversion_finish_input(conversion, failure) || !check_is_smaller(conversion, failure) ||
        !check_nothing_is_lost(conversion, failure) ||
        !output_flush(&conversion->output, conversion->output_bytes, failure))
        return false;
    if (conversion->output.kind != OUTPUT_FILE)
        return true;
    if (!conversion->errand->album)
        return publish_flac(conversion, failure);
    conversion->conclude = publish_with_gain;
    return true;
}

// Settles the blocks that the output is to have, and the plan of its frames.
static bool plan_output(struct conversion *conversion, struct plan *plan, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_facts *facts = input_facts(conversion->input);
    if (!plan_make(plan, facts->format, &run->settings, failure))
        return false;
    const char *exception = plan_subset_exception(plan);
    if (exception && !run->settings.lax)
        warnings_add(&conversion->warnings, "the output is outside FLAC's streamable subset: %s",
                     exception);
    return block_list_set_vendor(&facts->blocks, run->vendor, failure);
}

static struct flac_outline outline_output(const struct conversion *conversion) {
    const struct file_run *run = conversion->run;
    const struct input_facts *facts = input_facts(conversion->input);
    struct flac_outline outline = {.info = plan_streaminfo(&conversion->stream.plan),
                                   .samples = conversion->range.samples,
                                   .expected_samples = conversion->range.expected_samples,
                                   .blocks = &facts->blocks,
                                   .padding_bytes = conversion_padding_bytes(conversion)};
    if (run_has(run, FLACUDA_CUSTOM_SEEK_TABLE)) {
        outline.seek_rules = run->seek_rules;
        outline.seek_rule_count = run->seek_rule_count;
    } else if (facts->flac.seek_table.size && !conversion->range.first) {
        outline.kept_seek_table = &facts->flac.seek_table;
    } else {
        outline.seek_rules = &default_seek_rule;
        outline.seek_rule_count = 1;
    }
    return outline;
}

static bool add_seek_rule(struct encoding *encoding, size_t *count, flacuda_seek_rule rule,
                          struct failure *failure) {
    if (!ARRAY_MAKE_ROOM(encoding->seek_rules, *count, failure))
        return false;
    encoding->seek_rules[(*count)++] = rule;
    return true;
}

static bool add_cued_seek_points(const struct file_run *run, struct encoding *encoding,
                                 struct flac_outline *outline, struct failure *failure) {
    const struct cue_sheet *sheet = &run->given_sheet;
    if (!sheet->track_count || run_has(run, FLACUDA_NO_CUED_SEEK_POINTS))
        return true;
    flacuda_seek_rule cued = {.size = sizeof cued, .kind = FLACUDA_SEEK_AT_SAMPLE};
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < outline->seek_rule_count; i++)
        ok = add_seek_rule(encoding, &count, outline->seek_rules[i], failure);
    for (size_t t = 0; t < sheet->track_count; t++) {
        for (size_t i = 0; ok && i < sheet->tracks[t].index_count; i++) {
            cued.value =
                (double)cue_sample(&sheet->tracks[t].indexes[i], outline->info.format.sample_rate);
            ok = add_seek_rule(encoding, &count, cued, failure);
        }
    }
    outline->seek_rules = encoding->seek_rules;
    outline->seek_rule_count = count;
    return ok;
}

static bool init_writer(const struct conversion *conversion, struct encoding *encoding,
                        struct sink sink, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_facts *facts = input_facts(conversion->input);
    struct flac_writer *flac = &encoding->flac;
    struct flac_outline outline = outline_output(conversion);
    const bool is_in_place = run_has(run, FLACUDA_IN_PLACE);
    if (is_in_place ? !facts->is_ogg : !run_has(run, FLACUDA_OGG))
        return add_cued_seek_points(run, encoding, &outline, failure) &&
               flac_writer_init(flac, &outline, sink, failure);
    uint64_t serial = is_in_place ? facts->ogg_serial : OGG_SERIAL_BY_CONTENT;
    if (run_has(run, FLACUDA_CUSTOM_SERIAL_NUMBER))
        serial = (uint32_t)(run->options.serial_number + conversion->errand->file);
    block_list_put_tags_first(&facts->blocks);
    return ogg_writer_init(flac, &outline, serial, sink, failure);
}

static void release_encoding(void *state) {
    free(((struct encoding *)state)->seek_rules);
    flac_writer_free(&((struct encoding *)state)->flac);
}

static bool start_encoding(struct conversion *conversion, struct failure *failure) {
    const flacuda_settings *settings = &conversion->run->settings;
    const struct sink sink = output_as_sink(&conversion->output);
    struct encoding *encoding =
        conversion_attach(conversion, sizeof *encoding, release_encoding, failure);
    if (!encoding || !init_writer(conversion, encoding, sink, failure))
        return false;
    struct stream *stream = &conversion->stream;
    stream->writer = &encoding->flac.writer;
    stream->held_bytes = encoding->flac.header_bytes;
    stream->verify = settings->verify || input_is_at_stake(conversion);
    stream->checksum = encoding->flac.keeps_checksum = input_is_at_stake(conversion);
    if (settings->md5 && sink.seekable) {
        // The tap that checks a FLAC input's MD5 serves the output too.
        if (!stream->taps)
            stream->taps = md5_tap_init(&encoding->md5);
        encoding->flac.md5 = ((struct md5_tap *)stream->taps)->digest;
    }
    conversion->finish = finish_encoding;
    return sink.seekable || flac_writer_write_header(&encoding->flac, failure);
}

bool encode_file(struct conversion *conversion, struct failure *failure) {
    if (!prepare_input(conversion, failure))
        return false;
    if (!conversion->input)
        return true; // a dry run of a pipe
    struct plan plan;
    if (!plan_output(conversion, &plan, failure))
        return false;
    if (conversion->resumes)
        return resume_conversion(conversion, failure);
    conversion->stream.direction = TO_FLAC;
    conversion->stream.plan = plan;
    return check_nothing_is_lost(conversion, failure) &&
           (run_has(conversion->run, FLACUDA_DRY_RUN) ||
            (open_output(conversion, failure) && start_encoding(conversion, failure)));
}
