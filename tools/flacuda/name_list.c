#include "name_list.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "file_list.h"
#include "messages.h"
#include "os/files.h"
#include "paths.h"
#include "small_files.h"
#include "text.h"

struct reader {
    const char *path;
    const struct request *request;
    struct report *report;
    const char *charset; // of each name; NULL for UTF-8
    struct name_list list;
    bool has_unconverted_name;
};

static bool exists(const char *name) {
    return type_of_name(name) != ENTRY_UNKNOWN;
}

// NULL unless there is a file where this input's output goes. The caller frees it.
static char *existing_output(const struct reader *reader, const char *name) {
    char *output = output_for(reader->request, name, last_component(name));
    if (output && exists(output))
        return output;
    free(output);
    return NULL;
}

// Whether a file has this name, or had it until an earlier run deleted it. Only an output that the
// `plainer` reading of the name would not have shows that.
static bool is_or_was_file(const struct reader *reader, const char *name, const char *plainer) {
    if (exists(name))
        return true;
    char *output = existing_output(reader, name), *other = existing_output(reader, plainer);
    const bool was_file = output && (!other || strcmp(output, other) != 0);
    free(output);
    free(other);
    return was_file;
}

// "a.wav " and "a.wav" have one output. If it exists, the first may be listed and deleted already,
// and then the second must not be deleted in its place.
static bool may_be_deleted_already(const struct reader *reader, const char *untrimmed,
                                   const char *trimmed) {
    if (!(reader->request->flags & FLACUDA_DELETE_INPUT))
        return false;
    char *output = existing_output(reader, untrimmed);
    const bool has_output = output != NULL;
    free(output);
    if (has_output)
        report_warning(reader->report, trimmed,
                       "left alone: it is listed with spaces at its end and has an output already, "
                       "so the list may mean a file that is deleted; remove the spaces");
    return has_output;
}

static void add_name(struct reader *reader, const char *name) {
    if (*name != '\0')
        APPEND(reader->list.names, reader->list.count, CONCATENATE(name));
}

// A name may need converting to UTF-8, or trimming, or both. The first reading that is or was a
// file's is taken.
static void add_best_reading(struct reader *reader, char *name, const char *trimmed_off) {
    enum { AS_IT_STANDS, CONVERTED, TRIMMED, BOTH, READINGS };
    const struct contents stored = {name, strlen(name)};
    char *utf8;
    size_t bytes;
    flacuda_convert_text(stored.bytes, stored.count, reader->charset, &utf8, &bytes);
    char *readings[READINGS] = {CONCATENATE(name), CONCATENATE(utf8 ? utf8 : name),
                                CONCATENATE(name), CONCATENATE(utf8 ? utf8 : name)};
    trim_end(readings[TRIMMED], trimmed_off);
    trim_end(readings[BOTH], trimmed_off);

    size_t best = AS_IT_STANDS;
    const bool has_one_reading = utf8 && strcmp(name, readings[BOTH]) == 0;
    while (!has_one_reading && best < READINGS &&
           !is_or_was_file(reader, readings[best], readings[BOTH]))
        best++;
    if (best == READINGS) { // the likeliest reading, for a message or to find the output by
        best = converts_to(stored, NULL, name) ? TRIMMED : BOTH;
        reader->has_unconverted_name |= !utf8;
    } else if (best >= TRIMMED && exists(readings[best]) &&
               may_be_deleted_already(reader, readings[best - TRIMMED], readings[best])) {
        best -= TRIMMED;
    }
    add_name(reader, readings[best]);
    for (size_t i = 0; i < READINGS; i++)
        free(readings[i]);
    flacuda_free(utf8);
}

// Whether `odd`, which would otherwise be no part of a name, is in a file's name or its output's.
static bool is_part_of_name(const struct reader *reader, const char *name, const char *odd) {
    char *output = existing_output(reader, name);
    const bool is_in_output = output && strstr(output, odd);
    free(output);
    return is_in_output || exists(name);
}

static void add_line(struct reader *reader, char *line) {
    if (strchr(line, '\r') && is_part_of_name(reader, line, "\r")) {
        add_name(reader, line);
        return;
    }
    for (char *name = strtok(line, "\r"); name; name = strtok(NULL, "\r"))
        add_best_reading(reader, name, " \t");
}

// Whether the list starts with a byte order mark, the only text that converts to nothing.
static bool has_mark(struct contents list) {
    bool found = false;
    for (size_t count = 2; count <= 4 && count <= list.count && !found; count++)
        found = converts_to((struct contents){list.bytes, count}, NULL, "");
    return found;
}

// Most lists are split into names first, since a file's name can be any bytes. That cannot be done
// in a character set such as UTF-16, and need not be in a list that states its own.
static bool must_convert_whole(const struct reader *reader, struct contents list) {
    if (!has_mark(list))
        return !converts_to((struct contents){"\n", 1}, reader->charset, "\n");
    char *first_name = CONCATENATE(list.bytes);
    first_name[strcspn(first_name, "\n")] = '\0';
    const char mark[] = {list.bytes[0], list.bytes[1], '\0'};
    bool is_name = is_part_of_name(reader, first_name, mark);
    free(first_name);
    return !is_name;
}

// Split at its NULs, a list in UTF-16 becomes many names of one letter, "." and "/" among them.
static void check_not_letters(const struct reader *reader) {
    char *const *names = reader->list.names;
    for (size_t i = 1; i < reader->list.count; i++)
        if (!names[i - 1][1] && !names[i][1] && !exists(names[i]))
            refuse("%s: seems to be UTF-16 with no byte order mark; save it as UTF-8, or name its "
                   "character set with --charset",
                   reader->path);
}

struct name_list read_name_list(const char *path, const struct request *request,
                                struct report *report) {
    struct reader reader = {
        .path = path, .request = request, .report = report, .charset = request->charset};
    struct contents text = read_whole_file(path, SIZE_MAX);
    if (must_convert_whole(&reader, text)) {
        struct contents stored = text;
        text = convert_text(path, stored, request->charset);
        free(stored.bytes);
        reader.charset = NULL;
    }

    bool has_nuls = strlen(text.bytes) < text.count;
    for (char *name = text.bytes, *end; name < text.bytes + text.count; name = end + 1) {
        end = name + strcspn(name, has_nuls ? "" : "\n");
        *end = '\0';
        if (has_nuls)
            add_best_reading(&reader, name, "");
        else
            add_line(&reader, name);
    }
    free(text.bytes);
    if (has_nuls)
        check_not_letters(&reader);
    if (reader.has_unconverted_name)
        report_warning(report, path,
                       "a listed name is no file's, and does not convert to UTF-8; name the "
                       "list's character set with --charset");
    return reader.list;
}
