#include "file_list.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocate.h"
#include "messages.h"
#include "name_list.h"
#include "paths.h"
#include "text.h"
#include "values.h"
#include "walk.h"

struct lister {
    const struct request *request;
    struct report *report;
    struct file_list list;
    size_t root_length; // of the folder being walked
};

static bool is_dash(const char *operand) {
    return strcmp(operand, "-") == 0;
}

static bool names_no_outputs(const struct request *request) {
    return request->flags & (FLACUDA_IN_PLACE | FLACUDA_TEST_ONLY);
}

static void add_pair(struct lister *lister, const char *input, const char *output) {
    const struct request *request = lister->request;
    // Taking a header for samples would spoil the audio, so only a name or an option says "raw".
    if (request->raw.size && !request->raw_options.forced && !(input && kind_of(input) == KIND_RAW))
        refuse("%s: give --force-raw-format if this has no header, or else leave out --endian, "
               "--sign, --channels, --bps and --sample-rate",
               input ? input : "standard input");
    flacuda_file file = {.size = sizeof file, .input = input, .output = output};
    APPEND(lister->list.files, lister->list.count, file);
}

// `mirrored` is the end of `input` that is repeated under --output-dir.
static char *output_for(const struct request *request, const char *input, const char *mirrored) {
    if (names_no_outputs(request))
        return NULL;
    if (!request->output_dir && !request->output_prefix)
        return with_flac_extension(input);
    while (strncmp(input, "./", 2) == 0)
        input += 1 + strspn(input + 1, "/");
    char *moved = request->output_dir ? path_in(request->output_dir, mirrored)
                                      : CONCATENATE(request->output_prefix, input);
    char *output = with_flac_extension(moved);
    free(moved);
    return output;
}

static void add_file(struct lister *lister, const char *path) {
    char *kept = CONCATENATE(path); // a name from a list goes with the list's text
    add_pair(lister, kept, output_for(lister->request, path, last_component(path)));
}

static void add_found_file(void *user, char *path) {
    struct lister *lister = user;
    const char *mirrored = path + lister->root_length;
    scan_character(&mirrored, '/');
    add_pair(lister, path, output_for(lister->request, path, mirrored));
}

static void warn_of_link(void *user, char *path) {
    struct lister *lister = user;
    report_warning(lister->report, path, "this link to a folder was not followed");
    free(path);
}

static void fail_folder(void *user, char *path, int error) {
    struct lister *lister = user;
    report_unreadable_folder(lister->report, path, error);
    free(path);
}

static unsigned kinds_to_find(const struct request *request, const char *folder) {
    if (names_no_outputs(request))
        return KIND_FLAC;
    if (request->raw.size)
        return KIND_RAW;
    // Where outputs lie among the inputs, a FLAC file is finished work.
    bool is_mirrored = request->output_dir && !is_same_file(folder, request->output_dir);
    return is_mirrored ? KIND_CONTAINER | KIND_FLAC : KIND_CONTAINER;
}

static void add_folder(struct lister *lister, const char *folder) {
    const struct walk walk = {
        .kinds = kinds_to_find(lister->request, folder),
        .avoided = lister->request->output_dir,
        .user = lister,
        .on_file = add_found_file,
        .on_folder_link = warn_of_link,
        .on_unreadable = fail_folder,
    };
    size_t count_before = lister->list.count;
    lister->root_length = strlen(folder);
    if (lister->request->output_prefix)
        lister->list.flags |= FLACUDA_CREATE_FOLDERS;
    walk_folder(&walk, folder);
    if (lister->list.count == count_before)
        report_warning(lister->report, folder,
                       walk.kinds == KIND_FLAC ? "found no FLAC files"
                       : walk.kinds == KIND_CONTAINER
                           ? "found nothing to encode; FLAC files need --in-place or --output-dir"
                           : "found nothing to encode");
}

static void add_input(struct lister *lister, const char *path) {
    if (is_folder(path))
        add_folder(lister, path);
    else
        add_file(lister, path);
}

static void add_listed_files(struct lister *lister, const char *list_path) {
    struct name_list listed = read_name_list(list_path, lister->request, lister->report);
    size_t count_before = lister->list.count;
    for (size_t i = 0; i < listed.count; i++) {
        add_input(lister, listed.names[i]);
        free(listed.names[i]);
    }
    free(listed.names);
    if (lister->list.count == count_before)
        report_warning(lister->report, list_path, "lists no files");
}

static bool second_operand_is_output(const struct request *request) {
    if (request->operand_count != 2 || request->list_count > 0 || names_no_outputs(request) ||
        request->output_name || request->to_stdout || request->output_dir || request->output_prefix)
        return false;
    const char *second = request->operands[1];
    return is_dash(second) || (kind_of(second) == KIND_FLAC && !is_folder(second));
}

// A glob can give the words `in.wav out.flac` too, and then both are inputs. It matches only what
// exists, so such an output is replaced only where that cannot cost any audio. Two FLAC files, or
// a file and its usual output, are what globs give all the time, and are never taken this way.
static void guard_second_operand(struct lister *lister, const char *first, const char *second) {
    struct stat status;
    if (is_dash(first) || is_dash(second) || stat(second, &status) != 0 || status.st_size == 0)
        return;
    char *usual_output = with_flac_extension(first);
    bool looks_like_glob = kind_of(first) == KIND_FLAC || is_same_file(usual_output, second);
    free(usual_output);
    uint64_t flags = lister->request->flags;
    if (looks_like_glob || !(flags & FLACUDA_OVERWRITE) || (flags & FLACUDA_SKIP_EXISTING))
        refuse("%s exists, so it could be an input or the output: name an output with -o (and -f "
               "to replace it), or recompress FLAC files with --in-place",
               second);
    lister->list.flags |= FLACUDA_ONLY_SAME_AUDIO;
}

static void check_standard_output(const struct request *request) {
    if (request->json)
        refuse("--json and the audio cannot share standard output; name an output with -o");
    if (isatty(STDOUT_FILENO) && !(request->flags & (FLACUDA_OVERWRITE | FLACUDA_DRY_RUN)))
        refuse("standard output is a terminal; name an output with -o");
}

static void add_only_input(struct lister *lister, const char *input, const char *output) {
    const struct request *request = lister->request;
    if (!is_dash(input) && is_folder(input))
        refuse("%s is a folder, which cannot have one output; use --output-dir", input);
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
}

struct file_list list_files(const struct request *request, struct report *report) {
    if (request->operand_count + request->list_count == 0)
        refuse("no input was given; see flacuda --help");
    struct lister lister = {request, report,
                            .list.flags = request->output_dir ? FLACUDA_CREATE_FOLDERS : 0};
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
