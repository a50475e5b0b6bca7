#include "base/caller.h"

#include <string.h>

#include "base/portable.h"

// No struct of ours comes near this; a larger `size` was never set.
enum { MAX_STRUCT_BYTES = 4096 };

static size_t stated_size(const void *theirs) {
    size_t size;
    memcpy(&size, theirs, sizeof size);
    return size;
}

// A struct's size in the release that brought it, named by what was then its last field.
#define FIRST_SIZE(type, field)                                                                    \
    { #type, offsetof(type, field) + sizeof((type *)0)->field }

static size_t first_size(const char *type_name) {
    static const struct {
        const char *type_name;
        size_t size;
    } structs[] = {
        FIRST_SIZE(flacuda_device_info, compute_minor),
        FIRST_SIZE(flacuda_context_options, time_stages),
        FIRST_SIZE(flacuda_stats, gpu_problem),
        FIRST_SIZE(flacuda_stage, is_wait),
        FIRST_SIZE(flacuda_settings, max_delay),
        FIRST_SIZE(flacuda_picture, reserved),
        FIRST_SIZE(flacuda_seek_rule, reserved),
        FIRST_SIZE(flacuda_metadata, padding_bytes),
        FIRST_SIZE(flacuda_format, channel_mask),
        FIRST_SIZE(flacuda_clip, reserved),
        FIRST_SIZE(flacuda_sink, rewrite),
        FIRST_SIZE(flacuda_info, md5),
        FIRST_SIZE(flacuda_decode_settings, reserved),
        FIRST_SIZE(flacuda_coded_clip, status),
        FIRST_SIZE(flacuda_source, bytes),
        FIRST_SIZE(flacuda_file, output),
        FIRST_SIZE(flacuda_raw_format, reserved),
        FIRST_SIZE(flacuda_file_options, on_progress),
    };
    for (size_t i = 0; i < COUNT_OF(structs); i++)
        if (strcmp(structs[i].type_name, type_name) == 0)
            return structs[i].size;
    return SIZE_MAX;
}

bool caller_check_size(size_t our_size, const void *theirs, const char *type_name,
                       struct failure *failure) {
    const size_t size = stated_size(theirs);
    if ((size < our_size && size < first_size(type_name)) || size > MAX_STRUCT_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%s.size is %zu; set it to sizeof(%s)",
                    type_name, size, type_name);
    return true;
}

bool caller_check_unset(uint32_t value, const char *type_name, struct failure *failure) {
    return value == 0 ||
           fail(failure, FLACUDA_ERROR_ARGUMENT,
                "%s sets a field that libflacuda " FLACUDA_VERSION " does not have", type_name);
}

void caller_copy(void *ours, size_t our_size, const void *theirs) {
    memcpy(ours, theirs, LESSER(our_size, stated_size(theirs)));
    memcpy(ours, &our_size, sizeof our_size);
}

bool caller_import(void *ours, size_t our_size, const void *theirs, const char *type_name,
                   struct failure *failure) {
    if (!theirs)
        return true;
    if (!caller_check_size(our_size, theirs, type_name, failure))
        return false;
    for (size_t i = our_size; i < stated_size(theirs); i++)
        if (!caller_check_unset(((const uint8_t *)theirs)[i], type_name, failure))
            return false;
    caller_copy(ours, our_size, theirs);
    return true;
}

bool caller_export(void *theirs, const void *ours, size_t our_size, const char *type_name,
                   struct failure *failure) {
    if (!caller_require(theirs, type_name, failure) ||
        !caller_check_size(our_size, theirs, type_name, failure))
        return false;
    const size_t their_size = stated_size(theirs);
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, LESSER(our_size, their_size));
    memcpy(theirs, &their_size, sizeof their_size);
    return true;
}

const void *caller_element(const void *array, size_t index) {
    return (const uint8_t *)array + index * stated_size(array);
}
