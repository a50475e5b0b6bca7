#include "format/merge.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "format/comment.h"
#include "format/picture.h"

bool block_list_add(struct block_list *list, uint8_t type, const void *body, size_t bytes,
                    struct failure *failure) {
    if (type == BLOCK_VORBIS_COMMENT && !comment_measure(body, bytes, &bytes))
        return fail(failure, FLACUDA_ERROR_INPUT, "the tags claim more bytes than their block has");
    if (type == BLOCK_PICTURE && !picture_is_whole(body, bytes))
        return fail(failure, FLACUDA_ERROR_INPUT, "a picture claims more bytes than its block has");

    struct block *comment = type == BLOCK_VORBIS_COMMENT ? block_list_find(list, type) : NULL;
    if (comment) {
        list->has_joined_comments = true;
        return comment_join(comment, body, bytes, failure);
    }
    struct block *block = block_list_append(list, type, bytes, failure);
    if (block && bytes)
        memcpy(block->body, body, bytes);
    return block != NULL;
}

// Keeps in `array` only the tags whose names are among `names`; or, if `among` is false, only those
// whose names are not.
static void filter(struct tag_array *array, struct tag_array names, bool among) {
    size_t kept = 0;
    for (size_t i = 0; i < array->count; i++)
        if (tag_array_has_name(names, array->tags[i]) == among)
            array->tags[kept++] = array->tags[i];
    array->count = kept;
}

static bool replace_tags(struct block_list *list, const struct block_list *given,
                         struct tag_array names, struct failure *failure) {
    struct tag_array tags = {0};
    bool ok = block_list_get_tags(list, &tags, failure);
    filter(&tags, names, false);
    ok = ok && block_list_get_tags(given, &tags, failure) &&
         block_list_set_tags(list, tags, failure);
    free(tags.tags);
    return ok;
}

static bool apply_tags(struct block_list *list, const struct block_list *given, bool *changed,
                       struct failure *failure) {
    struct tag_array wanted = {0}, held = {0};
    bool ok =
        block_list_get_tags(given, &wanted, failure) && block_list_get_tags(list, &held, failure);
    tag_array_sort_by_name(wanted);
    filter(&held, wanted, true);
    tag_array_sort_by_name(held);
    if (ok && !tag_array_equal(held, wanted)) {
        *changed = true;
        ok = replace_tags(list, given, wanted, failure);
    }
    free(wanted.tags);
    free(held.tags);
    return ok;
}

static int compare_blocks(const struct block *a, const struct block *b) {
    if (a->type != b->type)
        return COMPARE(a->type, b->type);
    return a->bytes != b->bytes ? COMPARE(a->bytes, b->bytes) : memcmp(a->body, b->body, a->bytes);
}

bool blocks_equal(const struct block *a, const struct block *b) {
    return compare_blocks(a, b) == 0;
}

struct numbered_block {
    const struct block *block;
    size_t number;
};

static int compare_blocks_then_numbers(const void *left, const void *right) {
    const struct numbered_block *a = left, *b = right;
    const int order = compare_blocks(a->block, b->block);
    return order ? order : COMPARE(a->number, b->number);
}

// Marks each block of `given` that neither `list` nor an earlier one of `given` equals. Sorting
// keeps that quick for many thousands of pictures.
static bool mark_new_blocks(const struct block_list *list, const struct block_list *given,
                            bool *is_new, struct failure *failure) {
    const size_t held = list->count, count = held + given->count;
    struct numbered_block *all = malloc(count * sizeof *all);
    if (!all)
        return fail_out_of_memory(failure);
    for (size_t i = 0; i < count; i++)
        all[i] = (struct numbered_block){i < held ? &list->blocks[i] : &given->blocks[i - held], i};
    qsort(all, count, sizeof *all, compare_blocks_then_numbers);
    for (size_t i = 0; i < count; i++)
        if (all[i].number >= held)
            is_new[all[i].number - held] = !i || compare_blocks(all[i - 1].block, all[i].block);
    free(all);
    return true;
}

static bool apply_new_block(struct block_list *list, const struct block *block, bool *changed,
                            struct failure *failure) {
    const uint32_t icon_type = picture_icon_type(block);
    for (size_t i = list->count; icon_type && i-- > 0;)
        if (picture_icon_type(&list->blocks[i]) == icon_type)
            block_list_remove(list, i);
    *changed = true;
    return block_list_add(list, block->type, block->body, block->bytes, failure);
}

bool block_list_apply(struct block_list *list, const struct block_list *given, bool *changed,
                      struct failure *failure) {
    *changed = false;
    if (!given->count)
        return true;
    bool *is_new = calloc(given->count, sizeof *is_new);
    if (!is_new)
        return fail_out_of_memory(failure);
    bool ok = mark_new_blocks(list, given, is_new, failure);
    for (size_t i = 0; ok && i < given->count; i++) {
        const struct block *block = &given->blocks[i];
        if (block->type == BLOCK_VORBIS_COMMENT)
            ok = apply_tags(list, given, changed, failure);
        else if (is_new[i])
            ok = apply_new_block(list, block, changed, failure);
    }
    free(is_new);
    return ok;
}

static size_t skip_comment(const struct block_list *list, size_t index) {
    return index + (index < list->count && list->blocks[index].type == BLOCK_VORBIS_COMMENT);
}

bool block_list_equal(const struct block_list *a, const struct block_list *b) {
    size_t i = skip_comment(a, 0), j = skip_comment(b, 0);
    while (i < a->count && j < b->count && blocks_equal(&a->blocks[i], &b->blocks[j])) {
        i = skip_comment(a, i + 1);
        j = skip_comment(b, j + 1);
    }
    return i == a->count && j == b->count && comments_equal(a, b);
}
