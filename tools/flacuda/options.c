#include "options.h"

#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "metadata.h"
#include "values.h"

struct request requested = {
    .raw_options = {0, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN},
};

static void choose_action(int action) {
    requested.action = (enum action)action;
}

static void choose_level(int level) {
    requested.settings.level = level;
    requested.has_level = true;
}

static void choose_stereo(int stereo) {
    requested.settings.stereo = (flacuda_stereo)stereo;
}

static void choose_container(int container) {
    requested.has_two_containers |= requested.container && (int)requested.container != container;
    requested.container = (flacuda_container)container;
}

static void choose_verbosity(int verbosity) {
    set_verbosity((enum verbosity)verbosity);
}

static void choose_padding(int bytes) {
    requested.padding_bytes = bytes;
}

static void choose_no_seek_table(int unused) {
    (void)unused;
    clear_seek_points();
}

static bool parse_seek_points(const char *value) {
    if (strcmp(value, "-") != 0)
        return add_seek_points(value);
    clear_seek_points();
    return true;
}

static bool parse_padding(const char *value) {
    uint64_t bytes = 0;
    bool valid = strcmp(value, "-") == 0 || parse_integer(value, INT32_MAX, &bytes);
    choose_padding((int)bytes);
    return valid;
}

#define LPC_CHOICES "covariance|lattice|both"

static bool parse_lpc(const char *value) {
    int32_t index;
    bool valid = parse_choice(value, LPC_CHOICES, &index);
    requested.settings.lpc = (flacuda_lpc)(FLACUDA_LPC_COVARIANCE + index);
    return valid;
}

static bool parse_partition_orders(const char *value) {
    uint64_t min = 0, max = 0;
    if (strchr(value, ',') &&
        !(scan_integer(&value, INT32_MAX, &min) && scan_character(&value, ',')))
        return false;
    bool valid = parse_integer(value, INT32_MAX, &max);
    requested.settings.min_partition_order = (int32_t)min;
    requested.settings.max_partition_order = (int32_t)max;
    return valid;
}

static bool parse_skip(const char *value) {
    requested.skip = (flacuda_position){.origin = FLACUDA_ORIGIN_START};
    return parse_distance(value, &requested.skip);
}

static bool parse_until(const char *value) {
    flacuda_origin origin = scan_character(&value, '-')   ? FLACUDA_ORIGIN_END
                            : scan_character(&value, '+') ? FLACUDA_ORIGIN_SKIP
                                                          : FLACUDA_ORIGIN_START;
    requested.until = (flacuda_position){.origin = origin};
    return parse_distance(value, &requested.until);
}

static bool parse_cue(const char *value) {
    requested.has_cue = true;
    return *value && scan_cue_point(&value, &requested.cue_start) &&
           (!scan_character(&value, '-') || scan_cue_point(&value, &requested.cue_end)) && !*value;
}

static bool parse_channel_map(const char *value) {
    return strcmp(value, "none") == 0;
}

static bool parse_input_size(const char *value) {
    uint64_t bytes;
    bool valid = parse_integer(value, INT64_MAX, &bytes);
    requested.raw_options.input_bytes = (int64_t)bytes;
    return valid;
}

// flac takes the same 32 bits as a signed number.
static bool parse_serial_number(const char *value) {
    const bool is_negative = scan_character(&value, '-');
    uint64_t number = 0;
    bool valid = parse_integer(value, is_negative ? UINT64_C(1) << 31 : UINT32_MAX, &number);
    requested.serial_number = (uint32_t)(is_negative ? -number : number);
    return valid;
}

static bool add_list(const char *path) {
    APPEND(requested.lists, requested.list_count, path);
    return true;
}

static const char no_analysis[] = "flacuda does not analyse streams; use flac -a";
static const char every_subframe[] = "flacuda always picks the smallest kind of subframe";

// clang-format off
#define HEADING(words) {.help = (words)}
#define LEVEL(level) {.name = "compression-level-" #level, .call = choose_level, .argument = (level)}
#define CONTAINER(name) .call = choose_container, .argument = FLACUDA_CONTAINER_##name

const struct option_row option_rows[] = {
    HEADING("Files"),
    {"output-name", 'o', "FILE", "name the output of a single input",
     .text = &requested.output_name},
    {"stdout", 'c', NULL, "write to standard output", .turn_on = &requested.to_stdout},
    {"output-dir", 0, "DIR", "put the outputs in DIR, mirroring folders",
     .text = &requested.output_dir},
    {"output-prefix", 0, "TEXT", "name outputs TEXT, then the input's base name",
     .text = &requested.output_prefix},
    {"files-from", 0, "FILE", "read inputs' names, one a line or ended by NULs", .parse = add_list},
    {"force", 'f', NULL, "replace outputs that exist", .set_flags = FLACUDA_OVERWRITE},
    {"skip-existing", 0, NULL, "skip inputs whose output is finished",
     .set_flags = FLACUDA_SKIP_EXISTING},
    {"update", 0, NULL, "replace FLAC outputs whose input has changed", .set_flags = FLACUDA_UPDATE},
    {"copy-other-files", 0, NULL, "copy covers, logs and the like to --output-dir",
     .turn_on = &requested.copies_other_files},
    {"in-place", 0, NULL, "recompress FLAC files, where they get smaller",
     .set_flags = FLACUDA_IN_PLACE},
    {"delete-input-file", 0, NULL, "delete each input once its output is verified",
     .set_flags = FLACUDA_DELETE_INPUT},
    {"no-preserve-modtime", 0, NULL, "do not copy the input's time and permissions",
     .set_flags = FLACUDA_NO_PRESERVE_MODTIME},
    {"dry-run", 0, NULL, "list what would be done, and change nothing", .set_flags = FLACUDA_DRY_RUN},
    {"verify", 'V', NULL, "have libFLAC check each frame", .set_flags = FLACUDA_VERIFY},
    {"test", 't', NULL, "check FLAC files and write nothing", .set_flags = FLACUDA_TEST_ONLY},

    HEADING("Albums"),
    {"split", 0, NULL, "also split by sheets in files and folders", .set_flags = FLACUDA_SPLIT},
    {"cuesheet", 0, "FILE", "store a cue sheet in the output", .text = &requested.cue_sheet},
    {"no-cued-seekpoints", 0, NULL, "add no seek points for that sheet",
     .set_flags = FLACUDA_NO_CUED_SEEK_POINTS},
    {"replay-gain", 0, NULL, "write track and album gain, by EBU R128", .set_flags = FLACUDA_REPLAY_GAIN},

    HEADING("Ogg"),
    {"ogg", 0, NULL, "write Ogg FLAC, named .oga", .set_flags = FLACUDA_OGG},
    {"serial-number", 0, "N", "the first output's; with -d, the stream to read",
     .parse = parse_serial_number, .set_flags = FLACUDA_CUSTOM_SERIAL_NUMBER},

    HEADING("Decoding"),
    {"decode", 'd', NULL, "decode FLAC files, by default to WAV", .turn_on = &requested.decodes},
    {"decode-through-errors", 'F', NULL, "write silence for the damaged parts of a FLAC",
     .set_flags = FLACUDA_SALVAGE},
    {"cue", 0, "[T.I][-[T.I]]", "decode from one track and index to another", .parse = parse_cue},
    {"force-legacy-wave-format", 0, NULL, "write WAV with a plain header", CONTAINER(LEGACY_WAV)},
    {"force-extensible-wave-format", 0, NULL, "write WAV with an extensible header",
     CONTAINER(EXTENSIBLE_WAV)},
    {"force-rf64-format", 0, NULL, "write RF64", CONTAINER(RF64)},
    {"force-wave64-format", 0, NULL, "write Wave64", CONTAINER(WAVE64)},
    {"force-aiff-format", 0, NULL, "write AIFF", CONTAINER(AIFF)},
    {"force-aiff-c-none-format", 0, NULL, "write big-endian AIFF-C", CONTAINER(AIFC)},
    {"force-aiff-c-sowt-format", 0, NULL, "write little-endian AIFF-C", CONTAINER(AIFC_SOWT)},

    HEADING("Compression\n"
            "  -0 to -8                     faster to smaller; the default is -5\n"
            "  -9 to -12                    smaller still, by variable block sizes,\n"
            "                               which some hardware players cannot play"),
    LEVEL(0), LEVEL(1), LEVEL(2), LEVEL(3), LEVEL(4), LEVEL(5),
    LEVEL(6), LEVEL(7), LEVEL(8), LEVEL(9), LEVEL(10), LEVEL(11), LEVEL(12),
    {"fast", 0, NULL, "the same as -0", .call = choose_level, .argument = 0},
    {"best", 0, NULL, "the same as -8", .call = choose_level, .argument = 8},
    {"lax", 0, NULL, "leave the streamable subset, to which many\n"
                     "hardware and network players are limited",
     .turn_on = &requested.settings.lax},
    {"blocksize", 'b', "N", "samples in a block, 16-65535",
     .number = &requested.settings.block_size},
    {"max-lpc-order", 'l', "N", "0-32; 0 allows only the fixed predictors",
     .number = &requested.settings.max_lpc_order},
    {"qlp-coeff-precision", 'q', "N", "bits in a coefficient, 5-15; 0 searches",
     .number = &requested.settings.precision},
    {"rice-partition-order", 'r', "[MIN,]MAX", "the orders to search, 0-15",
     .parse = parse_partition_orders},
    {"mid-side", 'm', NULL, "measure every stereo mode",
     .call = choose_stereo, .argument = FLACUDA_STEREO_EXHAUSTIVE},
    {"adaptive-mid-side", 'M', NULL, "pick the stereo mode from an estimate",
     .call = choose_stereo, .argument = FLACUDA_STEREO_ADAPTIVE},
    {"no-mid-side", 0, NULL, "encode left and right separately",
     .call = choose_stereo, .argument = FLACUDA_STEREO_INDEPENDENT},
    {"lpc", 0, LPC_CHOICES, "the method that finds the predictors", .parse = parse_lpc},
    {"no-md5-sum", 0, NULL, "store no MD5, which is faster for one long file",
     .turn_off = &requested.settings.md5},
    {"limit-min-bitrate", 0, NULL, "spend a bit on each sample, even of silence",
     .turn_on = &requested.settings.limit_min_bitrate},
    {"error-on-compression-fail", 0, NULL, "fail a file that does not get smaller",
     .set_flags = FLACUDA_ONLY_SMALLER},

    HEADING("Metadata"),
    {"tag", 'T', "NAME=VALUE", "set a tag; repeat it for several values", .parse = add_tag},
    {"tag-from-file", 0, "NAME=FILE", "set a tag to the text of FILE",
     .parse = add_tag_from_file},
    {"charset", 0, "NAME", "the character set of tags that are not Unicode",
     .text = &requested.charset},
    {"picture", 0, "[TYPE|MIME|TEXT|WxHxDEPTH|]FILE", "add a picture, by default the front cover",
     .parse = add_picture},
    {"seekpoint", 'S', "N|Nx|Ns|X", "add seek points: one at sample N, N in all,\n"
                                    "one every N seconds, or a placeholder",
     .parse = parse_seek_points, .set_flags = FLACUDA_CUSTOM_SEEK_TABLE},
    {"no-seektable", 0, NULL, "write no seek points",
     .call = choose_no_seek_table, .set_flags = FLACUDA_CUSTOM_SEEK_TABLE},
    {"padding", 'P', "BYTES", "room for later tags; the default is 8192",
     .parse = parse_padding, .set_flags = FLACUDA_CUSTOM_PADDING},
    {"no-padding", 0, NULL, "leave no room for later tags",
     .call = choose_padding, .argument = 0, .set_flags = FLACUDA_CUSTOM_PADDING},
    {"keep-foreign-metadata", 0, NULL, "keep the original's chunks; -d restores them",
     .set_flags = FLACUDA_KEEP_FOREIGN_METADATA, .clear_flags = KEEP_FOREIGN_METADATA_FLAGS},
    {"keep-foreign-metadata-if-present", 0, NULL, "the same, but accept any input",
     .set_flags = FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT,
     .clear_flags = KEEP_FOREIGN_METADATA_FLAGS},

    HEADING("Input"),
    {"skip", 0, "N|MM:SS.SS|MM:SS:FF", "start at this sample or time", .parse = parse_skip},
    {"until", 0, "[+|-]{N|MM:SS.SS}", "stop there; + counts from --skip, - from the end",
     .parse = parse_until},
    {"ignore-chunk-sizes", 0, NULL, "encode up to any closing chunks and tags",
     .set_flags = FLACUDA_IGNORE_CHUNK_SIZES, .clear_flags = FLACUDA_TRUST_CHUNK_SIZES},
    {"trust-chunk-sizes", 0, NULL, "leave out unknown bytes after the audio",
     .set_flags = FLACUDA_TRUST_CHUNK_SIZES, .clear_flags = FLACUDA_IGNORE_CHUNK_SIZES},
    {"trust-frames", 0, NULL, "ignore a FLAC input's stated length and MD5",
     .set_flags = FLACUDA_TRUST_FRAMES},
    {"channel-map", 0, "none", "keep the channels' order; store no layout",
     .parse = parse_channel_map, .set_flags = FLACUDA_NO_CHANNEL_MAP},
    {"force-raw-format", 0, NULL, "raw PCM input, described by the next five;\n"
                                  "with -d, raw output, described by the next two",
     .turn_on = &requested.raw_options.forced},
    {"endian", 0, "little|big", "raw byte order", .choice = &requested.raw_options.big_endian},
    {"sign", 0, "signed|unsigned", "whether raw samples are signed",
     .choice = &requested.raw_options.is_unsigned},
    {"channels", 0, "N", "raw channels, 1-8", .number = &requested.raw_options.channels},
    {"bps", 0, "N", "bits in a raw sample: 8, 16, 24 or 32",
     .number = &requested.raw_options.bits_per_sample},
    {"sample-rate", 0, "HZ", "raw sample rate", .number = &requested.raw_options.sample_rate},
    {"input-size", 0, "BYTES", "length of raw audio on standard input", .parse = parse_input_size},

    HEADING("Hardware"),
    {"backend", 0, "auto|cpu|cuda", "auto adds the GPU if there is enough work",
     .choice = &requested.backend},
    {"device", 0, "N", "which GPU to use", .number = &requested.device},
    {"list-devices", 0, NULL, "list the GPUs",
     .call = choose_action, .argument = ACTION_LIST_DEVICES},
    {"self-test", 0, NULL, "test each GPU against the CPU, and report",
     .call = choose_action, .argument = ACTION_SELF_TEST},
    {"threads", 'j', "N", "the default, 0, is one for each processor",
     .number = &requested.threads},

    HEADING("Messages"),
    {"silent", 's', NULL, "print only warnings and errors",
     .call = choose_verbosity, .argument = VERBOSITY_PROBLEMS},
    {"totally-silent", 0, NULL, "print no warnings or errors either",
     .call = choose_verbosity, .argument = VERBOSITY_NONE},
    {"warnings-as-errors", 'w', NULL, "fail a file that draws a warning",
     .set_flags = FLACUDA_WARNINGS_AS_ERRORS},
    {"json", 0, NULL, "print a line of JSON as each file ends", .turn_on = &requested.json},
    {"stats", 0, NULL, "print the time of each stage", .turn_on = &requested.stats},
    {"help", 'h', NULL, "print this summary", .call = choose_action, .argument = ACTION_HELP},
    {"version", 'v', NULL, "print the version", .call = choose_action, .argument = ACTION_VERSION},

    // flac's ways to undo an earlier option.
    {"no-adaptive-mid-side", .call = choose_stereo, .argument = FLACUDA_STEREO_INDEPENDENT},
    {"no-decode-through-errors", .clear_flags = FLACUDA_SALVAGE},
    {"no-delete-input-file", .clear_flags = FLACUDA_DELETE_INPUT},
    {"no-error-on-compression-fail", .clear_flags = FLACUDA_ONLY_SMALLER},
    {"no-force", .clear_flags = FLACUDA_OVERWRITE},
    {"no-ignore-chunk-sizes", .clear_flags = FLACUDA_IGNORE_CHUNK_SIZES},
    {"no-keep-foreign-metadata", .clear_flags = KEEP_FOREIGN_METADATA_FLAGS},
    {"no-lax", .turn_off = &requested.settings.lax},
    {"no-ogg", .turn_on = &requested.never_ogg, .clear_flags = FLACUDA_OGG},
    {"no-replay-gain", .clear_flags = FLACUDA_REPLAY_GAIN},
    {"no-silent", .call = choose_verbosity, .argument = VERBOSITY_ALL},
    {"no-verify", .clear_flags = FLACUDA_VERIFY},
    {"no-warnings-as-errors", .clear_flags = FLACUDA_WARNINGS_AS_ERRORS},
    {"preserve-modtime", .clear_flags = FLACUDA_NO_PRESERVE_MODTIME},

    // flac's options for its search, which here covers orders and precisions and has no window.
    {"apodization", 'A', .value = "FUNCTION"},
    {"exhaustive-model-search", .letter = 'e'},
    {"qlp-coeff-precision-search", .letter = 'p'},
    {.name = "no-exhaustive-model-search"},
    {.name = "no-qlp-coeff-prec-search"},

    // flac's options for what is always so here.
    {.name = "decode-chained-stream"},
    {.name = "no-residual-gnuplot"},
    {.name = "no-residual-text"},
    {.name = "no-utf8-convert"},

    // flac's options that are refused.
    {"apply-replaygain-which-is-not-lossless", .refusal = "flacuda never changes the audio"},
    {"analyze", 'a', .refusal = no_analysis},
    {"residual-gnuplot", .refusal = no_analysis},
    {"residual-text", .refusal = no_analysis},
    {"disable-constant-subframes", .refusal = every_subframe},
    {"disable-fixed-subframes", .refusal = every_subframe},
    {"disable-verbatim-subframes", .refusal = every_subframe},
};
// clang-format on

const size_t option_row_count = COUNT_OF(option_rows);
