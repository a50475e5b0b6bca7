// Creative's VOC, where one block holds all of the audio. It must be a file.
#pragma once

#include "container/reader.h"

bool voc_begins_at(struct source *source, uint64_t start);
bool voc_open(struct input *input, uint64_t start, struct failure *failure);
