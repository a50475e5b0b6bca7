#include "files/encode_file.h"

#include "files/delete_input.h"
#include "files/output_attributes.h"
#include "files/read_back.h"
#include "files/resume.h"

static bool locate_output(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct output *output = &conversion->output;
    if (!output_locate(output, conversion->paths.output, failure))
        return false;
    if (!output_is_occupied(output))
        return true;
    if (output->kind == OUTPUT_FILE && !run_has(run, FLACUDA_DRY_RUN))
        remove_dead_draft(output->path);
    if (run_has(run, FLACUDA_IN_PLACE))
        return true;
    if (run_has(run, FLACUDA_OVERWRITE) && !run_has(run, FLACUDA_SKIP_EXISTING))
        return true;
    conversion->resumes =
        output->kind == OUTPUT_FILE && run_has(run, FLACUDA_SKIP_EXISTING | FLACUDA_DELETE_INPUT);
    return conversion->resumes || conversion_refuse_existing(conversion, failure);
}

static bool apply_given_blocks(struct conversion *conversion, struct failure *failure) {
    struct input_facts *facts = input_facts(conversion->input);
    if (!block_list_apply(&facts->blocks, &conversion->run->given_blocks,
                          &conversion->changes_blocks, failure))
        return false;
    conversion->changes_blocks |= facts->text_was_converted;
    return true;
}

bool encode_file_prepare_input(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct input_file *file = &conversion->input_file;
    if (!locate_output(conversion, failure))
        return false;
    if (!input_file_open(file, conversion->paths.input, failure))
        return conversion->resumes && file->is_missing && resume_without_input(conversion, failure);
    if (!decide_input_fate(conversion, failure))
        return false;
    conversion->copies_access =
        input_is_at_stake(conversion) ||
        (input_file_is_named(file) && !run_has(run, FLACUDA_NO_PRESERVE_MODTIME));
    if (run_has(run, FLACUDA_DRY_RUN) && !input_file_is_named(file))
        return true;
    return conversion_open_input(conversion, failure) && apply_given_blocks(conversion, failure) &&
           (conversion->fate != INPUT_IS_REPLACED ||
            check_input_is_replaceable(conversion, failure)) &&
           range_select(&conversion->range, &run->options, input_facts(conversion->input), failure);
}

static bool open_output(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    const struct draft_options options = {
        .permissions = draft_permissions(conversion),
        .try_nameless = run->nameless_drafts,
        .create_folders = run_has(run, FLACUDA_CREATE_FOLDERS),
        .mirrored = conversion->copies_access ? conversion->input_file.path : NULL};
    if (!output_open(&conversion->output, options, run->cancelled, failure))
        return false;
    if (run->settings.md5 && !conversion->output.seekable)
        warnings_add(&conversion->warnings, "the output cannot seek, so the MD5 is not stored");
    return check_nothing_is_lost(conversion, failure);
}

bool encode_file_prepare_output(struct conversion *conversion, struct failure *failure) {
    if (conversion->resumes)
        return resume_conversion(conversion, failure);
    return check_nothing_is_lost(conversion, failure) &&
           (run_has(conversion->run, FLACUDA_DRY_RUN) || open_output(conversion, failure));
}

// FLACUDA_ONLY_SAME_AUDIO: a file is overwritten only by one with the same samples.
static bool check_overwritten_audio(const struct conversion *conversion, struct failure *failure) {
    const char *path = conversion->output.path;
    return !run_has(conversion->run, FLACUDA_ONLY_SAME_AUDIO) ||
           !conversion_may_overwrite(conversion) || !path_exists(path) ||
           states_same_audio(path, &conversion->summary.info) ||
           fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, and may hold other audio: %s",
                path);
}

bool encode_file_finish(struct conversion *conversion, struct failure *failure) {
    if (!conversion_finish_input(conversion, conversion->summary.info.samples, failure) ||
        !check_nothing_is_lost(conversion, failure) ||
        !output_flush(&conversion->output, conversion->summary.output_bytes, failure))
        return false;
    if (conversion->output.kind != OUTPUT_FILE)
        return true;
    if (!check_overwritten_audio(conversion, failure))
        return false;
    if (conversion->fate == INPUT_IS_REPLACED)
        return publish_in_place_of_input(conversion, failure);
    if (conversion->fate == INPUT_IS_DELETED)
        return publish_and_delete_input(conversion, failure);
    return set_output_times(conversion, failure) && set_output_access(conversion, failure) &&
           conversion_publish(conversion, failure);
}
