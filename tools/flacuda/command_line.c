// Runs getopt_long over the table of options, then checks the options against each other.
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "file_list.h"
#include "messages.h"
#include "metadata.h"
#include "options.h"
#include "os/wildcards.h"
#include "paths.h"
#include "values.h"

// getopt_long returns this plus the row's index for a long option.
enum { OPERAND = 1, FIRST_ROW = UCHAR_MAX + 1 };

// "-" keeps the words in order, and ":" tells a missing value from an unknown option.
static const char short_options_start[] = "-:0123456789";

static char *make_short_options(void) {
    char *letters = resize(NULL, sizeof short_options_start + 2 * option_row_count);
    memcpy(letters, short_options_start, sizeof short_options_start);
    char *end = strchr(letters, '\0');
    for (size_t i = 0; i < option_row_count; i++) {
        if (!option_rows[i].letter)
            continue;
        *end++ = option_rows[i].letter;
        if (option_rows[i].value)
            *end++ = ':';
    }
    *end = '\0';
    return letters;
}

static struct option *make_long_options(void) {
    struct option *options = resize(NULL, (option_row_count + 1) * sizeof *options);
    struct option *next = options;
    for (size_t i = 0; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        int has_value = row->value     ? required_argument
                        : row->refusal ? optional_argument
                                       : no_argument;
        if (row->name)
            *next++ = (struct option){row->name, has_value, NULL, FIRST_ROW + (int)i};
    }
    *next = (struct option){0};
    return options;
}

static const struct option_row *find_row(int code) {
    if (code >= FIRST_ROW)
        return &option_rows[code - FIRST_ROW];
    const struct option_row *row = option_rows;
    while (row->letter != code)
        row++;
    return row;
}

static bool apply_value(const struct option_row *row, const char *value) {
    if (row->text) {
        *row->text = value;
        return true;
    }
    if (row->number) {
        uint64_t number;
        bool valid = parse_integer(value, INT32_MAX, &number);
        *row->number = (int32_t)number;
        return valid;
    }
    if (row->choice)
        return parse_choice(value, row->value, row->choice);
    return !row->parse || row->parse(value);
}

static void apply(const struct option_row *row, const char *value) {
    if (row->refusal && row->letter)
        refuse("-%c (--%s) is not supported: %s", row->letter, row->name, row->refusal);
    if (row->refusal)
        refuse("--%s is not supported: %s", row->name, row->refusal);
    requested.flags = (requested.flags & ~row->clear_flags) | row->set_flags;
    if (row->turn_on)
        *row->turn_on = 1;
    if (row->turn_off)
        *row->turn_off = 0;
    if (row->call)
        row->call(row->argument);
    if (row->value && !apply_value(row, value))
        refuse("--%s takes %s, not '%s'", row->name, row->number ? "a whole number" : row->value,
               value);
}

static void apply_level_digit(int digit, bool follows_digit, const char *word) {
    requested.settings.level = (follows_digit ? 10 * requested.settings.level : 0) + digit;
    requested.has_level = true;
    if (requested.settings.level > FLACUDA_MAX_LEVEL)
        refuse("%s: the levels are -0 to -%d", word, FLACUDA_MAX_LEVEL);
}

static noreturn void refuse_option(int code, const char *word) {
    if (code == ':' && find_row(optopt)->value) // MinGW's also says so of an unwanted value
        refuse("%s needs a value: %s", word, find_row(optopt)->value);
    if (optopt >= FIRST_ROW)
        refuse("--%s takes no value", find_row(optopt)->name);
    refuse("%s: unknown or ambiguous option; see flacuda --help", word);
}

static void add_operand(const char *operand) {
    APPEND(requested.operands, requested.operand_count, operand);
}

static void read_words(int argc, char **argv) {
    char *short_options = make_short_options();
    struct option *long_options = make_long_options();
    bool follows_digit = false;
    for (;;) {
        int word = optind;
        int code = getopt_long(argc, argv, short_options, long_options, NULL);
        if (code == -1)
            break;
        bool is_digit = code < FIRST_ROW && isdigit(code);
        if (is_digit)
            apply_level_digit(code - '0', follows_digit, argv[word]);
        else if (code == OPERAND)
            expand_wildcards(optarg, add_operand);
        else if (code == '?' || code == ':')
            refuse_option(code, argv[word]);
        else
            apply(find_row(code), optarg);
        // getopt_long stays on a word until its last letter, which tells -11 from -1 -1.
        follows_digit = is_digit && optind == word;
    }
    for (; optind < argc; optind++)
        expand_wildcards(argv[optind], add_operand);
    free(long_options);
    free(short_options);
}

struct use {
    const char *option;
    bool given;
};

static void allow_only_one(const struct use *uses, size_t count) {
    const char *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (uses[i].given && first)
            refuse("%s cannot be used with %s", first, uses[i].option);
        if (uses[i].given)
            first = uses[i].option;
    }
}

#define ALLOW_ONLY_ONE(...)                                                                        \
    allow_only_one((struct use[]){__VA_ARGS__}, COUNT_OF(((struct use[]){__VA_ARGS__})))

static void check_combinations(const struct request *request) {
    struct use in_place = {"--in-place", request->flags & FLACUDA_IN_PLACE};
    struct use test = {"--test", request->flags & FLACUDA_TEST_ONLY};
    struct use until = {"--until", request->until.origin != FLACUDA_ORIGIN_NONE};
    ALLOW_ONLY_ONE(in_place, test, {"--output-name", request->output_name},
                   {"--stdout", request->to_stdout}, {"--output-dir", request->output_dir},
                   {"--output-prefix", request->output_prefix});
    ALLOW_ONLY_ONE({"--split", request->flags & FLACUDA_SPLIT}, in_place, test,
                   {"--output-name", request->output_name}, {"--stdout", request->to_stdout});
    ALLOW_ONLY_ONE(in_place, {"--decode", request->decodes});
    ALLOW_ONLY_ONE(in_place, test, {"--delete-input-file", request->flags & FLACUDA_DELETE_INPUT});
    ALLOW_ONLY_ONE(in_place, test, {"--skip", request->skip.origin != FLACUDA_ORIGIN_NONE});
    ALLOW_ONLY_ONE(in_place, test, {"raw input", request->raw.size != 0});
    ALLOW_ONLY_ONE(in_place, test, until,
                   {"--input-size", request->raw_options.input_bytes != NOT_GIVEN});
    struct use update = {"--update", request->flags & FLACUDA_UPDATE};
    ALLOW_ONLY_ONE(update, in_place, test,
                   {"--delete-input-file", request->flags & FLACUDA_DELETE_INPUT});
    ALLOW_ONLY_ONE(update, {"--decode", request->decodes});
    ALLOW_ONLY_ONE(update, {"--skip-existing", request->flags & FLACUDA_SKIP_EXISTING});
    if (request->copies_other_files && !request->output_dir)
        refuse("--copy-other-files needs --output-dir");
    // An unset shell variable must not send the outputs to the root folder.
    if (request->output_dir && *request->output_dir == '\0')
        refuse("--output-dir needs a folder's name");
}

// The library checks this too, but would repeat the message for every file.
static void check_raw_format(const flacuda_raw_format *raw) {
    enum { MAX_BITS = 32, MAX_CHANNELS = 8 };
    uint32_t bits = raw->bits_per_sample;
    if (bits == 0 || bits % 8 != 0 || bits > MAX_BITS)
        refuse("--bps takes 8, 16, 24 or 32, not %u", bits);
    if (raw->channels == 0 || raw->channels > MAX_CHANNELS)
        refuse("--channels takes 1 to %d, not %u", MAX_CHANNELS, raw->channels);
    if (raw->sample_rate == 0)
        refuse("--sample-rate cannot be 0");
}

static void settle_raw_format(struct request *request) {
    const struct use parts[] = {
        {"--endian", request->raw_options.big_endian != NOT_GIVEN},
        {"--sign", request->raw_options.is_unsigned != NOT_GIVEN},
        {"--channels", request->raw_options.channels != NOT_GIVEN},
        {"--bps", request->raw_options.bits_per_sample != NOT_GIVEN},
        {"--sample-rate", request->raw_options.sample_rate != NOT_GIVEN},
    };
    bool is_raw = request->raw_options.forced || request->raw_options.input_bytes != NOT_GIVEN;
    const char *missing = NULL;
    for (size_t i = COUNT_OF(parts); i-- > 0;) {
        is_raw |= parts[i].given;
        missing = parts[i].given ? missing : parts[i].option;
    }
    if (!is_raw)
        return;
    if (missing)
        refuse("%s is missing: raw input needs --endian, --sign, --channels, --bps and "
               "--sample-rate",
               missing);
    request->raw = (flacuda_raw_format){
        .size = sizeof request->raw,
        .sample_rate = (uint32_t)request->raw_options.sample_rate,
        .channels = (uint32_t)request->raw_options.channels,
        .bits_per_sample = (uint32_t)request->raw_options.bits_per_sample,
        .big_endian = (uint32_t)request->raw_options.big_endian,
        .is_unsigned = (uint32_t)request->raw_options.is_unsigned,
    };
    check_raw_format(&request->raw);
}

// The library has no option for a size, so --input-size becomes --until.
static void settle_input_size(struct request *request) {
    if (request->raw_options.input_bytes == NOT_GIVEN)
        return;
    if (request->operand_count == 0 || strcmp(request->operands[0], "-") != 0)
        refuse("--input-size is for raw audio on standard input");
    uint64_t bytes = (uint64_t)request->raw_options.input_bytes;
    uint64_t sample_bytes = (uint64_t)request->raw.channels * (request->raw.bits_per_sample / 8);
    if (bytes % sample_bytes != 0)
        refuse("--input-size is not a whole number of samples");
    request->until =
        (flacuda_position){.samples = bytes / sample_bytes, .origin = FLACUDA_ORIGIN_START};
}

static const char *named_output(const struct request *request) {
    return second_operand_is_output(request) ? request->operands[1] : request->output_name;
}

static void settle_ogg(struct request *request) {
    const char *output = named_output(request);
    if (output && kind_of(output) == KIND_OGG && !request->never_ogg)
        request->flags |= FLACUDA_OGG;
}

static void settle_decoding(struct request *request) {
    const bool is_raw = request->raw_options.forced;
    ALLOW_ONLY_ONE({"--decode", true}, {"--channels", request->raw_options.channels != NOT_GIVEN},
                   {"--bps", request->raw_options.bits_per_sample != NOT_GIVEN},
                   {"--sample-rate", request->raw_options.sample_rate != NOT_GIVEN},
                   {"--input-size", request->raw_options.input_bytes != NOT_GIVEN});
    if (request->has_two_containers || (is_raw && request->container))
        refuse("give only one of the options that force a format");
    const char *output = named_output(request);
    if (is_raw)
        request->container = FLACUDA_CONTAINER_RAW;
    else if (!request->container && output)
        request->container = container_of(output);
    const bool has_endian = request->raw_options.big_endian != NOT_GIVEN;
    const bool has_sign = request->raw_options.is_unsigned != NOT_GIVEN;
    if (request->container == FLACUDA_CONTAINER_RAW && !(has_endian && has_sign))
        refuse("raw output needs --endian and --sign");
    if (request->container != FLACUDA_CONTAINER_RAW && (has_endian || has_sign))
        refuse("--endian and --sign are for raw output; give --force-raw-format as well");
}

static void settle_cue(struct request *request) {
    if (!request->has_cue)
        return;
    if (!request->decodes)
        refuse("--cue needs -d");
    if (request->skip.origin || request->until.origin)
        refuse("--cue cannot be used with --skip or --until");
    request->skip = request->cue_start;
    request->until = request->cue_end;
}

const struct request *parse_command_line(int argc, char **argv) {
    flacuda_settings_init(&requested.settings, sizeof requested.settings);
    read_words(argc, argv);
    if (requested.action == ACTION_SELF_TEST && (requested.operand_count || requested.list_count))
        refuse("--self-test makes its own audio, and takes no files; -t tests a FLAC file");
    if (requested.action != ACTION_CONVERT)
        return &requested;
    if (requested.container && !requested.decodes)
        refuse("the options that force an output's format need -d");
    if (requested.flags & FLACUDA_TEST_ONLY) // as in flac, -d -t is a test
        requested.decodes = 0;
    if (requested.decodes)
        settle_decoding(&requested);
    else
        settle_raw_format(&requested);
    settle_ogg(&requested);
    settle_cue(&requested);
    check_combinations(&requested);
    settle_input_size(&requested);
    settle_metadata(requested.charset);
    if (flacuda_settings_check(&requested.settings) != FLACUDA_OK)
        refuse("%s", flacuda_error_message());
    return &requested;
}
