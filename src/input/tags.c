#include "input/tags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/text.h"

// Whether a step failed over its content, which costs only that item, and not for want of memory.
static bool is_rejection(const struct failure *failure) {
    return failure->status == FLACUDA_ERROR_ARGUMENT;
}

bool tags_refuse_count(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d tags", MAX_CARRIED_TAGS);
}

static bool hold(struct tags *tags, struct found_tag tag, struct failure *failure) {
    struct found_tag *found = realloc(tags->found, (tags->count + 1) * sizeof *found);
    if (!found)
        return fail_out_of_memory(failure);
    tags->found = found;
    found[tags->count++] = tag;
    return true;
}

static bool is_held(const struct tags *tags, const char *text) {
    for (size_t i = 0; i < tags->count; i++)
        if (strcmp(tags->found[i].text, text) == 0)
            return true;
    return false;
}

bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                size_t value_bytes, struct failure *failure) {
    if (++tags->offers > MAX_CARRIED_TAGS)
        return tags_refuse_count(failure);
    if (!strnlen(value, value_bytes))
        return true;
    if (!name[0] || name[tag_name_length(name)]) {
        report_left_behind(tags->report, "a tag whose name FLAC does not allow");
        return true;
    }
    char *text;
    if (asprintf(&text, "%s=%.*s", name, (int)value_bytes, value) < 0)
        return fail_out_of_memory(failure);

    struct failure cause = {0};
    if (text_check_utf8(text, strlen(text), name, &cause) && !is_held(tags, text) &&
        hold(tags, (struct found_tag){text, origin}, &cause))
        return true;
    free(text);
    if (is_rejection(&cause))
        report_left_behind(tags->report, "text that is not UTF-8 in %s", name);
    else if (cause.status)
        *failure = cause;
    return !cause.status || is_rejection(&cause);
}

bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture,
                        struct failure *failure) {
    struct failure cause;
    if (tags->too_late) {
        report_left_behind(tags->report, "a picture after the audio in a pipe");
    } else if (!block_list_add_picture(&tags->report->facts.blocks, picture, &cause)) {
        if (!is_rejection(&cause)) {
            *failure = cause;
            return false;
        }
        report_left_behind(tags->report, "a picture that FLAC cannot hold");
    }
    return true;
}

void tags_report_tail(struct tags *tags, const char *name, struct view value) {
    const size_t length = strnlen((const char *)value.bytes, value.count);
    if (!view_is_zero((struct view){value.bytes + length, value.count - length}))
        report_left_behind(tags->report, "what follows a NUL in %s", name);
}

// Older formats cut values short, so track "3" adds nothing to "3/12"; but track "1" is not "12".
static bool is_told(const struct block_list *blocks, const char *tag) {
    enum { SHORTEST_CUT = 28 }; // an ID3v1 comment
    const size_t length = strlen(tag);
    return length > tag_name_length(tag) + SHORTEST_CUT ? block_list_has_tag(blocks, tag, length)
                                                        : block_list_has_words(blocks, tag);
}

// Forgets a tag that the blocks already tell in full, or contradict.
static void screen(struct tags *tags, struct found_tag *tag) {
    const struct block_list *blocks = &tags->report->facts.blocks;
    const size_t name_length = tag_name_length(tag->text);
    if (!is_told(blocks, tag->text)) {
        if (!tags->too_late && !block_list_has_tag(blocks, tag->text, name_length + 1))
            return;
        tag->text[name_length] = '\0';
        if (tags->too_late)
            report_left_behind(tags->report, "tags after the audio in a pipe");
        else
            report_left_behind(tags->report, "a second version of %s", tag->text);
    }
    free(tag->text);
    tag->text = NULL;
}

bool tags_settle(struct tags *tags, struct failure *failure) {
    for (enum tag_origin origin = 0; origin < TAG_ORIGINS; origin++) {
        // Screening comes first, so that one origin's several artists do not contradict each other.
        for (size_t i = 0; i < tags->count; i++)
            if (tags->found[i].origin == origin)
                screen(tags, &tags->found[i]);
        for (size_t i = 0; i < tags->count; i++) {
            const struct found_tag *tag = &tags->found[i];
            if (tag->origin == origin && tag->text &&
                !block_list_add_tag(&tags->report->facts.blocks, tag->text, failure))
                return false;
        }
    }
    tags_free(tags);
    return true;
}

void tags_free(struct tags *tags) {
    for (size_t i = 0; i < tags->count; i++)
        free(tags->found[i].text);
    free(tags->found);
    tags->found = NULL;
    tags->count = 0;
}
