#include "paths.h"

#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "text.h"

static const struct {
    enum file_kind kind;
    const char *extensions; // each ends with a space
} kinds[] = {
    {KIND_CONTAINER, ".wav .wave .bwf .rf64 .bw64 .w64 .aif .aiff .aifc .caf .au .sph "},
    {KIND_FLAC, ".flac "},
    {KIND_OGG, ".oga .ogg "},
    {KIND_SHEET, ".cue "},
    {KIND_RAW, ".raw .pcm "},
    {KIND_DOUBTFUL, ".afc .aiffc .amb .avr .fap .fla .htk .ircam .mat .mat4 .mat5 .mpc .nist .paf "
                    ".pvf .rifx .sf .snd .voc .wavex .wavpcm .wve .xi "},
    {KIND_UNREADABLE,
     ".8svx .aa .aac .aax .ac3 .alac .amr .ape .awb .cdda .cdr .dff .dsf .dts .eac3 .gsm .iff .la "
     ".m1a .m4a .m4b .m4p .m4r .mka .mlp .mp1 .mp2 .mp3 .mp4 .ofr .opus .ra .sd2 .sds "
     ".shn .sox .spx .svx .tak .thd .tta .vox .weba .webm .wma .wv .wv1 .wv2 "},
};

// An output gets the first of its container's. A name stands for the first container that has it.
static const char *const container_extensions[] = {
    [FLACUDA_CONTAINER_DEFAULT] = ".wav ",    [FLACUDA_CONTAINER_WAV] = ".wav .wave .bwf ",
    [FLACUDA_CONTAINER_LEGACY_WAV] = ".wav ", [FLACUDA_CONTAINER_EXTENSIBLE_WAV] = ".wav ",
    [FLACUDA_CONTAINER_RF64] = ".rf64 ",      [FLACUDA_CONTAINER_WAVE64] = ".w64 ",
    [FLACUDA_CONTAINER_AIFF] = ".aiff .aif ", [FLACUDA_CONTAINER_AIFC] = ".aifc ",
    [FLACUDA_CONTAINER_AIFC_SOWT] = ".aifc ", [FLACUDA_CONTAINER_RAW] = ".raw .pcm ",
};

const char *extension_of(const char *path) {
    const char *name = last_component(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : strchr(name, '\0');
}

static bool has_extension_among(const char *path, const char *extensions) {
    const char *extension = extension_of(path);
    for (const char *known = extensions; *known; known = strchr(known, ' ') + 1) {
        if (starts_with_any_case(known, extension) && known[strlen(extension)] == ' ')
            return true;
    }
    return false;
}

enum file_kind kind_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_extension_among(path, kinds[i].extensions))
            return kinds[i].kind;
    }
    return KIND_OTHER;
}

flacuda_container container_of(const char *path) {
    for (size_t i = FLACUDA_CONTAINER_WAV; i < COUNT_OF(container_extensions); i++) {
        if (has_extension_among(path, container_extensions[i]))
            return (flacuda_container)i;
    }
    return FLACUDA_CONTAINER_DEFAULT;
}

char *path_in(const char *folder, const char *name) {
    return CONCATENATE(folder, separator_after(folder), name);
}

// The extension ends at a space, if it has one.
static char *with_extension(const char *path, const char *extension) {
    return format_text("%.*s%.*s", (int)(extension_of(path) - path), path,
                       (int)strcspn(extension, " "), extension);
}

char *with_flac_extension(const char *path, bool is_ogg) {
    return with_extension(path, is_ogg ? ".oga" : ".flac");
}

char *with_container_extension(const char *path, flacuda_container container) {
    return with_extension(path, container_extensions[container]);
}

void refuse_if_misread(const char *path) {
    const char *cause = why_misread(path);
    if (cause)
        refuse("%s: %s", path, cause);
}
