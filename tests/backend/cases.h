// The cases that every back end must encode to the golden bytes, in named groups.
#pragma once

#include "flacuda.h"
#include "testdata/signals.h"

struct test_case {
    enum signal_kind kind;
    struct audio_format format;
    size_t samples;
    flacuda_settings settings;
};

struct case_group {
    const char *name;
    size_t count;
    // Changes a case that comes in as 5,000 samples of CD music at the default level.
    void (*vary)(struct test_case *test, size_t index);
};

extern const struct case_group case_groups[];
extern const size_t case_group_count;

struct test_case case_of_group(const struct case_group *group, size_t index);

// The case, for a failure's message. The next call overwrites it.
const char *case_name(const struct test_case *test);
