#include "files/check_image.h"

#include <stdio.h>

#include "files/delete_input.h"

static void note_data_tracks(struct conversion *conversion) {
    const struct cue_sheet *sheet = &conversion->errand->album->split->sheet;
    for (size_t i = 0; i < sheet->track_count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%u", sheet->tracks[i].number);
        if (sheet->tracks[i].is_data)
            warnings_add_item(&conversion->warnings, "data tracks are skipped", number);
    }
}

// A track has the tags and pictures of the image that it begins in.
static bool has_track(const struct split *split, const struct image *image) {
    for (size_t i = 0; i < split->track_count; i++)
        if (split->tracks[i].image == image)
            return true;
    return false;
}

static bool finish_check(struct conversion *conversion, struct failure *failure) {
    return conversion_finish_input(conversion, failure) &&
           check_nothing_is_lost(conversion, failure);
}

bool check_image(struct conversion *conversion, struct failure *failure) {
    const struct errand *errand = conversion->errand;
    struct input_file *file = &conversion->input_file;
    note_data_tracks(conversion);
    if (!input_file_open(file, errand->image->path, failure))
        return false;
    file->status = errand->image->status;
    if (!decide_input_fate(conversion, failure) || !conversion_open_input(conversion, failure))
        return false;
    struct input_facts *facts = input_facts(conversion->input);
    facts->metadata_left_behind |= !has_track(errand->album->split, errand->image) &&
                                   !block_list_equal(&facts->blocks, &(struct block_list){0});
    if (!facts->is_flac || run_has(conversion->run, FLACUDA_DRY_RUN))
        return input_file_check_unchanged(file, failure) &&
               check_nothing_is_lost(conversion, failure);
    conversion->finish = finish_check;
    return conversion_select_range(conversion, failure);
}
