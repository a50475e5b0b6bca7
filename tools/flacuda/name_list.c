#include "name_list.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "os/files.h"
#include "small_files.h"
#include "text.h"

struct reader {
    const char *path;
    const char *charset; // of each name; NULL for UTF-8
    struct name_list list;
    bool has_unconverted_name;
};

static bool exists(const char *name) {
    return type_of_name(name) != ENTRY_UNKNOWN;
}

static void add_name(struct reader *reader, const char *name) {
    if (*name != '\0')
        APPEND(reader->list.names, reader->list.count, CONCATENATE(name));
}

// A name may need converting to UTF-8, or trimming, or both. The first reading that exists is
// taken.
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
    while (!has_one_reading && best < READINGS && !exists(readings[best]))
        best++;
    // No reading exists. An earlier run may have deleted the file, and its output can be found only
    // from the file's true name, so take the likeliest reading.
    if (best == READINGS) {
        best = converts_to(stored, NULL, name) ? TRIMMED : BOTH;
        reader->has_unconverted_name |= !utf8;
    }
    add_name(reader, readings[best]);
    for (size_t i = 0; i < READINGS; i++)
        free(readings[i]);
    flacuda_free(utf8);
}

static void add_line(struct reader *reader, char *line) {
    if (strchr(line, '\r') && exists(line)) {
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
static bool must_convert_whole(struct contents list, const char *charset) {
    if (!has_mark(list))
        return !converts_to((struct contents){"\n", 1}, charset, "\n");
    char *first_name = CONCATENATE(list.bytes);
    first_name[strcspn(first_name, "\n")] = '\0';
    bool is_name = exists(first_name);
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
    struct reader reader = {.path = path, .charset = request->charset};
    struct contents text = read_whole_file(path, SIZE_MAX);
    if (must_convert_whole(text, request->charset)) {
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
