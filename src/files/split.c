#include "files/split.h"

#include <stdio.h>

#include "base/array.h"
#include "base/view.h"
#include "files/find_image.h"
#include "files/output_folders.h"
#include "files/read_sheet.h"
#include "tags/cue_block.h"

enum { SILENCE_STEP_SAMPLES = 4096 };

struct planner {
    struct split *split;
    const struct file_run *run;
    flacuda_file paths;
    bool is_embedded;
    uint64_t *lengths; // of each of the sheet's files
    struct failure *failure;
};

static void keep_images(struct split *split, const char *lack) {
    snprintf(split->reason_to_keep, sizeof split->reason_to_keep, "the tracks lack %s", lack);
}

// ---- The images ----

// Keeps an image that has a sheet in it which may say more than the one that is followed.
static bool look_for_other_sheet(const struct planner *planner, struct input_facts *facts) {
    struct tag_parts tag;
    if (!find_sheet_tag(&facts->blocks, &tag, planner->failure))
        return false;
    bool has_other = tag.value && !planner->is_embedded;
    const bool follows_block = !tag.value && planner->is_embedded;
    const struct block *held = block_list_find(&facts->blocks, BLOCK_CUESHEET);
    if (held && !follows_block) {
        struct block_list ours = {0};
        struct failure cause = {0};
        has_other |= !cue_block_store(&planner->split->sheet, facts->format, facts->samples, &ours,
                                      &cause) ||
                     !blocks_equal(ours.blocks, held);
        block_list_free(&ours);
        if (cause.status == FLACUDA_ERROR_RESOURCES)
            return fail_out_of_memory(planner->failure);
    }
    if (has_other)
        keep_images(planner->split, "the cue sheet inside the image");
    return true;
}

static bool measure_image(struct planner *planner, struct image *image, struct reel *reel) {
    struct split *split = planner->split;
    struct failure *failure = planner->failure;
    if (!reel_open(reel, image->path, failure))
        return false;
    struct input_facts *facts = input_facts(reel->input);
    image->status = reel->file.status;
    if (facts->samples == FLACUDA_UNKNOWN_LENGTH)
        return fail(failure, FLACUDA_ERROR_INPUT, "its length is not known");
    if (image == split->images)
        split->format = facts->format;
    else if (!same_format(split->format, facts->format))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "its rate, depth or channels differ from those of the first FILE");
    image->start = image == split->images ? 0 : image[-1].end;
    image->end = image->start + facts->samples;
    return look_for_other_sheet(planner, facts);
}

static bool blame_line(unsigned line, const char *path, struct failure *failure) {
    const struct failure cause = *failure;
    cue_fail(failure, line, "%s: %s", path + folder_length(path), cause.message);
    failure->status = cause.status;
    return false;
}

static bool add_image(struct planner *planner, size_t file_index) {
    struct split *split = planner->split;
    struct failure *failure = planner->failure;
    const struct cue_file *file = &split->sheet.files[file_index];
    if (!ARRAY_MAKE_ROOM(split->images, split->image_count, failure))
        return false;
    char *path = planner->is_embedded ? strdup(planner->paths.input)
                                      : find_image(planner->paths.input, file, failure);
    if (!path)
        return planner->is_embedded && fail_out_of_memory(failure);
    struct image *image = &split->images[split->image_count++];
    *image = (struct image){.path = path};
    struct reel reel = {.run = planner->run};
    const bool ok = measure_image(planner, image, &reel) || blame_line(file->line, path, failure);
    reel_close(&reel);
    for (const struct image *earlier = split->images; ok && earlier < image; earlier++)
        if (same_file(&earlier->status, &image->status))
            return cue_fail(failure, file->line, "an earlier FILE means %s too", path);
    planner->lengths[file_index] = image->end - image->start;
    return ok;
}

static bool add_images(struct planner *planner) {
    const struct cue_sheet *sheet = &planner->split->sheet;
    planner->lengths = calloc(sheet->file_count, sizeof *planner->lengths);
    if (!planner->lengths)
        return fail_out_of_memory(planner->failure);
    for (size_t i = 0; i < sheet->file_count; i++)
        if (cue_file_has_audio(sheet, i) && !add_image(planner, i))
            return false;
    return true;
}

// ---- The tracks ----

static bool find_if_silent(const struct planner *planner, const struct cut *cut, bool *is_silent) {
    const size_t sample_bytes = SAMPLE_BYTES(planner->split->format);
    struct reel reel = {.run = planner->run, .image = planner->split->images};
    uint8_t *pcm = malloc(SILENCE_STEP_SAMPLES * sample_bytes);
    if (!pcm)
        return fail_out_of_memory(planner->failure);
    bool ok = true;
    *is_silent = true;
    for (uint64_t at = cut->start; ok && *is_silent && at < cut->end; at += SILENCE_STEP_SAMPLES) {
        const size_t samples = (size_t)LESSER(cut->end - at, SILENCE_STEP_SAMPLES);
        ok = file_run_check_alive(planner->run, planner->failure) &&
             reel_read(&reel, at, samples, pcm, planner->failure);
        *is_silent = ok && view_is_zero((struct view){pcm, samples * sample_bytes});
    }
    free(pcm);
    reel_close(&reel);
    return ok;
}

static bool check_no_image_is_at(const struct split *split, const char *path,
                                 struct failure *failure) {
    struct file_status status;
    if (!status_of_target(path, &status))
        return true;
    for (size_t i = 0; i < split->image_count; i++)
        if (same_file(&status, &split->images[i].status))
            return fail(failure, FLACUDA_ERROR_ARGUMENT,
                        "a track would replace its own source, %s; give it another folder", path);
    return true;
}

static bool add_track(struct planner *planner, const struct cut *cut) {
    struct split *split = planner->split;
    if (!ARRAY_MAKE_ROOM(split->tracks, split->track_count, planner->failure))
        return false;
    const size_t folder = folder_length(planner->paths.output);
    char *output = malloc(folder + CUT_NAME_BYTES);
    if (!output)
        return fail_out_of_memory(planner->failure);
    memcpy(output, planner->paths.output, folder);
    cut_name(cut, run_has(planner->run, FLACUDA_OGG) ? ".oga" : ".flac", output + folder);
    const struct image *image = split->images;
    while (image->end <= cut->start)
        image++;
    split->tracks[split->track_count++] = (struct track){cut, image, output};
    return check_no_image_is_at(split, output, planner->failure);
}

static bool add_tracks(struct planner *planner) {
    struct split *split = planner->split;
    struct cuts *cuts = &split->cuts;
    if (!cue_cut(&split->sheet, split->format.sample_rate, planner->lengths, cuts,
                 planner->failure))
        return false;
    if (cuts->lack[0])
        keep_images(split, cuts->lack);
    bool leaves_out_lead = false;
    if (cuts->cuts[0].number == 0 && !find_if_silent(planner, cuts->cuts, &leaves_out_lead))
        return false;
    if (leaves_out_lead)
        keep_images(split, "the silence before the first track");
    for (size_t i = leaves_out_lead; i < cuts->count; i++)
        if (!add_track(planner, &cuts->cuts[i]))
            return false;
    return true;
}

// ---- The whole ----

// A fault that keeps the file from being read now is reported when it is encoded.
static bool look_inside(struct planner *planner) {
    struct reel reel = {.run = planner->run};
    struct file_status status;
    if (!status_of_target(planner->paths.input, &status) || status.kind != FILE_REGULAR)
        return true;
    const bool ok = reel_open(&reel, planner->paths.input, planner->failure)
                        ? read_embedded_sheet(&planner->split->sheet,
                                              &input_facts(reel.input)->blocks, planner->failure)
                        : planner->failure->status != FLACUDA_ERROR_RESOURCES;
    reel_close(&reel);
    return ok;
}

static bool check_options(const struct planner *planner) {
    const flacuda_file_options *options = &planner->run->options;
    const char *problem = NULL;
    if (!planner->paths.output)
        problem = "tracks cannot go to standard output";
    else if (options->skip.origin || options->until.origin)
        problem = "a cue sheet is split whole, with no skip or until position";
    else if (options->cue_sheet || run_has(planner->run, FLACUDA_KEEP_FOREIGN_METADATA))
        problem = "a track can have neither a cue sheet nor foreign metadata";
    return !problem || fail(planner->failure, FLACUDA_ERROR_ARGUMENT, "%s", problem);
}

bool split_plan(struct split *split, const struct file_run *run, flacuda_file paths,
                struct failure *failure) {
    struct planner planner = {split, run, paths, !is_name_of_sheet(paths.input), NULL, failure};
    if (planner.is_embedded
            ? !look_inside(&planner)
            : !read_sheet_file(&split->sheet, paths.input, run->options.charset, failure))
        return false;
    const bool ok = !split->sheet.track_count ||
                    (check_options(&planner) && add_images(&planner) && add_tracks(&planner));
    free(planner.lengths);
    return ok;
}

void split_free(struct split *split) {
    for (size_t i = 0; i < split->image_count; i++)
        free(split->images[i].path);
    for (size_t i = 0; i < split->track_count; i++)
        free(split->tracks[i].output);
    free(split->images);
    free(split->tracks);
    cuts_free(&split->cuts);
    cue_free(&split->sheet);
}
