// Callers' tags, pictures and seek rules, and their text.
#include <math.h>
#include <stdlib.h>

#include "api/errors.h"
#include "api/import.h"
#include "format/text.h"

flacuda_status flacuda_convert_text(const void *text, size_t bytes, const char *charset,
                                    char **utf8, size_t *utf8_bytes) {
    struct failure failure;
    if (!caller_require(utf8, "utf8", &failure) ||
        !caller_require(utf8_bytes, "utf8_bytes", &failure))
        return api_report(&failure);
    struct text converted = {0};
    // A byte order mark overrules the character set, but should not hide a wrong name.
    const bool ok = (!bytes || caller_require(text, "text", &failure)) &&
                    text_check_charset(charset, &failure) &&
                    text_convert(text, bytes, charset, &converted, &failure);
    *utf8 = converted.utf8;
    *utf8_bytes = converted.bytes;
    return ok ? FLACUDA_OK : api_report(&failure);
}

void flacuda_free(void *memory) {
    free(memory);
}

static bool import_tags(struct block_list *blocks, const flacuda_metadata *metadata,
                        struct failure *failure) {
    for (size_t i = 0; i < metadata->tag_count; i++)
        if (!caller_require(metadata->tags, "flacuda_metadata.tags", failure) ||
            !caller_require(metadata->tags[i], "a tag", failure) ||
            !block_list_add_tag(blocks, metadata->tags[i], failure))
            return false;
    return true;
}

static bool import_pictures(struct block_list *blocks, const flacuda_metadata *metadata,
                            struct failure *failure) {
    for (size_t i = 0; i < metadata->picture_count; i++) {
        flacuda_picture picture = {0};
        if (!caller_require(metadata->pictures, "flacuda_metadata.pictures", failure) ||
            !caller_import(&picture, sizeof picture, caller_element(metadata->pictures, i),
                           "flacuda_picture", failure) ||
            !caller_check_unset(picture.reserved, "flacuda_picture", failure) ||
            !caller_require(picture.data, "flacuda_picture.data", failure) ||
            !block_list_add_picture(blocks, &picture, failure))
            return false;
    }
    return true;
}

static bool check_seek_rule(const flacuda_seek_rule *rule, struct failure *failure) {
    if ((unsigned)rule->kind > FLACUDA_SEEK_PLACEHOLDERS)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a kind of seek rule", rule->kind);
    if (!isfinite(rule->value) || rule->value < 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%g is out of range for a seek rule",
                    rule->value);
    if (rule->kind == FLACUDA_SEEK_EVERY_SECONDS && rule->value == 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "seek points must be more than 0 seconds apart");
    return caller_check_unset(rule->reserved, "flacuda_seek_rule", failure);
}

static bool import_seek_rules(struct api_metadata *ours, const flacuda_metadata *metadata,
                              struct failure *failure) {
    if (metadata->seek_rule_count == 0)
        return true;
    if (!caller_require(metadata->seek_rules, "flacuda_metadata.seek_rules", failure))
        return false;
    ours->seek_rules = calloc(metadata->seek_rule_count, sizeof *ours->seek_rules);
    if (!ours->seek_rules)
        return fail_out_of_memory(failure);
    ours->seek_rule_count = metadata->seek_rule_count;
    for (size_t i = 0; i < ours->seek_rule_count; i++) {
        flacuda_seek_rule *rule = &ours->seek_rules[i];
        if (!caller_import(rule, sizeof *rule, caller_element(metadata->seek_rules, i),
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
    if (!caller_import(&metadata, sizeof metadata, theirs, "flacuda_metadata", failure))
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
