#include "tags/id3v2_names.h"

#include <string.h>

#include "base/portable.h"

static const struct {
    char name[5], old_name[4]; // from version 2.3 on, and in version 2.2
    struct id3_meaning meaning;
} frames[] = {
    {"TIT2", "TT2", {ID3_TEXT, "TITLE"}},
    {"TPE1", "TP1", {ID3_TEXT, "ARTIST"}},
    {"TALB", "TAL", {ID3_TEXT, "ALBUM"}},
    {"TRCK", "TRK", {ID3_TEXT, "TRACKNUMBER"}},
    {"TPOS", "TPA", {ID3_TEXT, "DISCNUMBER"}},
    {"TDRC", "", {ID3_TEXT, "DATE"}},
    {"TPE2", "TP2", {ID3_TEXT, "ALBUMARTIST"}},
    {"TPE3", "TP3", {ID3_TEXT, "CONDUCTOR"}},
    {"TPE4", "TP4", {ID3_TEXT, "REMIXER"}},
    {"TCOM", "TCM", {ID3_TEXT, "COMPOSER"}},
    {"TEXT", "TXT", {ID3_TEXT, "LYRICIST"}},
    {"TIT1", "TT1", {ID3_TEXT, "GROUPING"}},
    {"TIT3", "TT3", {ID3_TEXT, "SUBTITLE"}},
    {"TSST", "", {ID3_TEXT, "DISCSUBTITLE"}},
    {"TBPM", "TBP", {ID3_TEXT, "BPM"}},
    {"TKEY", "TKE", {ID3_TEXT, "KEY"}},
    {"TMOO", "", {ID3_TEXT, "MOOD"}},
    {"TLAN", "TLA", {ID3_TEXT, "LANGUAGE"}},
    {"TMED", "TMT", {ID3_TEXT, "MEDIA"}},
    {"TPUB", "TPB", {ID3_TEXT, "LABEL"}},
    {"TSRC", "TRC", {ID3_TEXT, "ISRC"}},
    {"TCOP", "TCR", {ID3_TEXT, "COPYRIGHT"}},
    {"TENC", "TEN", {ID3_TEXT, "ENCODEDBY"}},
    {"TCMP", "TCP", {ID3_TEXT, "COMPILATION"}},
    {"TDOR", "", {ID3_TEXT, "ORIGINALDATE"}},
    {"TORY", "TOR", {ID3_TEXT, "ORIGINALDATE"}},
    {"TDRL", "", {ID3_TEXT, "RELEASEDATE"}},
    {"TOPE", "TOA", {ID3_TEXT, "ORIGINALARTIST"}},
    {"TOAL", "TOT", {ID3_TEXT, "ORIGINALALBUM"}},
    {"TOFN", "TOF", {ID3_TEXT, "ORIGINALFILENAME"}},
    {"TSOA", "TSA", {ID3_TEXT, "ALBUMSORT"}},
    {"TSOP", "TSP", {ID3_TEXT, "ARTISTSORT"}},
    {"TSOT", "TST", {ID3_TEXT, "TITLESORT"}},
    {"TSO2", "TS2", {ID3_TEXT, "ALBUMARTISTSORT"}},
    {"TSOC", "TSC", {ID3_TEXT, "COMPOSERSORT"}},
    {"TCON", "TCO", {ID3_GENRE, "GENRE"}},
    {"TYER", "TYE", {ID3_YEAR, "DATE"}},
    {"TDAT", "TDA", {ID3_DAY, "DATE"}},
    {"TIME", "TIM", {ID3_TIME, "DATE"}},
    {"TXXX", "TXX", {ID3_USER_TEXT, "COMMENT"}},
    {"COMM", "COM", {ID3_COMMENT, "COMMENT"}},
    {"USLT", "ULT", {ID3_LYRICS, "LYRICS"}},
    {"WOAR", "WAR", {ID3_URL, "WEBSITE"}},
    {"WCOP", "WCP", {ID3_URL, "LICENSE"}},
    {"WXXX", "WXX", {ID3_USER_URL, "URL"}},
    {"APIC", "PIC", {ID3_PICTURE, NULL}},
    {"TSSE", "TSS", {ID3_FILE_DETAIL, NULL}},
    {"TLEN", "TLE", {ID3_FILE_DETAIL, NULL}},
    {"TSIZ", "TSI", {ID3_FILE_DETAIL, NULL}},
    {"TFLT", "TFT", {ID3_FILE_DETAIL, NULL}},
};

struct id3_meaning id3_meaning_of(const char *frame) {
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        if (strcmp(frame, frames[i].name) == 0 || strcmp(frame, frames[i].old_name) == 0)
            return frames[i].meaning;
    return (struct id3_meaning){ID3_UNKNOWN, NULL};
}
