#include "files/read_sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "files/input_file.h"
#include "format/text.h"
#include "tags/cue_block.h"

enum { MAX_SHEET_BYTES = 1 << 20 };

bool is_name_of_sheet(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && ascii_equal_any_case(dot, ".cue");
}

static bool parse_text(struct cue_sheet *sheet, const void *bytes, size_t count,
                       const char *charset, struct failure *failure) {
    struct text text;
    if (!text_convert(bytes, count, charset, &text, failure)) {
        const char *marked = text_marked_charset(bytes, count);
        if (failure->status != FLACUDA_ERROR_INPUT)
            return false;
        return marked ? cue_fail(failure, 0, "it is marked as %s, but is not", marked)
                      : cue_fail(failure, 0, "it is not %s; name its character set with --charset",
                                 charset ? charset : "UTF-8");
    }
    const bool ok = cue_parse(sheet, text.utf8, text.bytes, failure);
    free(text.utf8);
    return ok;
}

static bool parse_file(struct cue_sheet *sheet, const struct input_file *file, const char *charset,
                       struct failure *failure) {
    if (file->status.kind != FILE_REGULAR || file->status.bytes > MAX_SHEET_BYTES)
        return cue_fail(failure, 0, "it is not a regular file of at most 1 MiB");
    const size_t count = (size_t)file->status.bytes;
    uint8_t *bytes = malloc(count + 1);
    const bool ok = bytes ? file_read_at(file->file, 0, bytes, count, failure) &&
                                parse_text(sheet, bytes, count, charset, failure)
                          : fail_out_of_memory(failure);
    free(bytes);
    return ok;
}

bool read_sheet_file(struct cue_sheet *sheet, const char *path, const char *charset,
                     struct failure *failure) {
    struct input_file file = {0};
    const bool ok =
        input_file_open(&file, path, failure) && parse_file(sheet, &file, charset, failure);
    input_file_close(&file);
    return ok;
}

static bool note_sheet_tag(void *found, struct tag tag) {
    if (tag_begins_with(tag, CUE_SHEET_TAG) && tag.bytes > tag.name_bytes)
        *(struct tag_parts *)found = tag_split(tag);
    return true;
}

bool find_sheet_tag(struct block_list *blocks, struct tag_parts *tag, struct failure *failure) {
    *tag = (struct tag_parts){0};
    return block_list_filter_tags(blocks, note_sheet_tag, tag, failure);
}

bool read_embedded_sheet(struct cue_sheet *sheet, struct block_list *blocks,
                         struct failure *failure) {
    struct tag_parts tag;
    if (!find_sheet_tag(blocks, &tag, failure))
        return false;
    const struct block *block = block_list_find(blocks, BLOCK_CUESHEET);
    if (!tag.value)
        return !block || cue_block_load(sheet, block, failure);
    return parse_text(sheet, tag.value, tag.value_bytes, NULL, failure) &&
           (sheet->file_count == 1 ||
            cue_fail(failure, sheet->files[1].line, "an embedded sheet can have only one FILE"));
}
