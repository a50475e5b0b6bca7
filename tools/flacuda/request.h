// What the command line asks for.
#pragma once

#include <stdbool.h>

#include "flacuda.h"

enum { NOT_GIVEN = -1 };

#define KEEP_FOREIGN_METADATA_FLAGS                                                                \
    (FLACUDA_KEEP_FOREIGN_METADATA | FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT)

enum action { ACTION_CONVERT, ACTION_HELP, ACTION_VERSION, ACTION_LIST_DEVICES, ACTION_SELF_TEST };

struct request {
    enum action action;
    flacuda_settings settings;
    bool has_level;
    int32_t backend, device, threads;

    uint32_t decodes;
    flacuda_container container; // as an option or the output's name says
    bool has_two_containers;

    uint64_t flags; // from flacuda_file_flags
    flacuda_position skip, until;
    bool has_cue;
    flacuda_position cue_start, cue_end; // which become those two
    int32_t padding_bytes;
    uint32_t serial_number, never_ogg;
    const char *charset, *cue_sheet;

    struct {
        uint32_t forced;
        int32_t big_endian, is_unsigned, channels, bits_per_sample, sample_rate; // or NOT_GIVEN
        int64_t input_bytes;                                                     // or NOT_GIVEN
    } raw_options;
    flacuda_raw_format raw; // `size` is 0 if the inputs have headers, as under -d

    const char **operands, **lists;
    size_t operand_count, list_count;
    const char *output_name, *output_dir, *output_prefix;
    uint32_t to_stdout, copies_other_files;

    uint32_t json, stats;
};

static inline bool names_no_outputs(const struct request *request) {
    return request->flags & (FLACUDA_IN_PLACE | FLACUDA_TEST_ONLY);
}

// Ends the command if the line is wrong.
const struct request *parse_command_line(int argc, char **argv);
