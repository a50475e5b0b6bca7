// The tags in a CAF's info chunk.
#pragma once

#include "base/view.h"
#include "tags/tags.h"

enum caf_writer { WRITER_UNSTATED, WRITER_FFMPEG, WRITER_OTHER };

// Updates `*writer` if the chunk names the program that wrote the file.
bool caf_info_read(struct tags *tags, struct view body, enum caf_writer *writer,
                   struct failure *failure);
