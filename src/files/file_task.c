#include "files/file_task.h"

#include <stdlib.h>
#include <string.h>

#include "os/access.h"
#include "os/identity.h"

enum { DEFAULT_PADDING_BYTES = 8192 };

static const flacuda_seek_rule default_seek_rule = {
    .size = sizeof default_seek_rule, .kind = FLACUDA_SEEK_EVERY_SECONDS, .value = 10};

static bool check_claim(const struct file_task *task, struct failure *failure) {
    const struct claim *claim = &task->run->claims[task->index];
    const char *rival = file_run_input_name(task->run, claim->rival);
    switch (claim->verdict) {
    case CLAIM_GRANTED:
        break;
    case CLAIM_REPEATED:
        return fail(failure, FLACUDA_OK, "it is listed more than once");
    case CLAIM_SHARED_INPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "it can be read only once");
    case CLAIM_SHARED_OUTPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "it would have the same output as %s", rival);
    case CLAIM_OUTPUT_IS_INPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "its output would replace the input %s",
                    rival);
    }
    return true;
}

static bool refuse_existing_output(const struct file_task *task, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_EXISTS, "the output exists: %s", task->output.path);
}

static bool find_output(struct file_task *task, const char *path, struct failure *failure) {
    const struct file_run *run = task->run;
    if (!output_locate(&task->output, path, failure))
        return false;
    if (!output_is_occupied(&task->output))
        return true;
    if (task->output.kind == OUTPUT_FILE && !run_has(run, FLACUDA_DRY_RUN))
        remove_dead_draft(task->output.path);
    if (run_has(run, FLACUDA_IN_PLACE))
        return true;
    if (run_has(run, FLACUDA_OVERWRITE) && !run_has(run, FLACUDA_SKIP_EXISTING))
        return true;
    task->resumes = task->output.kind == OUTPUT_FILE &&
                    run_has(run, FLACUDA_SKIP_EXISTING | FLACUDA_DELETE_INPUT);
    return task->resumes || refuse_existing_output(task, failure);
}

static bool decide_fate(struct file_task *task, struct failure *failure) {
    const struct original *original = &task->original;
    const struct output *output = &task->output;
    const bool is_own_output =
        output->exists && same_file(&output->status, &original->status) &&
        (S_ISREG(original->status.st_mode) || S_ISBLK(original->status.st_mode));
    if (is_own_output && output->kind != OUTPUT_FILE)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the output is the input itself");
    if (is_own_output && task->resumes)
        return run_has(task->run, FLACUDA_SKIP_EXISTING) ? file_task_skip_as_done(task, failure)
                                                         : refuse_existing_output(task, failure);
    if (is_own_output) {
        task->fate = INPUT_IS_REPLACED;
        return true;
    }
    if (run_has(task->run, FLACUDA_IN_PLACE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "only a file can be recompressed in place");
    if (run_has(task->run, FLACUDA_DELETE_INPUT) && original_is_named_file(original))
        task->fate = INPUT_IS_DELETED;
    else if (task->resumes && !run_has(task->run, FLACUDA_SKIP_EXISTING))
        return refuse_existing_output(task, failure);
    return true;
}

struct input_options file_task_input_options(const struct file_task *task) {
    const struct file_run *run = task->run;
    struct input_options options = {.raw = run->options.raw ? &run->raw : NULL,
                                    .ignore_chunk_sizes = run_has(run, FLACUDA_IGNORE_CHUNK_SIZES),
                                    .trust_chunk_sizes = run_has(run, FLACUDA_TRUST_CHUNK_SIZES),
                                    .trust_frames = run_has(run, FLACUDA_TRUST_FRAMES),
                                    .charset = run->options.charset,
                                    .no_channel_map = run_has(run, FLACUDA_NO_CHANNEL_MAP),
                                    .is_test = run_has(run, FLACUDA_TEST_ONLY),
                                    .cancelled = run->cancelled};
    // The header goes first into a pipe, so it can have a length only if that is known now.
    options.needs_length = output_is_pipe(&task->output) || range_counts_back(&run->options);
    if (run_has(run, FLACUDA_KEEP_FOREIGN_METADATA))
        options.foreign_metadata = FOREIGN_KEEP;
    else if (run_has(run, FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT))
        options.foreign_metadata = FOREIGN_KEEP_IF_PRESENT;
    return options;
}

bool file_task_open_input(struct file_task *task, struct failure *failure) {
    const struct input_options options = file_task_input_options(task);
    if (!original_wait_for_writer(&task->original, task->run->cancelled, failure))
        return false;
    task->input = input_open(task->original.fd, &options, failure);
    return task->input;
}

static bool apply_given_blocks(struct file_task *task, struct failure *failure) {
    struct input_facts *facts = input_facts(task->input);
    if (!block_list_apply(&facts->blocks, &task->run->given_blocks, &task->changes_blocks, failure))
        return false;
    task->changes_blocks |= facts->text_was_converted;
    return true;
}

static bool check_replaceable(struct file_task *task, struct failure *failure) {
    const struct file_run *run = task->run;
    const struct input_facts *facts = input_facts(task->input);
    if (!facts->is_flac)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a FLAC file can be replaced by its output");
    const bool keeps_padding = !run_has(run, FLACUDA_CUSTOM_PADDING) ||
                               run->metadata.padding_bytes == facts->padding_bytes;
    if (run_has(run, FLACUDA_IN_PLACE) && keeps_padding && !task->changes_blocks &&
        block_list_has_vendor(&facts->blocks, run->vendor))
        return file_task_leave_in_place(task, "it was written by this version with these settings",
                                        failure);
    return true;
}

// A cue sheet, and the chunks that `flac -d` restores a container from, count samples.
static bool describes_whole_input(const struct block *block) {
    if (block->type == BLOCK_APPLICATION && block->bytes >= 4)
        return !memcmp(block->body, "riff", 4) || !memcmp(block->body, "aiff", 4) ||
               !memcmp(block->body, "w64 ", 4);
    return block->type == BLOCK_CUESHEET;
}

static void drop_blocks_about_whole_input(struct file_task *task, struct block_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (describes_whole_input(&list->blocks[i]))
            free(list->blocks[i].body);
        else
            list->blocks[kept++] = list->blocks[i];
    }
    if (kept < list->count)
        file_task_warn(
            task, "a cue sheet or foreign metadata is left behind: it describes the whole audio");
    list->count = kept;
}

static bool plan_header(struct file_task *task, struct failure *failure) {
    const struct file_run *run = task->run;
    struct input_facts *facts = input_facts(task->input);
    struct track *track = &task->track;
    if (run_has(run, FLACUDA_CUSTOM_SEEK_TABLE)) {
        track->seek_rules = run->metadata.seek_rules;
        track->seek_rule_count = run->metadata.seek_rule_count;
    } else if (facts->flac.seek_table.size && !task->range.first) {
        track->kept_seek_table = &facts->flac.seek_table;
    } else {
        track->seek_rules = &default_seek_rule;
        track->seek_rule_count = 1;
    }
    if (run_has(run, FLACUDA_CUSTOM_PADDING))
        track->padding_bytes = run->metadata.padding_bytes;
    else
        track->padding_bytes = facts->is_flac ? facts->padding_bytes : DEFAULT_PADDING_BYTES;

    track->blocks = &facts->blocks;
    if (task->range.is_partial)
        drop_blocks_about_whole_input(task, &facts->blocks);
    return block_list_set_vendor(&facts->blocks, run->vendor, failure);
}

static bool read_pcm(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    const struct file_task *task = (struct file_task *)track;
    return file_run_check_alive(task->run, failure) &&
           range_read(&task->range, task->input, position, samples, pcm, got, failure);
}

static bool write_flac(struct track *track, uint64_t offset, const void *bytes, size_t count,
                       struct failure *failure) {
    return output_write(&((struct file_task *)track)->output, offset, bytes, count, failure);
}

static bool plan_track(struct file_task *task, struct failure *failure) {
    const struct file_run *run = task->run;
    const struct input_facts *facts = input_facts(task->input);
    struct track *track = &task->track;
    if (!range_select(&task->range, &run->options, facts, failure) ||
        !plan_make(&track->plan, facts->format, &run->settings, failure) ||
        !plan_header(task, failure))
        return false;
    const char *exception = plan_subset_exception(&track->plan);
    if (exception && !run->settings.lax)
        file_task_warn(task, "the output is outside FLAC's streamable subset: %s", exception);
    track->samples = task->range.samples;
    track->expected_samples = task->range.expected_samples;
    track->random_access = facts->random_access;
    track->md5 = run->settings.md5;
    track->verify = run->settings.verify || task->fate != INPUT_STAYS;
    track->checksum = task->fate != INPUT_STAYS;
    return true;
}

// Even as a draft, the audio is open to no more people than the input is. It stays private if
// finish.c is to set its permissions; otherwise the umask has its say.
static mode_t draft_mode(const struct file_task *task) {
    const struct original *original = &task->original;
    if (task->copies_access || task->output.exists)
        return S_IRUSR | S_IWUSR;
    if (!S_ISREG(original->status.st_mode) || run_has(task->run, FLACUDA_NO_PRESERVE_MODTIME))
        return DEFFILEMODE;
    struct access access;
    access_read(&access, original->fd, NULL, &original->status);
    return (access_mode_for_any_group(&access) & DEFFILEMODE) | S_IRUSR | S_IWUSR;
}

static bool open_output(struct file_task *task, struct failure *failure) {
    const struct file_run *run = task->run;
    const struct draft_options options = {.mode = draft_mode(task),
                                          .try_nameless = run->nameless_drafts,
                                          .create_folders = run_has(run, FLACUDA_CREATE_FOLDERS),
                                          .mirrored =
                                              task->copies_access ? task->original.path : NULL};
    if (!output_open(&task->output, options, run->cancelled, failure))
        return false;
    task->track.seekable = task->output.seekable;
    if (task->track.md5 && !task->track.seekable)
        file_task_warn(task, "the output cannot seek, so the MD5 is not stored");
    return file_task_review(task, failure);
}

static bool prepare(struct file_task *task, flacuda_file file, struct failure *failure) {
    const struct file_run *run = task->run;
    if (!find_output(task, file.output, failure))
        return false;
    if (!original_open(&task->original, file.input, failure))
        return task->resumes && task->original.is_missing &&
               file_task_resume_without_input(task, failure);
    if (!decide_fate(task, failure))
        return false;
    task->copies_access = task->fate != INPUT_STAYS || (original_is_named_file(&task->original) &&
                                                        !run_has(run, FLACUDA_NO_PRESERVE_MODTIME));
    const bool is_dry = run_has(run, FLACUDA_DRY_RUN);
    if (is_dry && !original_is_named_file(&task->original))
        return true; // to look into a pipe is to use it up
    if (!file_task_open_input(task, failure) || !apply_given_blocks(task, failure) ||
        (task->fate == INPUT_IS_REPLACED && !check_replaceable(task, failure)) ||
        !plan_track(task, failure))
        return false;
    if (task->resumes)
        return file_task_resume(task, failure);
    return file_task_review(task, failure) && (is_dry || open_output(task, failure));
}

struct track *file_task_open(struct track_list *list, size_t index) {
    struct file_run *run = (struct file_run *)list;
    struct file_task *task = malloc(sizeof *task);
    struct failure failure;
    if (!task) {
        fail_out_of_memory(&failure);
        file_run_report_result(run, &(flacuda_file_result){.size = sizeof(flacuda_file_result),
                                                           .index = index,
                                                           .outcome = FLACUDA_FILE_FAILED,
                                                           .status = failure.status,
                                                           .message = failure.message});
        return NULL;
    }
    *task = (struct file_task){
        .track = {.read = read_pcm, .write = write_flac, .close = file_task_close},
        .run = run,
        .index = index,
        .output.draft.fd = -1};
    const flacuda_file file = file_at(run->files, index, run->options.flags);
    const bool ready = file_run_check_alive(run, &failure) && check_claim(task, &failure) &&
                       (run_has(run, FLACUDA_TEST_ONLY) ? file_task_test(task, file.input, &failure)
                                                        : prepare(task, file, &failure));
    if (ready && !run_has(run, FLACUDA_TEST_ONLY | FLACUDA_DRY_RUN))
        return &task->track;
    file_task_end(task, ready ? NULL : &failure);
    return NULL;
}
