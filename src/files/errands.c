#include "files/errands.h"

#include "base/array.h"
#include "files/read_sheet.h"
#include "files/update.h"

// What is found out about one of the caller's files.
struct finding {
    struct split *split;
    struct failure *ending;
};

// An image, and the sheet that names it.
struct image_use {
    struct file_identity identity;
    bool sheet_is_wrong;
    size_t listed;
};

struct planner {
    struct errands *errands;
    struct file_run *run;
    struct finding *findings;
    struct image_use *uses; // sorted, with one for each image
    size_t use_count;
    struct failure *failure;
};

static flacuda_file listed_file(const struct planner *planner, size_t index) {
    return file_at(planner->run->listed, index, planner->run->options.flags);
}

// The files that follow these are only copied.
static size_t converted_count(const struct planner *planner) {
    return planner->run->listed_count - planner->run->options.copy_count;
}

static void free_split(struct split *split) {
    if (split)
        split_free(split);
    free(split);
}

static bool give_ending(struct planner *planner, size_t index, const struct failure *ending) {
    struct failure *copy = planner->findings[index].ending = malloc(sizeof *copy);
    if (!copy)
        return fail_out_of_memory(planner->failure);
    *copy = *ending;
    return true;
}

// ---- Cue sheets ----

static bool plan_split(struct planner *planner, size_t index) {
    struct split *split = planner->findings[index].split = calloc(1, sizeof *split);
    struct failure ending;
    if (!split)
        return fail_out_of_memory(planner->failure);
    return (file_run_check_alive(planner->run, &ending) &&
            split_plan(split, planner->run, listed_file(planner, index), &ending)) ||
           give_ending(planner, index, &ending);
}

static int compare_images(const void *left, const void *right) {
    const struct image_use *a = left, *b = right;
    return compare_identities(a->identity, b->identity);
}

static int compare_uses(const void *left, const void *right) {
    const struct image_use *a = left, *b = right;
    const int order = compare_images(a, b);
    if (order)
        return order;
    return a->sheet_is_wrong != b->sheet_is_wrong ? COMPARE(a->sheet_is_wrong, b->sheet_is_wrong)
                                                  : COMPARE(a->listed, b->listed);
}

static bool add_uses(struct planner *planner, size_t index) {
    const struct finding *finding = &planner->findings[index];
    for (size_t i = 0; i < finding->split->image_count; i++) {
        if (!ARRAY_MAKE_ROOM(planner->uses, planner->use_count, planner->failure))
            return false;
        planner->uses[planner->use_count++] = (struct image_use){
            finding->split->images[i].status.identity, finding->ending != NULL, index};
    }
    return true;
}

static bool skip_for_sheet(struct planner *planner, size_t index, size_t sheet) {
    struct failure ending;
    fail(&ending, FLACUDA_OK, "its audio belongs to the cue sheet %s",
         listed_file(planner, sheet).input);
    return planner->findings[index].ending || give_ending(planner, index, &ending);
}

// A rip often has several sheets for one image. The first that is sound gets it.
static bool plan_sheet_files(struct planner *planner) {
    for (size_t i = 0; i < converted_count(planner); i++)
        if (is_name_of_sheet(listed_file(planner, i).input) &&
            !(plan_split(planner, i) && add_uses(planner, i)))
            return false;
    if (!planner->use_count)
        return true;
    struct image_use *uses = planner->uses;
    qsort(uses, planner->use_count, sizeof *uses, compare_uses);
    size_t kept = 1;
    for (size_t i = 1; i < planner->use_count; i++) {
        if (compare_images(&uses[i], &uses[kept - 1]) != 0)
            uses[kept++] = uses[i];
        else if (!skip_for_sheet(planner, uses[i].listed, uses[kept - 1].listed))
            return false;
    }
    planner->use_count = kept;
    return true;
}

static bool plan_audio_file(struct planner *planner, size_t index) {
    const flacuda_file file = listed_file(planner, index);
    const bool splits = run_has(planner->run, FLACUDA_SPLIT);
    struct file_status input, output;
    if (!file.input || !(planner->use_count || splits) || !status_of_target(file.input, &input))
        return true;
    const struct image_use key = {.identity = input.identity};
    const struct image_use *use =
        planner->use_count
            ? bsearch(&key, planner->uses, planner->use_count, sizeof key, compare_images)
            : NULL;
    if (use)
        return skip_for_sheet(planner, index, use->listed);
    if (!splits)
        return true;
    if (!plan_split(planner, index))
        return false;
    const struct finding *finding = &planner->findings[index];
    const bool has_nothing_to_do = !finding->ending && !finding->split->track_count &&
                                   file.output && status_of_target(file.output, &output) &&
                                   same_file(&input, &output);
    return !has_nothing_to_do ||
           give_ending(planner, index, &(struct failure){FLACUDA_OK, "it has no cue sheet"});
}

static bool plan_splits(struct planner *planner) {
    const struct file_run *run = planner->run;
    if (run->decodes || run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE))
        return true;
    bool ok = plan_sheet_files(planner);
    for (size_t i = 0; ok && i < converted_count(planner); i++)
        ok = planner->findings[i].split || plan_audio_file(planner, i);
    return ok;
}

// ---- Errands ----

static bool add_errand(struct planner *planner, struct errand errand) {
    struct errands *all = planner->errands;
    if (!ARRAY_MAKE_ROOM(all->errands, all->count, planner->failure))
        return false;
    planner->run->result_count += !errand.image;
    all->errands[all->count++] = errand;
    return true;
}

static bool add_output(struct planner *planner, struct errand errand, flacuda_file file) {
    struct errands *all = planner->errands;
    if (!ARRAY_MAKE_ROOM(all->files, all->file_count, planner->failure))
        return false;
    file.size = sizeof file;
    errand.file = all->file_count++;
    all->files[errand.file] = file;
    return add_errand(planner, errand);
}

struct album *errands_add_album(struct errands *all, size_t count, struct failure *failure) {
    struct album *album = calloc(1, sizeof *album);
    if (album) {
        album->next = all->albums;
        all->albums = album;
        album->members = (struct conversion **)calloc(count, sizeof(void *));
        album->count = album->members ? count : 0;
    }
    if (album && album->members)
        return album;
    fail_out_of_memory(failure);
    return NULL;
}

// The images go first, since checking a whole one takes longest.
static bool add_split(struct planner *planner, size_t index) {
    struct split *split = planner->findings[index].split;
    struct album *album = errands_add_album(
        planner->errands, split->image_count + split->track_count, planner->failure);
    if (!album)
        return false;
    album->split = split;
    planner->findings[index].split = NULL;
    const size_t first_file = planner->errands->file_count;
    size_t place = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < split->image_count; i++)
        ok = add_errand(planner, (struct errand){index, first_file, .album = album,
                                                 .place = place++, .image = &split->images[i]});
    for (const struct track *track = split->tracks;
         ok && track < split->tracks + split->track_count; track++)
        ok = add_output(planner,
                        (struct errand){index, .album = album, .place = place++, .track = track},
                        (flacuda_file){.input = track->image->path, .output = track->output});
    return ok;
}

static bool skip_if_up_to_date(struct planner *planner, size_t index) {
    const struct finding *finding = &planner->findings[index];
    const struct split *split = finding->split;
    if (finding->ending || !split || !split->track_count || !run_has(planner->run, FLACUDA_UPDATE))
        return true;
    for (const struct track *track = split->tracks; track < split->tracks + split->track_count;
         track++)
        if (!update_has_nothing_to_do(track->output, track->image->path,
                                      listed_file(planner, index).input))
            return true;
    return give_ending(planner, index, &(struct failure){FLACUDA_OK, "its tracks are up to date"});
}

static bool add_listed(struct planner *planner, size_t index) {
    struct finding *finding = &planner->findings[index];
    if (!skip_if_up_to_date(planner, index))
        return false;
    if (finding->ending) {
        if (!add_errand(planner, (struct errand){index, .ending = finding->ending}))
            return false;
        finding->ending = NULL;
        return true;
    }
    return finding->split && finding->split->track_count
               ? add_split(planner, index)
               : add_output(planner,
                            (struct errand){index, .is_copy = index >= converted_count(planner)},
                            listed_file(planner, index));
}

// ---- The whole ----

bool errands_plan(struct errands *errands, struct file_run *run, struct failure *failure) {
    struct finding *findings = calloc(run->listed_count, sizeof *findings);
    if (!findings)
        return fail_out_of_memory(failure);
    struct planner planner = {errands, run, findings, .failure = failure};
    bool ok = plan_splits(&planner);
    for (size_t i = 0; i < run->listed_count; i++) {
        ok = ok && add_listed(&planner, i);
        free_split(findings[i].split);
        free(findings[i].ending);
    }
    free(findings);
    free(planner.uses);
    run->files = errands->files;
    run->file_count = errands->file_count;
    return ok;
}

void errands_free(struct errands *errands) {
    for (size_t i = 0; i < errands->count; i++)
        free(errands->errands[i].ending);
    for (struct album *album = errands->albums, *next; album; album = next) {
        next = album->next;
        free_split(album->split);
        free(album->loudness);
        free((void *)album->members);
        free(album);
    }
    free(errands->errands);
    free(errands->files);
}
