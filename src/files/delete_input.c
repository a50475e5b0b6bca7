#include "files/delete_input.h"

#include "files/output_attributes.h"
#include "files/output_folders.h"
#include "files/read_back.h"
#include "files/retag.h"
#include "os/attributes.h"
#include "os/names.h"

// ---- Whether the input may go ----

static bool output_is_input(const struct conversion *conversion) {
    const struct file_status *input = &conversion->input_file.status;
    return conversion->output.exists && same_file(&conversion->output.status, input) &&
           (input->kind == FILE_REGULAR || input->kind == FILE_DISK);
}

bool decide_input_fate(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    if (output_is_input(conversion)) {
        if (conversion->output.kind != OUTPUT_FILE || run->decodes)
            return fail(failure, FLACUDA_ERROR_ARGUMENT, "the output is the input itself");
        if (conversion->resumes || run_has(run, FLACUDA_UPDATE))
            return run_has(run, FLACUDA_SKIP_EXISTING | FLACUDA_UPDATE)
                       ? conversion_skip_existing(conversion, failure)
                       : conversion_refuse_existing(conversion, failure);
        conversion->fate = INPUT_IS_REPLACED;
        return true;
    }
    if (run_has(run, FLACUDA_IN_PLACE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "only a file can be recompressed in place");
    if (run_has(run, FLACUDA_DELETE_INPUT) && input_file_is_named(&conversion->input_file))
        conversion->fate = INPUT_IS_DELETED;
    else if (conversion->resumes && !run_has(run, FLACUDA_SKIP_EXISTING))
        return conversion_refuse_existing(conversion, failure);
    return true;
}

// NULL if there is none.
static const char *reason_to_keep_input(const struct conversion *conversion) {
    const struct input_facts *facts = input_facts(conversion->input);
    const struct album *album = conversion->errand->album;
    if (album && album->split && album->split->reason_to_keep[0])
        return album->split->reason_to_keep;
    if ((conversion->range.is_partial && !conversion->errand->track) || facts->audio_left_behind)
        return "the output would lack some of its audio";
    if (facts->width_in_doubt)
        return "its header leaves the size of a sample in doubt";
    if (facts->metadata_left_behind)
        return "it may hold metadata that the output lacks or gets wrong";
    if (conversion->output.kind != OUTPUT_FILE)
        return "the output is not a file that can be read back";
    if (input_file_is_linked(&conversion->input_file) ||
        (conversion->fate == INPUT_IS_REPLACED && conversion->output.link_target))
        return "it is linked";
    return NULL;
}

// Keeps an input that was to be deleted. The conversion goes on.
static bool keep_input(struct conversion *conversion, const char *reason, struct failure *failure) {
    conversion->fate = INPUT_STAYS;
    warnings_add(&conversion->warnings, "the input is not deleted: %s", reason);
    return conversion_check_warnings(conversion, failure);
}

// Skips a file that was to be recompressed in place. Always returns false.
static bool leave_in_place(struct conversion *conversion, const char *reason,
                           struct failure *failure) {
    if (conversion->changes_blocks)
        warnings_add(&conversion->warnings, "the given tags and pictures are not added: %s",
                     reason);
    return conversion_check_warnings(conversion, failure) &&
           fail(failure, FLACUDA_OK, "%s", reason);
}

bool check_input_is_replaceable(struct conversion *conversion, struct failure *failure) {
    const struct input_facts *facts = input_facts(conversion->input);
    if (!facts->is_flac)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a FLAC file can be replaced by its output");
    if (run_has(conversion->run, FLACUDA_IN_PLACE) && !header_must_change(conversion) &&
        !conversion_loudness(conversion) &&
        block_list_has_vendor(&facts->blocks, conversion->run->vendor))
        return leave_in_place(conversion, "it was written by this version with these settings",
                              failure);
    return true;
}

bool check_nothing_is_lost(struct conversion *conversion, struct failure *failure) {
    const char *reason = input_is_at_stake(conversion) ? reason_to_keep_input(conversion) : NULL;
    if (!reason)
        return conversion_check_warnings(conversion, failure);
    if (conversion->fate == INPUT_IS_DELETED)
        return keep_input(conversion, reason, failure);
    if (!run_has(conversion->run, FLACUDA_IN_PLACE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the input is not replaced: %s", reason);
    warnings_add(&conversion->warnings, "the input is not replaced: %s", reason);
    return leave_in_place(conversion, reason, failure);
}

// ---- The steps that deleting and replacing share ----

static bool copy_input_ownership(const struct conversion *conversion, struct file output,
                                 struct failure *failure) {
    const struct input_file *input = &conversion->input_file;
    return copy_ownership(input->file, &input->status, output, failure);
}

// ---- Deleting ----

// Gives the output the input's owner, attributes and permissions. If the output cannot have the
// owner or an attribute, the input is kept.
static bool hand_over_ownership(struct conversion *conversion, struct file output,
                                struct failure *failure) {
    struct access access;
    find_output_access(conversion, &access);
    struct failure cause;
    const bool is_copied = copy_input_ownership(conversion, output, &cause);
    if (!access_apply(&access, output, failure))
        return false;
    if (is_copied)
        return true;
    return cause.status == FLACUDA_ERROR_RESOURCES ? fail_out_of_memory(failure)
                                                   : keep_input(conversion, cause.message, failure);
}

static bool check_output_lasts(const struct conversion *conversion, struct failure *failure) {
    const struct file_status *output = &conversion->checked_output;
    const char *path = conversion->output.path;
    if (!sync_folder_of(path, run_has(conversion->run, FLACUDA_CREATE_FOLDERS), failure))
        return false;
    struct file_status named;
    if (!status_of_name(path, &named) || !same_file(&named, output) ||
        !same_size_and_time(&named, output))
        return fail(failure, FLACUDA_ERROR_IO, "the input is not deleted: something replaced %s",
                    path);
    return true;
}

static bool remove_input(struct conversion *conversion, struct failure *failure) {
    struct input_file *input = &conversion->input_file;
    input_file_close(input); // NFS and FUSE only hide a file that is deleted while it is open
    if (!input_file_check_untouched(input, input->path, failure))
        return false;
    conversion->input_deleted = path_delete(input->path);
    return conversion->input_deleted ||
           fail_os(failure, "the output is complete, but the input cannot be deleted");
}

// `output` is the status of the file that was checked.
static bool delete_input(struct conversion *conversion, const struct file_status *output,
                         struct failure *failure) {
    conversion->checked_output = *output;
    conversion->awaits_deletion = true;
    return conversion->errand->album || delete_input_after_album(conversion, failure);
}

bool delete_input_after_album(struct conversion *conversion, struct failure *failure) {
    return !conversion->awaits_deletion ||
           (check_output_lasts(conversion, failure) && remove_input(conversion, failure));
}

bool delete_images(const struct album *album, struct failure *failure) {
    struct conversion *const *images = album->members;
    struct conversion *const *tracks = images + album->split->image_count;
    struct conversion *const *end = images + album->count;
    for (struct conversion *const *member = images; member < end; member++)
        if (member < tracks ? !input_is_at_stake(*member) : !(*member)->awaits_deletion)
            return true;
    for (struct conversion *const *track = tracks; track < end; track++)
        if (!check_output_lasts(*track, failure))
            return false;
    for (struct conversion *const *image = images; image < tracks; image++)
        if (!remove_input(*image, failure))
            return false;
    for (struct conversion *const *track = tracks; track < end; track++)
        (*track)->input_deleted = true;
    return true;
}

bool publish_and_delete_input(struct conversion *conversion, read_back_function *read_back,
                              struct failure *failure) {
    const struct input_file *input = &conversion->input_file;
    if (!set_output_times(conversion, failure) ||
        !hand_over_ownership(conversion, conversion->output.file, failure))
        return false;
    if (conversion->fate == INPUT_STAYS)
        return conversion_publish(conversion, failure);
    return read_back(conversion, conversion->output.file, failure) &&
           input_file_check_untouched(input, input->path, failure) &&
           conversion_publish(conversion, failure) &&
           delete_input(conversion, &conversion->output.draft.named, failure);
}

bool delete_input_for_earlier_output(struct conversion *conversion, struct file output,
                                     const struct file_status *status, struct failure *failure) {
    if (!hand_over_ownership(conversion, output, failure))
        return false;
    return conversion->fate == INPUT_STAYS ||
           (sync_output(output, failure) && delete_input(conversion, status, failure));
}

// ---- Replacing ----

static bool replace_input(struct conversion *conversion, struct failure *failure) {
    struct output *output = &conversion->output;
    input_file_close(&conversion->input_file); // SMB refuses to replace a file that is open
    if (!draft_reserve_name(&output->draft, failure) ||
        !sync_folder_of(output->path, false, failure) ||
        !input_file_check_untouched(&conversion->input_file, output->path, failure) ||
        !conversion_publish(conversion, failure))
        return false;
    // Should this fail, a power cut would at worst bring the old file back.
    sync_folder_of(output->path, false, &(struct failure){0});
    return true;
}

bool publish_in_place_of_input(struct conversion *conversion, const struct flac_writer *flac,
                               struct failure *failure) {
    if (run_has(conversion->run, FLACUDA_IN_PLACE) && !header_must_change(conversion) &&
        conversion->output_bytes >= conversion->input_file.status.bytes)
        return leave_in_place(conversion, "it would not get smaller", failure);
    const bool retags = retag_is_better(conversion, flac);
    return (!retags || retag(conversion, flac, failure)) && set_output_times(conversion, failure) &&
           copy_input_ownership(conversion, conversion->output.file, failure) &&
           set_output_access(conversion, failure) &&
           (retags ? retag_read_back(conversion, failure)
                   : sync_and_read_back(conversion->output.file, flac, conversion->run->cancelled,
                                        failure)) &&
           replace_input(conversion, failure);
}
