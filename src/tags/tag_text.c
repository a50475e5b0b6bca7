#include "tags/tag_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

struct view take_string(struct view *rest, size_t nul_bytes) {
    struct view string = {rest->bytes, 0};
    // Taggers end UTF-16 with half a NUL at times, so the last piece may be short.
    while (rest->count) {
        const struct view piece = {rest->bytes, LESSER(nul_bytes, rest->count)};
        *rest = (struct view){rest->bytes + piece.count, rest->count - piece.count};
        if (view_is_zero(piece))
            break;
        string.count += piece.count;
    }
    return string;
}

static bool is_utf8(struct view bytes) {
    struct failure failure;
    return text_check_utf8((const char *)bytes.bytes, bytes.count, "text", &failure);
}

// The character set that the text is known to have, or NULL.
static const char *stated_charset(enum text_coding coding, struct view bytes) {
    const char *marked = text_marked_charset(bytes.bytes, bytes.count);
    if (marked)
        return marked;
    if (coding == TEXT_UTF16_LE || coding == TEXT_UTF16_BE)
        return coding == TEXT_UTF16_LE ? "UTF-16LE" : "UTF-16BE";
    return coding == TEXT_UTF8 && is_utf8(bytes) ? "UTF-8" : NULL;
}

// UTF-16, and the character sets that use escapes, can look like ASCII but for these.
static bool has_control_bytes(struct view bytes) {
    for (size_t i = 0; i < bytes.count; i++)
        if (bytes.bytes[i] < ' ' && (bytes.bytes[i] < '\t' || bytes.bytes[i] > '\r'))
            return true;
    return false;
}

// Text that converts can still be garbled, and then only the input has the original.
static void review_assumption(struct report *report, const char *given_charset, struct view bytes,
                              struct text text) {
    if (text.bytes == bytes.count && memcmp(text.utf8, bytes.bytes, bytes.count) == 0)
        return;
    if (!given_charset)
        report_add_warning(report, "ID3 text of no stated character set is read as Windows-1252; "
                                   "confirm that or name another with --charset");
    else if (is_utf8(bytes) && !has_control_bytes(bytes))
        report_add_warning(report,
                           "text that is valid UTF-8 is read as %s, which --charset names, and "
                           "may be garbled",
                           given_charset);
    else
        return;
    report->facts.metadata_left_behind = true;
}

bool tag_text_convert(struct report *report, const struct input_options *options,
                      enum text_coding coding, struct view bytes, struct text *text,
                      struct failure *failure) {
    *text = (struct text){0};
    const char *stated = bytes.count ? stated_charset(coding, bytes) : "UTF-8";
    const char *charset = stated ? stated : options->charset;
    if (!charset)
        charset = coding == TEXT_LATIN1 && !text_is_ascii(bytes.bytes, bytes.count) ? "WINDOWS-1252"
                                                                                    : "UTF-8";
    if (!stated && coding == TEXT_UTF16 && text_nul_bytes(options->charset) != 2) {
        if (!options->is_test)
            report_add_warning(report, "some UTF-16 text has no byte order mark; name its order "
                                       "with --charset=UTF-16LE or --charset=UTF-16BE");
        return true;
    }

    struct failure cause;
    if (!text_convert(bytes.bytes, bytes.count, charset, text, &cause) &&
        cause.status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    if (options->is_test)
        return true;
    if (!text->utf8)
        report_add_warning(report,
                           "some text is not valid %s; --charset names the character set of text "
                           "that states none",
                           charset);
    else if (!stated)
        review_assumption(report, options->charset, bytes, *text);
    return true;
}
