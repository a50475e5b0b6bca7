#include "api/info.h"

#include <stdlib.h>
#include <string.h>

#include "api/clip_input.h"
#include "api/errors.h"
#include "base/caller.h"
#include "format/channel_mask.h"

// Takes the first tag that gives speakers out of the array, as flacuda_format.channel_mask put it
// in. Returns its mask, or 0.
static uint32_t take_channel_mask(struct tag_array *array) {
    for (size_t i = 0; i < array->count; i++) {
        struct tag *tag = &array->tags[i];
        uint32_t mask;
        if (tag_read_channel_mask(*tag, &mask) && mask) {
            memmove(tag, tag + 1, (--array->count - i) * sizeof *tag);
            return mask;
        }
    }
    return 0;
}

// Copies bytes to `*next`, ends them with a NUL, and moves on.
static const char *keep(char **next, const void *bytes, size_t count) {
    char *copy = memcpy(*next, bytes, count);
    copy[count] = '\0';
    *next += count + 1;
    return copy;
}

static flacuda_picture keep_picture(char **next, const struct block *block) {
    size_t mime_type_bytes, description_bytes;
    flacuda_picture picture = picture_load(block, &mime_type_bytes, &description_bytes);
    picture.mime_type = keep(next, picture.mime_type, mime_type_bytes);
    picture.description = keep(next, picture.description, description_bytes);
    picture.data = keep(next, picture.data, picture.data_bytes);
    return picture;
}

// One allocation holds the struct, the pictures, the tags' pointers, and then all the bytes. A
// block's length fields leave room for the NULs.
static flacuda_metadata *copy_metadata(const struct block_list *list, struct tag_array tags) {
    size_t picture_count = 0, bytes = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct block *block = &list->blocks[i];
        picture_count += block->type == BLOCK_PICTURE;
        if (block->type == BLOCK_PICTURE || block->type == BLOCK_VORBIS_COMMENT)
            bytes += block->bytes;
    }
    flacuda_metadata *metadata = malloc(sizeof *metadata + picture_count * sizeof(flacuda_picture) +
                                        tags.count * sizeof(char *) + bytes);
    if (!metadata)
        return NULL;
    flacuda_picture *pictures = (flacuda_picture *)(metadata + 1);
    const char **texts = (const char **)(pictures + picture_count);
    char *next = (char *)(texts + tags.count);
    *metadata = (flacuda_metadata){.size = sizeof *metadata,
                                   .tags = texts,
                                   .tag_count = tags.count,
                                   .pictures = pictures,
                                   .picture_count = picture_count};
    for (size_t i = 0; i < tags.count; i++)
        texts[i] = keep(&next, tags.tags[i].text, tags.tags[i].bytes);
    for (size_t i = 0; i < list->count; i++)
        if (list->blocks[i].type == BLOCK_PICTURE)
            *pictures++ = keep_picture(&next, &list->blocks[i]);
    return metadata;
}

static flacuda_info describe(const struct input_facts *facts, uint32_t channel_mask) {
    const struct streaminfo *stated = &facts->flac.info;
    const bool has_only_a_claim = facts->samples == FLACUDA_UNKNOWN_LENGTH && stated->samples;
    flacuda_info info = {.size = sizeof info,
                         .samples = has_only_a_claim ? stated->samples : facts->samples,
                         .sample_rate = facts->format.sample_rate,
                         .channels = facts->format.channels,
                         .bits_per_sample = facts->format.bits,
                         .channel_mask = channel_mask};
    memcpy(info.md5, stated->md5, MD5_BYTES);
    return info;
}

bool info_export(const struct input_facts *facts, flacuda_info *info, flacuda_metadata **metadata,
                 struct failure *failure) {
    struct tag_array tags = {0};
    bool ok = block_list_get_tags(&facts->blocks, &tags, failure);
    const flacuda_info ours = describe(facts, take_channel_mask(&tags));
    ok = ok && caller_export(info, &ours, sizeof ours, "flacuda_info", failure);
    if (ok && metadata) {
        *metadata = copy_metadata(&facts->blocks, tags);
        ok = *metadata || fail_out_of_memory(failure);
    }
    free(tags.tags);
    return ok;
}

static bool read_info(struct source source, flacuda_info *info, flacuda_metadata **metadata,
                      struct failure *failure) {
    struct input *input = input_open_flac_header(source, failure);
    const bool ok = input && info_export(input_facts(input), info, metadata, failure);
    input_close(input);
    return ok;
}

flacuda_status flacuda_get_info(const void *flac, size_t flac_bytes, flacuda_info *info,
                                flacuda_metadata **metadata) {
    struct failure failure;
    if (metadata)
        *metadata = NULL;
    const bool ok = (!flac_bytes || caller_require(flac, "the FLAC", &failure)) &&
                    read_info(source_of_memory(flac, flac_bytes, NULL), info, metadata, &failure);
    return ok ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_get_file_info(const char *path, flacuda_info *info,
                                     flacuda_metadata **metadata) {
    struct failure failure;
    struct input_file file = {0};
    struct source source;
    if (metadata)
        *metadata = NULL;
    const bool ok = caller_require(path, "the path", &failure) &&
                    open_path_as_source(&file, path, NULL, &source, &failure) &&
                    read_info(source, info, metadata, &failure);
    input_file_close(&file);
    return ok ? FLACUDA_OK : api_report(&failure);
}
