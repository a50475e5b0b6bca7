#include "files/album.h"

#include "files/delete_input.h"

// ---- One member ----

static bool has_failed(const struct conversion *member) {
    return member->has_ending && member->ending.status != FLACUDA_OK;
}

static void give_ending(struct conversion *member, const struct failure *ending) {
    member->has_ending = true;
    member->ending = *ending;
}

static void close_files(struct conversion *member) {
    if (member->conclude) {
        draft_suspend(&member->output.draft);
    } else {
        conversion_detach(member);
        draft_close(&member->output.draft);
    }
    reel_close(&member->reel);
    input_file_close(&member->input_file);
}

static bool reopen_files(struct conversion *member, struct failure *failure) {
    const bool ok = file_run_check_alive(member->run, failure) &&
                    input_file_reopen(&member->input_file, failure) &&
                    draft_resume(&member->output.draft, failure);
    member->output.file = member->output.draft.file;
    return ok;
}

static void conclude(struct conversion *member, struct gain album_gain) {
    const struct loudness *loudness = conversion_loudness(member);
    if (loudness) {
        member->has_gain = true;
        member->track_gain = (struct gain){loudness_integrated(loudness, 1), loudness->peak};
        member->album_gain = album_gain;
    }
    struct failure failure;
    if (!reopen_files(member, &failure) || !member->conclude(member, &failure))
        give_ending(member, &failure);
    member->conclude = NULL;
    close_files(member);
}

// ---- All of them ----

static const struct conversion *find_failure(const struct album *album) {
    for (size_t i = 0; i < album->count; i++)
        if (has_failed(album->members[i]))
            return album->members[i];
    return NULL;
}

// Fails those that would have been written. An image has no result of its own, so its tracks all
// tell its cause.
static void fail_the_rest(struct album *album, const struct conversion *culprit) {
    struct failure failure;
    const struct errand *errand = culprit->errand;
    const char *name = errand->track ? culprit->paths.output : culprit->paths.input;
    if (errand->image)
        fail(&failure, culprit->ending.status, "%s: %s", name, culprit->ending.message);
    else
        fail(&failure, culprit->ending.status, "its album is not written, since %s failed",
             name ? name : "standard input");
    for (size_t i = 0; i < album->count; i++) {
        struct conversion *member = album->members[i];
        if (!has_failed(member) &&
            (errand->image || (!member->has_ending && !member->is_published)))
            give_ending(member, &failure);
    }
}

static struct gain gain_of(const struct album *album) {
    struct gain gain = {0};
    if (!album->loudness)
        return gain;
    gain.lufs = loudness_integrated(album->loudness, album->count);
    for (size_t i = 0; i < album->count; i++)
        gain.peak = GREATER(gain.peak, album->loudness[i].peak);
    return gain;
}

// Returns the member that failed, or NULL.
static const struct conversion *publish(struct album *album) {
    const struct conversion *culprit = find_failure(album);
    const struct gain gain = gain_of(album);
    for (size_t i = 0; !culprit && i < album->count; i++) {
        struct conversion *member = album->members[i];
        if (member->conclude)
            conclude(member, gain);
        culprit = has_failed(member) ? member : NULL;
    }
    return culprit;
}

static void delete_inputs(struct album *album) {
    struct failure failure;
    if (album->split) {
        if (!delete_images(album, &failure))
            give_ending(album->members[album->count - 1], &failure);
        return;
    }
    for (size_t i = 0; i < album->count; i++)
        if (!delete_input_after_album(album->members[i], &failure))
            give_ending(album->members[i], &failure);
}

// Tracks would all repeat their image's warnings, so the last gives them once.
static void gather_warnings(struct album *album) {
    struct warnings all = {0};
    for (size_t i = 0; i < album->count; i++) {
        const char *texts[2 * MAX_WARNINGS];
        const size_t count = conversion_list_warnings(album->members[i], texts);
        for (size_t n = 0; n < count; n++)
            warnings_add(&all, "%s", texts[n]);
        album->members[i]->warnings.count = 0;
    }
    album->members[album->count - 1]->warnings = all;
}

// Without `failure`, each ends with its own ending.
static void end_members(struct album *album, const struct failure *failure) {
    for (size_t i = 0; i < album->count; i++) {
        struct conversion *member = album->members[i];
        if (member)
            conversion_end(member, member->has_ending ? &member->ending : failure);
        album->members[i] = NULL;
        if (album->loudness)
            loudness_free(&album->loudness[i]);
    }
}

static void finish_album(struct album *album) {
    const struct conversion *culprit = publish(album);
    if (culprit)
        fail_the_rest(album, culprit);
    else
        delete_inputs(album);
    if (album->split)
        gather_warnings(album);
    end_members(album, NULL);
}

void album_take(struct conversion *conversion, const struct failure *failure) {
    struct album *album = conversion->errand->album;
    struct failure cause;
    if (!failure && conversion->conclude && !draft_reserve_name(&conversion->output.draft, &cause))
        failure = &cause;
    if (failure) {
        give_ending(conversion, failure);
        conversion->conclude = NULL;
    }
    close_files(conversion);
    album->members[conversion->errand->place] = conversion;
    if (atomic_fetch_add(&album->finished, 1) + 1 == album->count)
        finish_album(album);
}

void album_abandon(struct album *album, const struct failure *failure) {
    end_members(album, failure);
}
