#include "paths.h"

#include <string.h>

#include "allocate.h"
#include "text.h"

static const struct {
    enum file_kind kind;
    const char *extensions; // each ends with a space
} kinds[] = {
    {KIND_CONTAINER, ".wav .wave .bwf .rf64 .bw64 .w64 .aif .aiff .aifc .caf .au .sph "},
    {KIND_FLAC, ".flac "},
    {KIND_RAW, ".raw .pcm "},
    {KIND_DOUBTFUL, ".afc .aiffc .amb .avr .fap .fla .htk .ircam .mat .mat4 .mat5 .mpc .nist .paf "
                    ".pvf .rifx .sf .snd .voc .wavex .wavpcm .wve .xi "},
    {KIND_UNREADABLE,
     ".8svx .aa .aac .aax .ac3 .alac .amr .ape .awb .cdda .cdr .dff .dsf .dts .eac3 .gsm .iff .la "
     ".m1a .m4a .m4b .m4p .m4r .mka .mlp .mp1 .mp2 .mp3 .mp4 .ofr .oga .ogg .opus .ra .sd2 .sds "
     ".shn .sox .spx .svx .tak .thd .tta .vox .weba .webm .wma .wv .wv1 .wv2 "},
};

const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *extension_of(const char *path) {
    const char *name = last_component(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : strchr(name, '\0');
}

enum file_kind kind_of(const char *path) {
    const char *extension = extension_of(path);
    const size_t length = strlen(extension);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        for (const char *known = kinds[i].extensions; *known; known = strchr(known, ' ') + 1) {
            if (starts_with_any_case(known, extension) && known[length] == ' ')
                return kinds[i].kind;
        }
    }
    return KIND_OTHER;
}

char *path_in(const char *folder, const char *name) {
    return CONCATENATE(folder, *last_component(folder) ? "/" : "", name);
}

char *with_flac_extension(const char *path) {
    return format_text("%.*s.flac", (int)(extension_of(path) - path), path);
}
