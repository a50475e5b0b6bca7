#include "files/destination.h"

#include "files/delete_input.h"
#include "files/output_attributes.h"
#include "files/output_folders.h"

bool destination_locate(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    struct output *output = &conversion->output;
    if (!output_locate(output, conversion->paths.output, failure))
        return false;
    if (!output_is_occupied(output))
        return true;
    if (output->kind == OUTPUT_FILE && !run_has(run, FLACUDA_DRY_RUN))
        remove_dead_draft(output->path);
    if (run_has(run, FLACUDA_IN_PLACE) ||
        (run_has(run, FLACUDA_UPDATE) && output->kind == OUTPUT_FILE))
        return true;
    if (run_has(run, FLACUDA_OVERWRITE) && !run_has(run, FLACUDA_SKIP_EXISTING))
        return true;
    conversion->resumes =
        output->kind == OUTPUT_FILE && run_has(run, FLACUDA_SKIP_EXISTING | FLACUDA_DELETE_INPUT);
    return conversion->resumes || conversion_refuse_existing(conversion, failure);
}

bool destination_settle(struct conversion *conversion, struct failure *failure) {
    if (!decide_input_fate(conversion, failure))
        return false;
    conversion->copies_access =
        input_is_at_stake(conversion) || (input_file_is_named(&conversion->input_file) &&
                                          !run_has(conversion->run, FLACUDA_NO_PRESERVE_MODTIME));
    return true;
}

static bool create_folders(const struct conversion *conversion, struct failure *failure) {
    const struct input_file *input = &conversion->input_file;
    return conversion->output.exists || !run_has(conversion->run, FLACUDA_CREATE_FOLDERS) ||
           create_folders_to(conversion->output.path,
                             input_file_is_named(input) ? input->path : NULL, failure);
}

bool destination_open(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    if (!create_folders(conversion, failure))
        return false;
    const struct draft_options options = {.permissions = draft_permissions(conversion),
                                          .try_nameless = run->nameless_drafts};
    return output_open(&conversion->output, options, run->cancelled, failure);
}

bool destination_publish(struct conversion *conversion, struct failure *failure) {
    return set_output_times(conversion, failure) && set_output_access(conversion, failure) &&
           conversion_publish(conversion, failure);
}
