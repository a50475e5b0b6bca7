#include "files/output_attributes.h"

#include "files/folder_limits.h"
#include "os/attributes.h"

// A file that is redirected to standard input has no name, but still limits who may read the audio.
static bool input_limits_access(const struct conversion *conversion) {
    return conversion->input_file.status.kind == FILE_REGULAR;
}

static void read_input_access(const struct conversion *conversion, struct access *access) {
    const struct input_file *input = &conversion->input_file;
    access_of_file(input->file, &input->status, access);
    if (input->path)
        narrow_by_input_folders(access, input->path, conversion->output.path);
}

// A draft whose access is set at the end stays private until then.
static struct permissions first_permissions(const struct conversion *conversion) {
    if (conversion->copies_access || conversion->output.exists)
        return permissions_for_owner();
    if (!input_limits_access(conversion))
        return permissions_for_everyone();
    struct access access;
    read_input_access(conversion, &access);
    return permissions_within(&access);
}

struct permissions draft_permissions(const struct conversion *conversion) {
    struct permissions permissions = first_permissions(conversion);
    if (input_limits_access(conversion))
        permissions_keep_encryption(&permissions, &conversion->input_file.status);
    if (conversion->output.exists)
        permissions_keep_encryption(&permissions, &conversion->output.status);
    return permissions;
}

// Returns false if the output replaces no file. A file that has vanished during the run counts.
static bool read_replaced_access(const struct conversion *conversion, struct access *access) {
    const struct output *output = &conversion->output;
    struct file_status status = output->status;
    if (!output->exists && !conversion_may_overwrite(conversion))
        return false;
    if (!status_of_target(output->path, &status) && !output->exists)
        return false;
    access_of_path(output->path, &status, access);
    return true;
}

bool find_output_access(const struct conversion *conversion, struct access *access) {
    struct access limit;
    if (conversion->copies_access) {
        read_input_access(conversion, access);
        if (read_replaced_access(conversion, &limit))
            access_narrow(access, &limit);
        return true;
    }
    if (!read_replaced_access(conversion, access))
        return false;
    if (input_limits_access(conversion)) {
        read_input_access(conversion, &limit);
        access_narrow(access, &limit);
    }
    return true;
}

bool set_output_access(const struct conversion *conversion, struct failure *failure) {
    struct access access;
    return !find_output_access(conversion, &access) ||
           access_apply(&access, conversion->output.file, failure);
}

// A rerun takes an output with its input's time for finished work, which a salvaged one is not.
bool set_output_times(const struct conversion *conversion, struct failure *failure) {
    return !input_file_is_named(&conversion->input_file) ||
           (conversion->input && input_facts(conversion->input)->flac.health.fault.status) ||
           run_has(conversion->run, FLACUDA_NO_PRESERVE_MODTIME) ||
           copy_times(&conversion->input_file.status, conversion->output.file, failure);
}
