#include "tags/gain_tags.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REFERENCE_LUFS (-18.0)

static bool is_outside_scope(void *scope, struct tag tag) {
    if (tag_begins_with(tag, "REPLAYGAIN_TRACK_"))
        return false;
    return *(enum gain_scope *)scope == GAIN_OF_TRACK || !tag_begins_with(tag, "REPLAYGAIN_");
}

bool gain_tags_remove(struct block_list *list, enum gain_scope scope, struct failure *failure) {
    return block_list_filter_tags(list, is_outside_scope, &scope, failure);
}

// Whole numbers are printed, since the locale may have a decimal comma.
static bool add_gain(struct block_list *list, const char *scope, struct gain gain,
                     struct failure *failure) {
    char tag[80];
    if (isfinite(gain.lufs)) {
        const long hundredths = lround(100 * (REFERENCE_LUFS - gain.lufs));
        snprintf(tag, sizeof tag, "REPLAYGAIN_%s_GAIN=%c%ld.%02ld dB", scope,
                 hundredths < 0 ? '-' : '+', labs(hundredths) / 100, labs(hundredths) % 100);
        if (!block_list_add_tag(list, tag, failure))
            return false;
    }
    const long millionths = lround(1e6 * gain.peak);
    snprintf(tag, sizeof tag, "REPLAYGAIN_%s_PEAK=%ld.%06ld", scope, millionths / 1000000,
             millionths % 1000000);
    return block_list_add_tag(list, tag, failure);
}

struct wanted {
    struct tag_array tags; // sorted by name
    bool *changed;
};

static bool is_not_stale(void *user, struct tag tag) {
    const struct wanted *wanted = user;
    const bool is_stale =
        tag_begins_with(tag, "REPLAYGAIN_") && !tag_array_has_name(wanted->tags, tag);
    *wanted->changed |= is_stale;
    return !is_stale;
}

bool gain_tags_set(struct block_list *list, struct gain track, struct gain album, bool *changed,
                   struct failure *failure) {
    struct block_list measured = {0};
    struct wanted wanted = {.changed = changed};
    bool differs = false;
    bool ok = add_gain(&measured, "TRACK", track, failure) &&
              add_gain(&measured, "ALBUM", album, failure) &&
              block_list_get_tags(&measured, &wanted.tags, failure);
    tag_array_sort_by_name(wanted.tags);
    ok = ok && block_list_filter_tags(list, is_not_stale, &wanted, failure) &&
         block_list_apply(list, &measured, &differs, failure);
    *changed |= differs;
    free(wanted.tags.tags);
    block_list_free(&measured);
    return ok;
}
