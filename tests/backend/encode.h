// Encodes a case through the public API.
#pragma once

#include "backend/cases.h"

struct encoded_case {
    int32_t *values; // the input
    uint8_t *flac;
    size_t bytes, header_bytes;
};

// Exits as skipped if the back end is CUDA and there is no GPU.
flacuda_context *context_for(flacuda_backend backend);

struct encoded_case encode_case(flacuda_context *context, const struct test_case *test,
                                uint64_t seed);
void encoded_case_free(struct encoded_case *encoded);
