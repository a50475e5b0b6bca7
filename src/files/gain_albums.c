#include "files/gain_albums.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "files/update.h"

struct candidate {
    const char *album;
    struct errand *errand;
};

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    const int order = strcmp(a->album, b->album);
    return order ? order : COMPARE(a->errand, b->errand);
}

// A run need not measure an album of which it will write nothing.
static bool is_finished(const struct file_run *run, const struct errand *errand) {
    const flacuda_file file = run->files[errand->file];
    if (run_has(run, FLACUDA_UPDATE))
        return update_has_nothing_to_do(file.output, file.input, NULL);
    return run_has(run, FLACUDA_SKIP_EXISTING) && !run_has(run, FLACUDA_IN_PLACE) && file.output &&
           path_exists(file.output);
}

static bool measure_album(struct album *album, struct failure *failure) {
    album->loudness = calloc(album->count, sizeof *album->loudness);
    return album->loudness || fail_out_of_memory(failure);
}

static bool form_album(struct errands *all, const struct file_run *run,
                       const struct candidate *members, size_t count, struct failure *failure) {
    size_t finished = 0;
    while (finished < count && is_finished(run, members[finished].errand))
        finished++;
    if (finished == count)
        return true;
    struct album *album = errands_add_album(all, count, failure);
    for (size_t i = 0; album && i < count; i++) {
        members[i].errand->album = album;
        members[i].errand->place = i;
    }
    return album && measure_album(album, failure);
}

bool form_gain_albums(struct errands *all, const struct file_run *run, struct failure *failure) {
    if (!run_has(run, FLACUDA_REPLAY_GAIN) || run_has(run, FLACUDA_DRY_RUN | FLACUDA_TEST_ONLY))
        return true;
    struct candidate *candidates = calloc(all->count, sizeof *candidates);
    if (!candidates)
        return fail_out_of_memory(failure);
    const char *const *names = run->options.albums;
    size_t count = 0;
    for (struct errand *errand = all->errands; errand < all->errands + all->count; errand++) {
        const char *album = names ? names[errand->listed] : NULL;
        if (!errand->album && !errand->ending && !errand->is_copy)
            candidates[count++] = (struct candidate){album ? album : "", errand};
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    bool ok = true;
    for (struct album *of_sheet = all->albums; ok && of_sheet; of_sheet = of_sheet->next)
        ok = measure_album(of_sheet, failure);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && strcmp(candidates[end].album, candidates[first].album) == 0)
            end++;
        ok = form_album(all, run, candidates + first, end - first, failure);
    }
    free(candidates);
    return ok;
}
