#include "sniff.h"

#include <sndfile.h>
#include <string.h>

#include "allocate.h"
#include "os/files.h"
#include "paths.h"
#include "text.h"

enum { HEAD_BYTES = 256 };

static bool head_contains(const unsigned char *head, const char *word) {
    const size_t length = strlen(word);
    for (size_t at = 0; at + length <= HEAD_BYTES; at++)
        if (memcmp(head + at, word, length) == 0)
            return true;
    return false;
}

// Finds the two kinds of file that libsndfile would wrongly take for audio.
static bool would_mislead_libsndfile(const char *path, const unsigned char *head) {
    // It takes any MATLAB matrix. Programs that write audio put its rate first, under this name.
    if (starts_with_any_case(extension_of(path), ".mat"))
        return !head_contains(head, "samplerate");
    // It takes whatever starts with this byte for MPEG, and UTF-16 text does.
    return head[0] == 0xFF;
}

// libsndfile disowns an HTK waveform of the wrong length, an AU of an unknown coding, and any file
// that ends within its first few bytes.
static bool would_escape_libsndfile(const char *path, const unsigned char *head) {
    enum { MARK_BYTES = 4, HTK_MARK_AT = 8 };
    static const char *const marks[] = {".snd", "dns.", "fLaC"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memcmp(head, marks[i], MARK_BYTES) == 0)
            return true;
    return starts_with_any_case(extension_of(path), ".htk") &&
           memcmp(head + HTK_MARK_AT, "\0\2\0\0", MARK_BYTES) == 0;
}

// Closes the descriptor.
static bool is_known_to_libsndfile(int descriptor) {
    SNDFILE *file = sf_open_fd(descriptor, SFM_READ, &(SF_INFO){0}, SF_TRUE);
    if (!file)
        return sf_error(NULL) != SF_ERR_UNRECOGNISED_FORMAT;
    sf_close(file);
    return true;
}

bool seems_to_be_audio(const char *path) {
    unsigned char head[HEAD_BYTES] = {0};
    const int descriptor = open_and_peek(path, head, sizeof head);
    if (descriptor < 0)
        return is_nonempty_file(path) || type_of_target(path) == ENTRY_UNKNOWN;
    const bool is_audio = would_escape_libsndfile(path, head);
    if (!is_audio && !would_mislead_libsndfile(path, head))
        return is_known_to_libsndfile(descriptor);
    close_descriptor(descriptor);
    return is_audio;
}

bool seems_to_be_ogg_flac(const char *path) {
    unsigned char head[HEAD_BYTES] = {0};
    const int descriptor = open_and_peek(path, head, sizeof head);
    if (descriptor < 0)
        return is_nonempty_file(path);
    close_descriptor(descriptor);
    return head_contains(head, "fLaC");
}
