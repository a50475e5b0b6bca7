#include "tags/tag_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

struct view take_string(struct view *rest, size_t nul_bytes) {
    struct view string = {rest->bytes, 0};
    // Taggers end UTF-16 with half a NUL at times, so the last unit may be short.
    while (rest->count) {
        const struct view unit = {rest->bytes, LESSER(nul_bytes, rest->count)};
        *rest = (struct view){rest->bytes + unit.count, rest->count - unit.count};
        if (view_is_zero(unit))
            break;
        string.count += unit.count;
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

// Only such bytes tell UTF-16, and the character sets that use escapes, from ASCII.
static bool has_control_bytes(struct view bytes) {
    for (size_t i = 0; i < bytes.count; i++)
        if (bytes.bytes[i] < ' ' && (bytes.bytes[i] < '\t' || bytes.bytes[i] > '\r'))
            return true;
    return false;
}

// Text that converts from an assumed character set can still be garbled, and then only the input
// has the original.
static void warn_of_assumption(struct tags *tags, const char *given, struct view bytes,
                               struct text text) {
    if (text.bytes == bytes.count && memcmp(text.utf8, bytes.bytes, bytes.count) == 0)
        return;
    if (!given)
        warnings_add(tags->warnings, "ID3 text of no stated character set is read as Windows-1252; "
                                     "confirm that or name another with --charset");
    else if (is_utf8(bytes) && !has_control_bytes(bytes))
        warnings_add(tags->warnings,
                     "text that is valid UTF-8 is read as %s, which --charset names, and "
                     "may be garbled",
                     given);
    else
        return;
    tags->is_incomplete = true;
}

// The character set that the user gave, unless it is one such as UTF-16 and the text is in bytes.
static const char *given_charset(const struct tags *tags, enum text_coding coding) {
    const bool is_narrow = coding == TEXT_LATIN1 || coding == TEXT_UTF8;
    return is_narrow && text_nul_bytes(tags->charset) > 1 ? NULL : tags->charset;
}

bool tag_text_try(struct tags *tags, enum text_coding coding, struct view bytes, struct text *text,
                  struct failure *failure) {
    *text = (struct text){0};
    const char *stated = bytes.count ? stated_charset(coding, bytes) : "UTF-8";
    const char *given = stated ? NULL : given_charset(tags, coding);
    const char *charset = stated ? stated : given;
    if (!charset)
        charset = coding == TEXT_LATIN1 && !text_is_ascii(bytes.bytes, bytes.count) ? "WINDOWS-1252"
                                                                                    : "UTF-8";
    if (!stated && coding == TEXT_UTF16 && text_nul_bytes(given) != 2) {
        if (!tags->is_test)
            warnings_add(tags->warnings, "some UTF-16 text has no byte order mark; name its order "
                                         "with --charset=UTF-16LE or --charset=UTF-16BE");
        return true;
    }

    struct failure cause;
    if (!text_convert(bytes.bytes, bytes.count, charset, text, &cause) &&
        cause.status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    if (tags->is_test)
        return true;
    if (!text->utf8)
        warnings_add(tags->warnings,
                     "some text is not valid %s; --charset names the character set of text "
                     "that states none",
                     charset);
    else if (!stated)
        warn_of_assumption(tags, given, bytes, *text);
    return true;
}

bool tag_text_convert(struct tags *tags, const char *what, enum text_coding coding,
                      struct view bytes, struct text *text, struct failure *failure) {
    if (!tag_text_try(tags, coding, bytes, text, failure))
        return false;
    if (!text->utf8)
        tags_leave_behind(tags, "the text of %s", what);
    // Text that converts to nothing is never offered, so it is counted against the limit here.
    if (text->bytes || !bytes.count || tags_count(&tags->offers, failure))
        return true;
    free(text->utf8);
    text->utf8 = NULL;
    return false;
}

bool tag_text_offer(struct tags *tags, enum tag_origin origin, const char *name,
                    enum text_coding coding, struct view value, struct failure *failure) {
    struct text text;
    const bool ok = tag_text_convert(tags, name, coding, value, &text, failure) &&
                    (!text.utf8 || tags_offer(tags, origin, name, text.utf8, failure));
    free(text.utf8);
    return ok;
}

// A character set such as UTF-16 is given for some of a library's files, and would turn the plain
// text of the others into Chinese. But a few Chinese words look just like plain text, unless the
// length or a single closing NUL rules that out.
static bool is_plain_text(struct tags *tags, struct view value, size_t wide_bytes) {
    struct view rest = value;
    const struct view string = take_string(&rest, 1);
    if (!view_is_zero(rest) || has_control_bytes(string) || !is_utf8(string))
        return false;
    const bool may_be_wide =
        value.count % wide_bytes == 0 && string.count > 1 && string.count + 1 != value.count;
    if (may_be_wide && !tags->is_test) {
        warnings_add(tags->warnings,
                     "text that is valid UTF-8 is read as that, though it could be "
                     "the %s that --charset names",
                     tags->charset);
        tags->is_incomplete = true;
    }
    return true;
}

bool tag_text_offer_padded(struct tags *tags, const char *name, struct view value,
                           struct failure *failure) {
    const char *marked = text_marked_charset(value.bytes, value.count);
    const size_t nul_bytes = text_nul_bytes(marked ? marked : tags->charset);
    if (nul_bytes > 1 && !marked && is_plain_text(tags, value, nul_bytes))
        return tag_text_offer(tags, FROM_CONTAINER, name, TEXT_UTF8, take_string(&value, 1),
                              failure);
    const struct view string = take_string(&value, nul_bytes);
    if (!view_is_zero(value))
        tags_leave_behind(tags, "what follows a NUL in %s (for UTF-16, see --charset)", name);
    return tag_text_offer(tags, FROM_CONTAINER, name, TEXT_UNSTATED, string, failure);
}
