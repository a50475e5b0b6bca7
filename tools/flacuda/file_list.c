#include "file_list.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "folder_search.h"
#include "identities.h"
#include "messages.h"
#include "name_list.h"
#include "os/files.h"
#include "os/terminal.h"
#include "paths.h"
#include "text.h"

struct lister {
    const struct request *request;
    struct report *report;
    struct file_list list;
    struct folder_search search;
    flacuda_file *copies;
};

static bool is_dash(const char *operand) {
    return strcmp(operand, "-") == 0;
}

static void append_file(struct file_list *list, flacuda_file file) {
    size_t album_count = list->count;
    APPEND(list->albums, album_count, NULL);
    APPEND(list->files, list->count, file);
}

static void add_pair(struct lister *lister, const char *input, const char *output) {
    const struct request *request = lister->request;
    // Taking a header for samples would spoil the audio, so only a name or an option says "raw".
    if (request->raw.size && !request->raw_options.forced && !(input && kind_of(input) == KIND_RAW))
        refuse("%s: give --force-raw-format if this has no header, or else leave out --endian, "
               "--sign, --channels, --bps and --sample-rate",
               input ? input : "standard input");
    const bool may_be_split =
        (request->flags & FLACUDA_SPLIT) || (input && kind_of(input) == KIND_SHEET);
    if (may_be_split && request->output_prefix && *last_component(request->output_prefix))
        refuse("tracks are named after their titles, so --output-prefix must end in a slash");
    flacuda_file file = {.size = sizeof file, .input = input, .output = output};
    append_file(&lister->list, file);
}

// As in flac, the prefix takes the place of the input's folder. Below a folder that is searched,
// subfolders go between the prefix's own folder and the rest of it.
static char *with_prefix(const char *prefix, const char *within) {
    const char *prefix_end = last_component(prefix), *name = last_component(within);
    return format_text("%.*s%.*s%s%s", (int)(prefix_end - prefix), prefix, (int)(name - within),
                       within, prefix_end, name);
}

// `path` with the extension that the output of `input` gets.
static char *with_output_extension(const struct request *request, const char *input,
                                   const char *path) {
    if (!request->decodes)
        return with_flac_extension(path, request->flags & FLACUDA_OGG);
    flacuda_container container = request->container;
    // An input that cannot be read now fails later, in the run, which says why.
    if (!container && (request->flags & KEEP_FOREIGN_METADATA_FLAGS))
        flacuda_get_original_container(input, &container);
    return with_container_extension(path, container);
}

char *output_for(const struct request *request, const char *input, const char *within) {
    if (names_no_outputs(request))
        return NULL;
    if (!request->output_prefix && !request->output_dir)
        return with_output_extension(request, input, input);
    char *renamed = with_output_extension(request, input, within);
    char *output = request->output_prefix ? with_prefix(request->output_prefix, renamed)
                                          : path_in(request->output_dir, renamed);
    free(renamed);
    refuse_if_misread(output);
    return output;
}

static void add_file(struct lister *lister, const char *path, const char *within) {
    add_pair(lister, CONCATENATE(path), output_for(lister->request, path, within));
}

static void add_copy(void *user, const char *path, const char *within) {
    struct lister *lister = user;
    const flacuda_file copy = {sizeof copy, CONCATENATE(path),
                               path_in(lister->request->output_dir, within)};
    APPEND(lister->copies, lister->list.copy_count, copy);
}

// Each folder is an album. Files that are named have none, and so make one together.
static void add_found_file(void *user, const char *path, const char *within) {
    struct lister *lister = user;
    add_file(lister, path, within);
    if (lister->request->flags & FLACUDA_REPLAY_GAIN)
        lister->list.albums[lister->list.count - 1] =
            format_text("%.*s", (int)(last_component(path) - path), path);
}

static void add_input(struct lister *lister, const char *path) {
    if (!is_folder(path)) {
        add_file(lister, path, last_component(path));
        return;
    }
    if (lister->request->output_prefix)
        lister->list.flags |= FLACUDA_CREATE_FOLDERS;
    search_folder(&lister->search, path);
}

static void add_listed_files(struct lister *lister, const char *list_path) {
    struct name_list listed = read_name_list(list_path, lister->request, lister->report);
    for (size_t i = 0; i < listed.count; i++) {
        add_input(lister, listed.names[i]);
        free(listed.names[i]);
    }
    free(listed.names);
    if (listed.count == 0)
        report_warning(lister->report, list_path, "lists no files");
}

// Two Ogg files are both inputs, unless Ogg is to be written.
static bool names_encoded_output(const struct request *request, const char *first,
                                 const char *second) {
    if (kind_of(second) == KIND_OGG)
        return kind_of(first) != KIND_OGG || (request->flags & FLACUDA_OGG);
    return kind_of(second) == KIND_FLAC;
}

bool second_operand_is_output(const struct request *request) {
    if (request->operand_count != 2 || request->list_count > 0 || names_no_outputs(request) ||
        (request->flags & FLACUDA_SPLIT) || request->output_name || request->to_stdout ||
        request->output_dir || request->output_prefix)
        return false;
    const char *second = request->operands[1];
    const bool names_output = request->decodes
                                  ? container_of(second) != FLACUDA_CONTAINER_DEFAULT
                                  : names_encoded_output(request, request->operands[0], second);
    return is_dash(second) || (names_output && !is_folder(second));
}

// The words `in.wav out.flac` may come from a glob, and then both are inputs. A glob matches only
// files that exist, so an output that exists is replaced only if it holds the same audio. Globs
// often give two FLAC files, or a file and its usual output, so such a pair is always refused.
static void guard_second_operand(struct lister *lister, const char *first, const char *second) {
    if (is_dash(first) || is_dash(second) || !is_nonempty_file(second))
        return;
    if (lister->request->decodes)
        refuse("%s exists, so it could be an input or the output: name an output with -o (and -f "
               "to replace it)",
               second);
    char *usual_output = with_flac_extension(first, kind_of(second) == KIND_OGG);
    bool looks_like_glob =
        (kind_of(first) & (KIND_FLAC | KIND_OGG)) || is_same_file(usual_output, second);
    free(usual_output);
    uint64_t flags = lister->request->flags;
    if (looks_like_glob || !(flags & FLACUDA_OVERWRITE) ||
        (flags & (FLACUDA_SKIP_EXISTING | FLACUDA_UPDATE)))
        refuse("%s exists, so it could be an input or the output: name an output with -o (and -f "
               "to replace it), or recompress FLAC files with --in-place",
               second);
    lister->list.flags |= FLACUDA_ONLY_SAME_AUDIO;
}

static void check_standard_output(const struct request *request) {
    if (request->json)
        refuse("--json and the audio cannot share standard output; name an output with -o");
    if (stdout_is_terminal() && !(request->flags & (FLACUDA_OVERWRITE | FLACUDA_DRY_RUN)))
        refuse("standard output is a terminal; name an output with -o");
}

static void add_only_input(struct lister *lister, const char *input, const char *output) {
    const struct request *request = lister->request;
    if (!is_dash(input) && is_folder(input))
        refuse("%s is a folder, which cannot have one output; use --output-dir", input);
    if (kind_of(input) == KIND_SHEET || (request->flags & FLACUDA_SPLIT))
        refuse("%s would be split, so it cannot have one output; use --output-dir", input);
    if (request->output_dir || request->output_prefix || (request->flags & FLACUDA_IN_PLACE))
        refuse("standard input has no name to give its output; name one with -o");
    if (is_dash(output) && !(request->flags & FLACUDA_TEST_ONLY))
        check_standard_output(request);
    add_pair(lister, is_dash(input) ? NULL : input, is_dash(output) ? NULL : output);
}

static void add_all_inputs(struct lister *lister) {
    const struct request *request = lister->request;
    if (request->output_name || request->to_stdout)
        refuse("%s takes one input; for several, use --output-dir",
               request->to_stdout ? "--stdout" : "--output-name");
    for (size_t i = 0; i < request->operand_count; i++) {
        const char *operand = request->operands[i];
        if (is_dash(operand))
            refuse("- (standard input) must be the only input; name its output with -o");
        add_input(lister, operand);
    }
    for (size_t i = 0; i < request->list_count; i++)
        add_listed_files(lister, request->lists[i]);
    finish_search(&lister->search);
    for (size_t i = 0; i < lister->list.copy_count; i++)
        append_file(&lister->list, lister->copies[i]);
    free(lister->copies);
}

struct file_list list_files(const struct request *request, struct report *report) {
    if (request->operand_count + request->list_count == 0)
        refuse("no input was given; see flacuda --help");
    struct lister lister = {request, report,
                            .list.flags = request->output_dir ? FLACUDA_CREATE_FOLDERS : 0};
    lister.search = (struct folder_search){report, &lister, .on_input = add_found_file,
                                           .on_other_file = add_copy};
    const char **operands = request->operands;
    bool has_one_input = request->operand_count == 1 && request->list_count == 0;
    if (second_operand_is_output(request)) {
        guard_second_operand(&lister, operands[0], operands[1]);
        add_only_input(&lister, operands[0], operands[1]);
    } else if (has_one_input && request->output_name) {
        add_only_input(&lister, operands[0], request->output_name);
    } else if (has_one_input && (request->to_stdout || is_dash(operands[0]))) {
        add_only_input(&lister, operands[0], "-");
    } else {
        add_all_inputs(&lister);
    }
    return lister.list;
}
