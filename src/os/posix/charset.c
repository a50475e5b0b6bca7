#include "os/charset.h"

#include <errno.h>
#include <iconv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

static bool open_converter(const char *charset, iconv_t *converter, struct failure *failure) {
    // To iconv, no name means the locale's, and a slash begins options such as //IGNORE.
    errno = EINVAL;
    if (charset[0] && !strchr(charset, '/')) {
        *converter = iconv_open("UTF-8", charset);
        if ((intptr_t)*converter != -1)
            return true;
    }
    if (errno == ENOMEM)
        return fail_out_of_memory(failure);
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "'%s' is not a known character set; iconv -l lists them", charset);
}

// glibc unloads a character set's module soon after its last converter closes, and loading it again
// takes 100 times as long as opening one. So the first converter of each set stays open.
static void retire_converter(const char *charset, iconv_t converter) {
    static struct {
        atomic_uint name_hash;
        volatile iconv_t converter; // never read, but kept from counting as a leak
    } kept[16];
    unsigned hash = 1;
    while (*charset)
        hash = 33 * hash + (uint8_t)*charset++;
    for (size_t i = 0; i < COUNT_OF(kept) && kept[i].name_hash != hash; i++) {
        if (atomic_compare_exchange_strong(&kept[i].name_hash, &(unsigned){0}, hash)) {
            kept[i].converter = converter;
            return;
        }
    }
    iconv_close(converter);
}

// glibc takes UTF-8 to go on past Unicode's last character, which is F4 8F BF BF.
static bool is_unicode(struct text text) {
    const uint8_t *bytes = (const uint8_t *)text.utf8;
    for (size_t i = 0; i < text.bytes; i++)
        if (bytes[i] > 0xF4 || (bytes[i] == 0xF4 && bytes[i + 1] > 0x8F))
            return false;
    return true;
}

// A last round with no input gives up any letter that was waiting for an accent.
static flacuda_status convert(iconv_t converter, char *in, size_t in_left, struct text *text) {
    for (bool is_done = false; !is_done;) {
        size_t room = 2 * in_left + 32;
        char *utf8 = realloc(text->utf8, text->bytes + room + 1);
        if (!utf8)
            return FLACUDA_ERROR_RESOURCES;
        char *out = utf8 + text->bytes;
        is_done = !in_left;
        const size_t inexact = iconv(converter, is_done ? NULL : &in, &in_left, &out, &room);
        *text = (struct text){utf8, (size_t)(out - utf8)};
        *out = '\0';
        if (inexact && (inexact != (size_t)-1 || errno != E2BIG))
            return FLACUDA_ERROR_INPUT;
    }
    return is_unicode(*text) ? FLACUDA_OK : FLACUDA_ERROR_INPUT;
}

bool charset_to_utf8(const char *charset, const void *bytes, size_t count, struct text *text,
                     struct failure *failure) {
    *text = (struct text){0};
    iconv_t converter = NULL;
    if (!open_converter(charset, &converter, failure))
        return false;
    const flacuda_status status = convert(converter, (char *)bytes, count, text);
    retire_converter(charset, converter);
    if (status == FLACUDA_OK)
        return true;
    free(text->utf8);
    *text = (struct text){0};
    return status == FLACUDA_ERROR_INPUT
               ? fail(failure, status, "the text is not valid %s", charset)
               : fail_out_of_memory(failure);
}
