// What the buffer, batch and streaming calls share: a stream made from a caller's arguments.
#pragma once

#include "api/import.h"
#include "container/flac_writer.h"
#include "engine/stream.h"
#include "pcm/arrays.h"
#include "pcm/md5_tap.h"

// A caller's format and settings, checked.
struct recipe {
    struct pcm_layout layout;
    flacuda_settings settings;
    struct plan plan;
};

bool recipe_import(struct recipe *recipe, const flacuda_format *format,
                   const flacuda_settings *settings, struct failure *failure);

struct memory_stream {
    struct stream stream;
    struct md5_tap md5;
    struct flac_writer flac;
    struct block_list blocks;
};

// Makes a stream that lacks only `read` and `close`. It starts as all zero, and is to be freed even
// after a failure.
bool memory_stream_init(struct memory_stream *memory, const struct recipe *recipe,
                        const flacuda_metadata *metadata, uint64_t samples, struct sink sink,
                        struct failure *failure);
void memory_stream_free(struct memory_stream *memory);
