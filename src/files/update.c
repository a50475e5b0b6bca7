#include "files/update.h"

#include "files/read_back.h"
#include "files/resume.h"

bool update_check_is_older(const struct conversion *conversion, const struct file_status *status,
                           struct failure *failure) {
    const struct input_file *input = &conversion->input_file;
    if (input->status.kind != FILE_REGULAR)
        return resume_refuse(conversion, "a pipe has no time to compare with it", failure);
    return compare_times(status->modified, input->status.modified) <= 0 ||
           fail(failure, FLACUDA_OK, "the output is newer: %s", conversion->output.path);
}

// A tagger can put the modification time back, but not the time of the last change.
static bool times_agree(const struct file_status *input, const struct file_status *status) {
    return compare_times(status->modified, input->modified) == 0 &&
           compare_times(status->changed, input->changed) > 0;
}

bool update_times_agree(const struct conversion *conversion, const struct file_status *status) {
    return times_agree(&conversion->input_file.status, status);
}

static bool is_whole_flac(const char *path) {
    struct file file = file_open(path);
    struct input *flac = file_is_open(file) ? open_flac(file, NULL, &(struct failure){0}) : NULL;
    const bool is_whole = flac && input_ends_with_last_frame(flac);
    input_close(flac);
    file_close(&file);
    return is_whole;
}

bool update_has_nothing_to_do(const char *output, const char *input, const char *sheet) {
    struct file_status of_output, of_input, of_sheet;
    if (!output || !input || !status_of_target(output, &of_output) ||
        of_output.kind != FILE_REGULAR || !status_of_target(input, &of_input) ||
        !status_of_target(sheet ? sheet : input, &of_sheet))
        return false;
    return compare_times(of_output.modified, of_input.modified) > 0 ||
           (times_agree(&of_input, &of_output) &&
            compare_times(of_output.changed, of_sheet.changed) > 0 && is_whole_flac(output));
}

static bool is_up_to_date(const struct conversion *conversion, struct input *output,
                          const struct file_status *status, const struct stream_header *draft) {
    const struct input_facts *facts = input_facts(output);
    const struct streaminfo *info = &facts->flac.info;
    const bool is_same =
        draft ? streaminfo_has_md5(info) && streaminfo_same_audio(info, &draft->info) &&
                    block_list_equal(&facts->blocks, draft->blocks)
              : !conversion->errand->album && update_times_agree(conversion, status);
    return is_same && (input_ends_with_last_frame(output) ||
                       decode_to_end(output, conversion->run->cancelled, &(uint64_t){0},
                                     &(struct failure){0}));
}

static bool check_file_is_stale(const struct conversion *conversion, struct file file,
                                const struct file_status *status, const struct stream_header *draft,
                                struct failure *failure) {
    struct input *output = open_flac(file, conversion->run->cancelled, failure);
    if (!output) {
        if (failure->status != FLACUDA_ERROR_INPUT && failure->status != FLACUDA_ERROR_UNSUPPORTED)
            return false;
        return run_has(conversion->run, FLACUDA_OVERWRITE)
                   ? update_check_is_older(conversion, status, failure)
                   : resume_refuse(conversion, "is not FLAC", failure);
    }
    const bool is_stale =
        update_check_is_older(conversion, status, failure) &&
        (!is_up_to_date(conversion, output, status, draft) ||
         fail(failure, FLACUDA_OK, "the output is up to date: %s", conversion->output.path));
    input_close(output);
    return is_stale;
}

bool update_check_is_stale(const struct conversion *conversion, const struct stream_header *draft,
                           struct failure *failure) {
    const char *path = conversion->output.path;
    if (!run_has(conversion->run, FLACUDA_UPDATE) || conversion->output.kind != OUTPUT_FILE)
        return true;
    struct file file = file_open(path);
    struct file_status status;
    if (!file_is_open(file) && os_last_error() == OS_ERROR_NOT_FOUND)
        return true;
    const bool is_stale = file_is_open(file) && status_of_file(file, &status)
                              ? check_file_is_stale(conversion, file, &status, draft, failure)
                              : fail_os(failure, "the output exists, but cannot be read: %s", path);
    file_close(&file);
    return is_stale;
}
