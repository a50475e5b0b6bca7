#include "format/picture.h"

#include <string.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "format/picture_facts.h"
#include "format/text.h"

enum { FIELD_BYTES = 4, FACTS_BYTES = 4 * FIELD_BYTES, FIXED_BYTES = 8 * FIELD_BYTES };
enum { TYPE_SMALL_ICON = 1, TYPE_OTHER_ICON = 2, LAST_TYPE = 20, SMALL_ICON_SIDE = 32 };

static const char URL_MIME_TYPE[] = "-->";

bool picture_is_whole(const uint8_t *body, size_t bytes) {
    // The MIME type, the description and the image each follow a length. These bytes come before
    // each of the three lengths.
    static const size_t gaps[] = {FIELD_BYTES, 0, FACTS_BYTES};
    uint64_t at = 0;
    for (size_t i = 0; i < 3; i++) {
        at += gaps[i];
        if (at + FIELD_BYTES > bytes)
            return false;
        at += FIELD_BYTES + load_be(body + at, FIELD_BYTES);
    }
    return at <= bytes;
}

uint32_t picture_icon_type(const struct block *block) {
    const uint64_t type = block->type == BLOCK_PICTURE ? load_be(block->body, FIELD_BYTES) : 0;
    return type <= TYPE_OTHER_ICON ? (uint32_t)type : 0;
}

// Where the description's length is.
static size_t find_description(const struct block *picture) {
    return 2 * FIELD_BYTES + load_be(picture->body + FIELD_BYTES, FIELD_BYTES);
}

const char *picture_description(const struct block *picture, size_t *bytes) {
    const uint8_t *length = picture->body + find_description(picture);
    *bytes = load_be(length, FIELD_BYTES);
    return (const char *)length + FIELD_BYTES;
}

flacuda_picture picture_load(const struct block *picture, size_t *mime_type_bytes,
                             size_t *description_bytes) {
    const char *description = picture_description(picture, description_bytes);
    const uint8_t *facts = (const uint8_t *)description + *description_bytes;
    *mime_type_bytes = load_be(picture->body + FIELD_BYTES, FIELD_BYTES);
    return (flacuda_picture){.size = sizeof(flacuda_picture),
                             .data = facts + FACTS_BYTES + FIELD_BYTES,
                             .data_bytes = load_be(facts + FACTS_BYTES, FIELD_BYTES),
                             .mime_type = (const char *)picture->body + 2 * FIELD_BYTES,
                             .description = description,
                             .type = (uint32_t)load_be(picture->body, FIELD_BYTES),
                             .width = (uint32_t)load_be(facts, FIELD_BYTES),
                             .height = (uint32_t)load_be(facts + FIELD_BYTES, FIELD_BYTES),
                             .depth = (uint32_t)load_be(facts + 2 * FIELD_BYTES, FIELD_BYTES),
                             .colors = (uint32_t)load_be(facts + 3 * FIELD_BYTES, FIELD_BYTES)};
}

bool picture_set_description(struct block *picture, const char *text, size_t bytes,
                             struct failure *failure) {
    const size_t at = find_description(picture), start = at + FIELD_BYTES;
    const size_t end = start + load_be(picture->body + at, FIELD_BYTES);
    if (!block_splice(picture, start, end, text, bytes, failure))
        return false;
    store_be(picture->body + at, bytes, FIELD_BYTES);
    return true;
}

// What the caller states overrules what the image shows. FLAC allows facts of 0, which mean "not
// known".
static struct image_facts gather_facts(const flacuda_picture *picture) {
    struct image_facts facts = {0};
    image_inspect(picture->data, picture->data_bytes, &facts);
    if (picture->width || picture->height || picture->depth || picture->colors)
        facts = (struct image_facts){facts.mime_type, picture->width, picture->height,
                                     picture->depth, picture->colors};
    if (picture->mime_type)
        facts.mime_type = picture->mime_type;
    return facts;
}

static bool check_mime_type(const char *mime_type, struct failure *failure) {
    for (const char *letter = mime_type; *letter; letter++)
        if (!ascii_is_printable(*letter))
            return fail(failure, FLACUDA_ERROR_ARGUMENT,
                        "a picture's MIME type must be printable ASCII");
    return true;
}

static bool check_type(const struct block_list *list, uint32_t type,
                       const struct image_facts *facts, struct failure *failure) {
    if (type > LAST_TYPE)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "picture type %u is not in the range 0-%d",
                    type, LAST_TYPE);
    const bool is_small_png = strcmp(facts->mime_type, "image/png") == 0 &&
                              facts->width == SMALL_ICON_SIDE && facts->height == SMALL_ICON_SIDE;
    if (type == TYPE_SMALL_ICON && !is_small_png && strcmp(facts->mime_type, URL_MIME_TYPE) != 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a picture of type 1 must be a 32x32 PNG");
    if (type != TYPE_SMALL_ICON && type != TYPE_OTHER_ICON)
        return true;
    for (size_t i = 0; i < list->count; i++)
        if (picture_icon_type(&list->blocks[i]) == type)
            return fail(failure, FLACUDA_ERROR_ARGUMENT, "FLAC allows one picture of type %u",
                        type);
    return true;
}

static uint8_t *store_with_length(uint8_t *out, const void *data, size_t bytes) {
    return store_bytes(store_be(out, bytes, FIELD_BYTES), data, bytes);
}

bool block_list_add_picture(struct block_list *list, const flacuda_picture *picture,
                            struct failure *failure) {
    if (!picture->data || !picture->data_bytes)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the picture is empty");
    if (picture->data_bytes > BLOCK_MAX_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the picture has %zu bytes, and FLAC holds less than 16 MiB",
                    picture->data_bytes);
    const char *description = picture->description ? picture->description : "";
    const struct image_facts facts = gather_facts(picture);
    if (!facts.mime_type)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the picture is not a PNG, JPEG or GIF, so it needs a MIME type");
    if (!check_mime_type(facts.mime_type, failure) ||
        !check_type(list, picture->type, &facts, failure) ||
        !text_check_utf8(description, strlen(description), "the picture's description", failure))
        return false;

    const size_t mime_bytes = strlen(facts.mime_type), description_bytes = strlen(description);
    const size_t bytes = FIXED_BYTES + mime_bytes + description_bytes + picture->data_bytes;
    struct block *block = block_list_append(list, BLOCK_PICTURE, bytes, failure);
    if (!block)
        return false;
    uint8_t *out = store_be(block->body, picture->type, FIELD_BYTES);
    out = store_with_length(out, facts.mime_type, mime_bytes);
    out = store_with_length(out, description, description_bytes);
    out = store_be(out, facts.width, FIELD_BYTES);
    out = store_be(out, facts.height, FIELD_BYTES);
    out = store_be(out, facts.depth, FIELD_BYTES);
    out = store_be(out, facts.colors, FIELD_BYTES);
    store_with_length(out, picture->data, picture->data_bytes);
    return true;
}
