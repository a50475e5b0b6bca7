#include "core/api.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "model/plan.h"

// No struct of ours comes near this; a larger `size` was never set.
enum { MAX_STRUCT_BYTES = 4096 };

static _Thread_local struct failure latest_failure;

const char *flacuda_version(void) {
    return FLACUDA_VERSION;
}

const char *flacuda_error_message(void) {
    return latest_failure.message;
}

flacuda_status api_report(const struct failure *failure) {
    latest_failure = *failure;
    return failure->status;
}

static size_t stated_size(const void *theirs) {
    size_t size;
    memcpy(&size, theirs, sizeof size);
    return size;
}

// Once a struct has grown, this must accept each of its earlier sizes too.
static bool check_size(size_t our_size, const void *theirs, const char *type_name,
                       struct failure *failure) {
    const size_t size = stated_size(theirs);
    if (size < our_size || size > MAX_STRUCT_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%s.size is %zu; set it to sizeof(%s)",
                    type_name, size, type_name);
    return true;
}

bool api_import(void *ours, size_t our_size, const void *theirs, const char *type_name,
                struct failure *failure) {
    if (!theirs)
        return true;
    if (!check_size(our_size, theirs, type_name, failure))
        return false;
    for (size_t i = our_size; i < stated_size(theirs); i++)
        if (((const uint8_t *)theirs)[i])
            return fail(failure, FLACUDA_ERROR_ARGUMENT,
                        "%s sets a field that libflacuda " FLACUDA_VERSION " does not have",
                        type_name);
    memcpy(ours, theirs, our_size);
    memcpy(ours, &our_size, sizeof our_size);
    return true;
}

bool api_export(void *theirs, const void *ours, size_t our_size, const char *type_name,
                struct failure *failure) {
    if (!api_require(theirs, type_name, failure) ||
        !check_size(our_size, theirs, type_name, failure))
        return false;
    uint8_t *bytes = theirs;
    memcpy(bytes + sizeof(size_t), (const uint8_t *)ours + sizeof(size_t),
           our_size - sizeof(size_t));
    memset(bytes + our_size, 0, stated_size(theirs) - our_size);
    return true;
}

const void *api_element(const void *array, size_t index) {
    return (const uint8_t *)array + index * stated_size(array);
}

void flacuda_settings_init(flacuda_settings *settings, size_t size) {
    const flacuda_settings defaults = {
        .size = size,
        .level = 5,
        .md5 = 1,
        .block_size = FLACUDA_BY_LEVEL,
        .max_lpc_order = FLACUDA_BY_LEVEL,
        .precision = FLACUDA_BY_LEVEL,
        .min_partition_order = FLACUDA_BY_LEVEL,
        .max_partition_order = FLACUDA_BY_LEVEL,
    };
    memset(settings, 0, size);
    memcpy(settings, &defaults, LESSER(size, sizeof defaults));
}

bool api_import_settings(flacuda_settings *ours, const flacuda_settings *theirs,
                         struct failure *failure) {
    flacuda_settings_init(ours, sizeof *ours);
    return api_import(ours, sizeof *ours, theirs, "flacuda_settings", failure) &&
           plan_check_settings(ours, failure);
}

flacuda_status flacuda_settings_check(const flacuda_settings *settings) {
    struct failure failure;
    flacuda_settings ours;
    return api_import_settings(&ours, settings, &failure) ? FLACUDA_OK : api_report(&failure);
}

static bool import_tags(struct block_list *blocks, const flacuda_metadata *metadata,
                        struct failure *failure) {
    for (size_t i = 0; i < metadata->tag_count; i++)
        if (!api_require(metadata->tags, "flacuda_metadata.tags", failure) ||
            !api_require(metadata->tags[i], "a tag", failure) ||
            !block_list_add_tag(blocks, metadata->tags[i], failure))
            return false;
    return true;
}

static bool import_pictures(struct block_list *blocks, const flacuda_metadata *metadata,
                            struct failure *failure) {
    for (size_t i = 0; i < metadata->picture_count; i++) {
        flacuda_picture picture = {0};
        if (!api_require(metadata->pictures, "flacuda_metadata.pictures", failure) ||
            !api_import(&picture, sizeof picture, api_element(metadata->pictures, i),
                        "flacuda_picture", failure) ||
            !api_require(picture.data, "flacuda_picture.data", failure) ||
            !block_list_add_picture(blocks, &picture, failure))
            return false;
    }
    return true;
}

static bool check_seek_rule(const flacuda_seek_rule *rule, struct failure *failure) {
    if ((unsigned)rule->kind > FLACUDA_SEEK_PLACEHOLDERS)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a kind of seek rule", rule->kind);
    if (!isfinite(rule->value) || rule->value < 0 ||
        (rule->kind == FLACUDA_SEEK_EVERY_SECONDS && rule->value == 0))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%g is out of range for a seek rule",
                    rule->value);
    return true;
}

static bool import_seek_rules(struct api_metadata *ours, const flacuda_metadata *metadata,
                              struct failure *failure) {
    if (metadata->seek_rule_count == 0)
        return true;
    if (!api_require(metadata->seek_rules, "flacuda_metadata.seek_rules", failure))
        return false;
    ours->seek_rules = calloc(metadata->seek_rule_count, sizeof *ours->seek_rules);
    if (!ours->seek_rules)
        return fail_out_of_memory(failure);
    ours->seek_rule_count = metadata->seek_rule_count;
    for (size_t i = 0; i < ours->seek_rule_count; i++) {
        flacuda_seek_rule *rule = &ours->seek_rules[i];
        if (!api_import(rule, sizeof *rule, api_element(metadata->seek_rules, i),
                        "flacuda_seek_rule", failure) ||
            !check_seek_rule(rule, failure))
            return false;
    }
    return true;
}

bool api_import_metadata(struct api_metadata *ours, struct block_list *blocks,
                         const flacuda_metadata *theirs, struct failure *failure) {
    *ours = (struct api_metadata){0};
    flacuda_metadata metadata = {0};
    if (!api_import(&metadata, sizeof metadata, theirs, "flacuda_metadata", failure))
        return false;
    if (metadata.padding_bytes > BLOCK_MAX_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "%zu bytes of padding is past FLAC's limit, %d", metadata.padding_bytes,
                    BLOCK_MAX_BYTES);
    ours->padding_bytes = metadata.padding_bytes;
    if (import_tags(blocks, &metadata, failure) && import_pictures(blocks, &metadata, failure) &&
        import_seek_rules(ours, &metadata, failure))
        return true;
    api_metadata_free(ours);
    return false;
}

void api_metadata_free(struct api_metadata *metadata) {
    free(metadata->seek_rules);
    *metadata = (struct api_metadata){0};
}
