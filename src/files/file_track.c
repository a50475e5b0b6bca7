#include "files/file_track.h"

#include <stdlib.h>

#include "engine/track.h"
#include "files/delete_input.h"
#include "files/encode_file.h"
#include "files/test_file.h"

struct file_track {
    struct track track;
    struct conversion conversion;
};

struct file_track_list {
    struct track_list list;
    struct file_run *run;
};

static const flacuda_seek_rule default_seek_rule = {
    .size = sizeof default_seek_rule, .kind = FLACUDA_SEEK_EVERY_SECONDS, .value = 10};

static struct conversion *conversion_of(struct track *track) {
    return &((struct file_track *)track)->conversion;
}

static struct file_run *run_of(struct track_list *list) {
    return ((struct file_track_list *)list)->run;
}

static bool plan_header(struct track *track, struct failure *failure) {
    struct conversion *conversion = conversion_of(track);
    const struct file_run *run = conversion->run;
    struct input_facts *facts = input_facts(conversion->input);
    if (run_has(run, FLACUDA_CUSTOM_SEEK_TABLE)) {
        track->seek_rules = run->seek_rules;
        track->seek_rule_count = run->seek_rule_count;
    } else if (facts->flac.seek_table.size && !conversion->range.first) {
        track->kept_seek_table = &facts->flac.seek_table;
    } else {
        track->seek_rules = &default_seek_rule;
        track->seek_rule_count = 1;
    }
    track->padding_bytes = conversion_padding_bytes(conversion);
    track->blocks = &facts->blocks;
    range_drop_blocks(&conversion->range, &facts->blocks, &conversion->warnings);
    return block_list_set_vendor(&facts->blocks, run->vendor, failure);
}

static bool plan_track(struct track *track, struct failure *failure) {
    struct conversion *conversion = conversion_of(track);
    const flacuda_settings *settings = &conversion->run->settings;
    const struct input_facts *facts = input_facts(conversion->input);
    if (!plan_make(&track->plan, facts->format, settings, failure) || !plan_header(track, failure))
        return false;
    const char *exception = plan_subset_exception(&track->plan);
    if (exception && !settings->lax)
        warnings_add(&conversion->warnings, "the output is outside FLAC's streamable subset: %s",
                     exception);
    track->samples = conversion->range.samples;
    track->expected_samples = conversion->range.expected_samples;
    track->random_access = facts->random_access;
    track->md5 = settings->md5;
    track->verify = settings->verify || input_is_at_stake(conversion);
    track->checksum = input_is_at_stake(conversion);
    return true;
}

static bool prepare_track(struct track *track, struct failure *failure) {
    struct conversion *conversion = conversion_of(track);
    if (!encode_file_prepare_input(conversion, failure))
        return false;
    if (!conversion->input)
        return true; // a dry run of a pipe
    if (!plan_track(track, failure) || !encode_file_prepare_output(conversion, failure))
        return false;
    track->seekable = conversion->output.seekable;
    return true;
}

static void end_track(struct track *track, const struct failure *failure) {
    conversion_end(conversion_of(track), failure);
    free(track);
}

static bool read_pcm(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    return conversion_read(conversion_of(track), position, samples, pcm, got, failure);
}

static bool write_flac(struct track *track, uint64_t offset, const void *bytes, size_t count,
                       struct failure *failure) {
    return output_write(&conversion_of(track)->output, offset, bytes, count, failure);
}

static void close_track(struct track *track, const struct track_summary *summary,
                        const struct failure *failure) {
    struct conversion *conversion = conversion_of(track);
    struct failure late_failure;
    if (summary) {
        conversion->summary = *summary;
        failure = encode_file_finish(conversion, &late_failure) ? NULL : &late_failure;
    }
    end_track(track, failure);
}

static struct track *open_track(struct track_list *list, size_t index) {
    struct file_run *run = run_of(list);
    struct file_track *file = malloc(sizeof *file);
    struct failure failure;
    if (!file) {
        fail_out_of_memory(&failure);
        file_run_report_result(run, &(flacuda_file_result){.size = sizeof(flacuda_file_result),
                                                           .index = index,
                                                           .outcome = FLACUDA_FILE_FAILED,
                                                           .status = failure.status,
                                                           .message = failure.message});
        return NULL;
    }
    file->track = (struct track){.read = read_pcm, .write = write_flac, .close = close_track};
    const bool ready = conversion_begin(&file->conversion, run, index, &failure) &&
                       (run_has(run, FLACUDA_TEST_ONLY) ? test_file(&file->conversion, &failure)
                                                        : prepare_track(&file->track, &failure));
    if (ready && !run_has(run, FLACUDA_TEST_ONLY | FLACUDA_DRY_RUN))
        return &file->track;
    end_track(&file->track, ready ? NULL : &failure);
    return NULL;
}

static bool report_progress(struct track_list *list, uint64_t pcm_bytes_done, double fraction) {
    return file_run_report_progress(run_of(list), pcm_bytes_done, fraction);
}

bool convert_files(flacuda_context *context, struct file_run *run, struct failure *failure) {
    struct file_track_list files = {
        {.count = run->file_count, .open = open_track, .progress = report_progress}, run};
    return file_run_begin(run, engine_cancel_flag(context), failure) &&
           file_run_end(run, engine_run(context, &files.list, failure), failure);
}
