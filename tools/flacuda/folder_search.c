#include "folder_search.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "identities.h"
#include "paths.h"
#include "sniff.h"
#include "text.h"

struct named_folder {
    char *path;
    unsigned kinds; // the file_kinds to take
    bool has_outputs_among_inputs, copies_other_files, has_inputs;
};

// macOS keeps a file's attributes in "._NAME" on other systems' disks, with the same extension.
static bool is_attributes(const struct found_file *file) {
    return strncmp(last_component(file->path), "._", 2) == 0;
}

static enum file_kind kind_of_found(const struct found_file *file) {
    if (file->type == FOUND_SPECIAL || is_attributes(file))
        return KIND_OTHER;
    const enum file_kind kind = kind_of(file->path);
    return kind == KIND_OGG && seems_to_be_ogg_flac(file->path) ? KIND_FLAC : kind;
}

static bool is_input(const struct found_file *file, enum file_kind kind, unsigned kinds) {
    if (file->is_in_outputs)
        return false;
    if (kind == KIND_DOUBTFUL)
        return (kinds & KIND_CONTAINER) && seems_to_be_audio(file->path);
    return kind & kinds;
}

static bool can_be_copied(const struct found_file *file) {
    return file->type == FOUND_REGULAR && !file->is_in_outputs && !is_attributes(file);
}

static bool has_kind_of_output(const struct folder_search *search, enum file_kind kind) {
    return kind & (search->report->request->decodes ? KIND_CONTAINER | KIND_RAW : KIND_FLAC);
}

static void pass_over(struct folder_search *search, const struct found_file *file,
                      enum file_kind kind) {
    struct passed_over *passed = &search->report->passed_over;
    // A broken link may stand for a whole folder on a disk that is not mounted.
    const char *label = kind & ~KIND_SHEET                ? extension_of(file->path)
                        : file->type == FOUND_BROKEN_LINK ? "(broken link)"
                                                          : NULL;
    count_passed_over(passed, label);
    const bool is_finished_work =
        has_kind_of_output(search, kind) && search->folders[file->root].has_outputs_among_inputs;
    passed->leaves_out_audio |=
        label && !is_finished_work && !names_no_outputs(search->report->request);
}

static void consider(void *user, const struct found_file *file) {
    struct folder_search *search = user;
    struct named_folder *folder = &search->folders[file->root];
    const enum file_kind kind = kind_of_found(file);
    const char *within = file->path + strlen(folder->path) + strlen(separator_after(folder->path));
    if (is_input(file, kind, folder->kinds)) {
        folder->has_inputs = true;
        search->on_input(search->user, file->path, within);
    } else if (folder->copies_other_files && can_be_copied(file)) {
        search->on_other_file(search->user, file->path, within);
    } else if (!file->is_repeat && !(file->is_in_outputs && has_kind_of_output(search, kind))) {
        pass_over(search, file, kind);
    }
}

static void warn_of_link(void *user, const char *path) {
    const struct folder_search *search = user;
    report_warning(
        search->report, path,
        "this link to a folder was not followed, since the run deletes or replaces files");
}

static void fail_folder(void *user, const char *path, const char *cause) {
    const struct folder_search *search = user;
    report_unreadable(search->report, path, cause);
}

static struct named_folder describe_folder(const struct request *request, const char *path) {
    const bool is_mirrored = request->output_dir && !is_same_file(path, request->output_dir);
    return (struct named_folder){
        .path = CONCATENATE(path),
        .kinds = names_no_outputs(request) || request->decodes ? KIND_FLAC
                 : request->flags & FLACUDA_SPLIT ? KIND_CONTAINER | KIND_FLAC | KIND_SHEET
                 : request->raw.size              ? KIND_RAW
                 : is_mirrored                    ? KIND_CONTAINER | KIND_FLAC
                                                  : KIND_CONTAINER,
        .has_outputs_among_inputs = !is_mirrored && !request->output_prefix,
        .copies_other_files = is_mirrored && request->copies_other_files,
    };
}

void search_folder(struct folder_search *search, const char *folder) {
    const struct request *request = search->report->request;
    if (search->folder_count == 0)
        search->walk = (struct walk){
            .output_folder = request->output_dir,
            // A link may lead to files that the user never meant to change.
            .follows_links = !(request->flags & (FLACUDA_DELETE_INPUT | FLACUDA_IN_PLACE)),
            .user = search,
            .on_file = consider,
            .on_unfollowed_link = warn_of_link,
            .on_unreadable = fail_folder,
        };
    APPEND(search->folders, search->folder_count, describe_folder(request, folder));
    walk_folder(&search->walk, folder, search->folder_count - 1);
}

static const char *words_for_nothing(unsigned kinds) {
    if (kinds == KIND_FLAC)
        return "found no FLAC files";
    return kinds == KIND_CONTAINER
               ? "found nothing to encode; FLAC files need --in-place or --output-dir"
               : "found nothing to encode";
}

void finish_search(struct folder_search *search) {
    walk_links(&search->walk);
    for (size_t i = 0; i < search->folder_count; i++) {
        const struct named_folder *folder = &search->folders[i];
        if (!folder->has_inputs)
            report_warning(search->report, folder->path, words_for_nothing(folder->kinds));
        free(folder->path);
    }
    free(search->folders);
}
