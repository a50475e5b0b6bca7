#include "files/conversion.h"

#include <stdlib.h>
#include <string.h>

#include "os/pipe.h"

enum { DEFAULT_PADDING_BYTES = 8192 };

struct conversion *conversion_create(struct file_run *run, const struct errand *errand) {
    struct conversion *conversion = malloc(sizeof *conversion);
    if (!conversion)
        return NULL;
    *conversion = (struct conversion){
        .run = run, .errand = errand, .paths = run->files[errand->file], .output = NO_OUTPUT};
    if (errand->image)
        conversion->paths.input = errand->image->path;
    return conversion;
}

struct input *conversion_parse_input(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_options options = file_run_input_options(run);
    options.header_health = &conversion->header_health;
    // No MD5 covers a track alone.
    if (conversion->errand->track && conversion->fate != INPUT_STAYS)
        options.asks_libflac = LIBFLAC_ALWAYS;
    // The header goes first into a pipe, so it can state the length only if that is known now.
    options.needs_length = output_is_pipe(&conversion->output) ||
                           range_counts_back(&run->options) || run->options.cue_sheet;
    const struct input_file *file = &conversion->input_file;
    return input_open_source(source_of_file(file->file, &file->status, run->cancelled), &options,
                             failure);
}

bool conversion_open_input(struct conversion *conversion, struct failure *failure) {
    if (!input_file_wait(&conversion->input_file, conversion->run->cancelled, failure))
        return false;
    conversion->input = conversion_parse_input(conversion, failure);
    return conversion->input;
}

static bool select_track(struct conversion *conversion, struct failure *failure) {
    const struct track *track = conversion->errand->track;
    conversion->range = (struct range){.first = track->cut->start - track->image->start,
                                       .samples = track->cut->end - track->cut->start,
                                       .is_partial = true};
    if (track->cut->end > track->image->end)
        conversion->reel = (struct reel){.run = conversion->run, .image = track->image};
    return image_check_unchanged(track->image, &conversion->input_file, failure);
}

bool conversion_select_range(struct conversion *conversion, struct failure *failure) {
    const struct input_facts *facts = input_facts(conversion->input);
    if (conversion->errand->track
            ? !select_track(conversion, failure)
            : !range_select(&conversion->range, &conversion->run->options, facts, failure))
        return false;
    if (conversion->reel.image) {
        conversion->stream = (struct stream){
            .format = facts->format, .samples = conversion->range.samples, .direction = TO_PCM};
        return true;
    }
    conversion->stream = (struct stream){.format = facts->format,
                                         .samples = conversion->range.samples,
                                         .random_access = facts->random_access,
                                         .first_sample = conversion->range.first,
                                         .direction = TO_PCM};
    // A salvage of a pipe needs the MD5 as soon as the frames end, to know whether more are owed.
    const bool hashes_itself =
        run_has(conversion->run, FLACUDA_SALVAGE) && facts->samples == FLACUDA_UNKNOWN_LENGTH;
    struct md5_tap *md5 =
        conversion->range.is_partial || hashes_itself ? NULL : input_share_md5(conversion->input);
    conversion->stream.taps = md5 ? &md5->tap : NULL;
    return input_share_frames(conversion->input, conversion->range.first,
                              &conversion->stream.frames, failure);
}

void *conversion_attach(struct conversion *conversion, size_t bytes, void (*release)(void *state),
                        struct failure *failure) {
    conversion->release = release;
    conversion->state = calloc(1, bytes);
    if (!conversion->state)
        fail_out_of_memory(failure);
    return conversion->state;
}

void conversion_detach(struct conversion *conversion) {
    if (conversion->state)
        conversion->release(conversion->state);
    free(conversion->state);
    conversion->state = NULL;
}

bool conversion_read(struct conversion *conversion, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    if (!file_run_check_alive(conversion->run, failure))
        return false;
    if (!conversion->reel.image)
        return range_read(&conversion->range, conversion->input, position, samples, pcm, got,
                          failure);
    *got = samples;
    return reel_read(&conversion->reel, conversion->errand->track->cut->start + position, samples,
                     pcm, failure);
}

// A pipe that Ctrl-C has cut short must not be taken for the whole audio.
static bool check_not_interrupted(const struct conversion *conversion, struct failure *failure) {
    return (conversion->input_file.status.kind == FILE_REGULAR ||
            pipe_check_end_is_no_interrupt(conversion->run->cancelled, failure)) &&
           file_run_check_alive(conversion->run, failure);
}

bool conversion_finish_input(struct conversion *conversion, struct failure *failure) {
    return range_finish(&conversion->range, conversion->input, conversion->samples, failure) &&
           input_finish(conversion->input, failure) && check_not_interrupted(conversion, failure) &&
           input_file_check_unchanged(&conversion->input_file, failure);
}

size_t conversion_padding_bytes(const struct conversion *conversion) {
    const struct input_facts *facts = input_facts(conversion->input);
    if (run_has(conversion->run, FLACUDA_CUSTOM_PADDING))
        return conversion->run->padding_bytes;
    return facts->is_flac ? facts->padding_bytes : DEFAULT_PADDING_BYTES;
}

bool conversion_publish(struct conversion *conversion, struct failure *failure) {
    const bool may_replace =
        conversion->fate == INPUT_IS_REPLACED || conversion_may_overwrite(conversion);
    conversion->is_published = draft_publish(&conversion->output.draft, may_replace, failure);
    return conversion->is_published;
}

bool conversion_skip_existing(const struct conversion *conversion, struct failure *failure) {
    return fail(failure, FLACUDA_OK, "the output exists: %s", conversion->output.path);
}

bool conversion_refuse_existing(const struct conversion *conversion, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_EXISTS, "the output exists: %s", conversion->output.path);
}

size_t conversion_list_warnings(const struct conversion *conversion,
                                const char *texts[2 * MAX_WARNINGS]) {
    size_t count = 0;
    if (conversion->input && !conversion->errand->track) {
        const struct warnings *of_input = &input_facts(conversion->input)->warnings;
        for (size_t i = 0; i < of_input->count; i++)
            texts[count++] = of_input->texts[i];
    }
    for (size_t i = 0; i < conversion->warnings.count; i++)
        texts[count++] = conversion->warnings.texts[i];
    return count;
}

bool conversion_check_warnings(const struct conversion *conversion, struct failure *failure) {
    const char *texts[2 * MAX_WARNINGS];
    if (!run_has(conversion->run, FLACUDA_WARNINGS_AS_ERRORS) ||
        !conversion_list_warnings(conversion, texts))
        return true;
    return fail(failure, FLACUDA_ERROR_INPUT, "a warning counts as an error: %s", texts[0]);
}

static void describe_health(const struct stored_flac *flac, flacuda_file_result *result) {
    const struct flac_health *health = &flac->health;
    result->health = health->state;
    result->damage = health->damage;
    result->damage_count = health->damage_count;
    memcpy(result->md5, flac->info.md5, MD5_BYTES);
    if (health->fault.status && result->status == FLACUDA_OK) {
        const bool is_written = result->outcome != FLACUDA_FILE_SKIPPED;
        result->outcome = is_written ? FLACUDA_FILE_SALVAGED : FLACUDA_FILE_FAILED;
        result->status = health->fault.status;
        result->message = health->fault.message;
    }
}

static uint64_t share_of_input(const struct conversion *conversion) {
    const uint64_t bytes = input_bytes(conversion->input);
    const struct track *track = conversion->errand->track;
    if (!track)
        return bytes;
    return (uint64_t)((double)bytes * (double)(track->cut->end - track->cut->start) /
                      (double)(track->image->end - track->image->start));
}

static flacuda_file_result describe(const struct conversion *conversion,
                                    const struct failure *failure) {
    flacuda_file_result result = {
        .size = sizeof result,
        .index = conversion->errand->listed,
        .output = conversion->paths.output,
        .message = "",
        .samples = conversion->samples,
        .output_bytes = failure && !conversion->is_published ? 0 : conversion->output_bytes,
        .input_deleted = conversion->input_deleted,
        .health = conversion->header_health};
    if (failure) {
        result.outcome = failure->status ? FLACUDA_FILE_FAILED : FLACUDA_FILE_SKIPPED;
        result.status = failure->status;
        result.message = failure->message;
    } else if (run_has(conversion->run, FLACUDA_DRY_RUN)) {
        const uint64_t samples = conversion->range.samples;
        result.outcome = FLACUDA_FILE_PLANNED;
        result.samples = samples == FLACUDA_UNKNOWN_LENGTH ? 0 : samples;
    } else if (run_has(conversion->run, FLACUDA_TEST_ONLY)) {
        result.outcome = FLACUDA_FILE_TESTED;
    } else if (conversion->errand->is_copy) {
        result.outcome = FLACUDA_FILE_COPIED;
        result.input_bytes = result.output_bytes;
    } else if (conversion->run->decodes) {
        result.outcome = FLACUDA_FILE_DECODED;
    }
    if (conversion->input) {
        const struct audio_format format = input_facts(conversion->input)->format;
        result.sample_rate = format.sample_rate;
        result.channels = format.channels;
        result.bits_per_sample = format.bits;
        result.pcm_bytes = result.samples * SAMPLE_BYTES(format);
        result.input_bytes = share_of_input(conversion);
        describe_health(&input_facts(conversion->input)->flac, &result);
    }
    return result;
}

static void report(const struct conversion *conversion, const struct failure *failure) {
    flacuda_file_result result = describe(conversion, failure);
    const char *warnings[2 * MAX_WARNINGS];
    result.warnings = warnings;
    // The run that wrote the output gave its warnings. They matter again only to a run that
    // deletes.
    if (!conversion->resumes || run_has(conversion->run, FLACUDA_DELETE_INPUT))
        result.warning_count = conversion_list_warnings(conversion, warnings);
    file_run_report_result(conversion->run, &result);
}

void conversion_end(struct conversion *conversion, const struct failure *failure) {
    output_close(&conversion->output, !failure);
    if (!conversion->errand->image)
        report(conversion, failure);
    conversion_detach(conversion);
    reel_close(&conversion->reel);
    input_close(conversion->input);
    input_file_close(&conversion->input_file);
    free(conversion);
}
