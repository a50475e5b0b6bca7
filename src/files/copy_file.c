#include "files/copy_file.h"

#include "files/destination.h"
#include "files/resume.h"
#include "files/update.h"
#include "os/source.h"

enum { STEP_BYTES = 1 << 20 };

static bool check_reads(const struct source *source, struct failure *failure) {
    if (source->failure.status)
        *failure = source->failure;
    return !source->failure.status;
}

static bool compare_with_output(const struct conversion *conversion, struct source *input,
                                bool *is_same, struct failure *failure) {
    const char *path = conversion->output.path;
    struct file file = file_open(path);
    struct source output = {0};
    const bool ok = file_is_open(file)
                        ? source_open(&output, file, conversion->run->cancelled, failure)
                        : fail_os(failure, "the output exists, but cannot be read: %s", path);
    *is_same = ok && output.size == input->size;
    for (uint64_t at = 0; *is_same && at < input->size; at += STEP_BYTES) {
        const struct view view = source_view(input, at, STEP_BYTES);
        *is_same = view.count && source_matches(&output, at, view.bytes, view.count);
    }
    source_release(&output);
    file_close(&file);
    return ok && check_reads(input, failure) && check_reads(&output, failure);
}

// A mirror's cover or playlist may have been edited there, and holds nothing that would tell.
static bool keep_changed_copy(struct conversion *conversion, struct failure *failure) {
    warnings_add(&conversion->warnings,
                 "its copy differs, but an update replaces only FLAC files without -f: %s",
                 conversion->output.path);
    return conversion_check_warnings(conversion, failure) &&
           conversion_skip_existing(conversion, failure);
}

// Ends the conversion, unless the output that exists is to be replaced.
static bool check_earlier_copy(struct conversion *conversion, struct source *input,
                               struct failure *failure) {
    const struct file_status *output = &conversion->output.status;
    const bool updates = run_has(conversion->run, FLACUDA_UPDATE);
    if (!updates && !conversion->resumes)
        return true;
    bool is_same = update_times_agree(conversion, output) && output->bytes == input->size;
    if ((updates && !update_check_is_older(conversion, output, failure)) ||
        (!is_same && !compare_with_output(conversion, input, &is_same, failure)))
        return false;
    if (is_same)
        return conversion_skip_existing(conversion, failure);
    if (!updates)
        return resume_refuse(conversion, "is not a copy", failure);
    return run_has(conversion->run, FLACUDA_OVERWRITE) || keep_changed_copy(conversion, failure);
}

static bool write_copy(struct conversion *conversion, struct source *input,
                       struct failure *failure) {
    struct output *output = &conversion->output;
    if (!destination_open(conversion, failure))
        return false;
    for (struct view view; (view = source_view(input, conversion->output_bytes, STEP_BYTES)).count;
         conversion->output_bytes += view.count)
        if (!file_run_check_alive(conversion->run, failure) ||
            !output_write(output, conversion->output_bytes, view.bytes, view.count, failure))
            return false;
    return check_reads(input, failure) &&
           input_file_check_unchanged(&conversion->input_file, failure) &&
           output_flush(output, conversion->output_bytes, failure) &&
           (output->kind != OUTPUT_FILE || destination_publish(conversion, failure));
}

bool copy_file(struct conversion *conversion, struct failure *failure) {
    const struct file_run *run = conversion->run;
    const struct output *output = &conversion->output;
    struct input_file *file = &conversion->input_file;
    if (!destination_locate(conversion, failure) ||
        !input_file_open(file, conversion->paths.input, failure))
        return false;
    if (!input_file_is_named(file))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "only a regular file can be copied");
    if (output->exists && same_file(&output->status, &file->status))
        return conversion_skip_existing(conversion, failure);
    conversion->copies_access = !run_has(run, FLACUDA_NO_PRESERVE_MODTIME);
    struct source input;
    if (!source_open(&input, file->file, run->cancelled, failure))
        return false;
    const bool is_there = output->exists && output->kind == OUTPUT_FILE;
    const bool ok = (!is_there || check_earlier_copy(conversion, &input, failure)) &&
                    (run_has(run, FLACUDA_DRY_RUN) || write_copy(conversion, &input, failure));
    source_release(&input);
    return ok;
}
