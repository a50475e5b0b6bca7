// A FLAC input's own tags and pictures, which carry over as they are unless they break its rules.
#pragma once

#include "container/report.h"

// Drops the tags that a second comment block repeats. Text that is not UTF-8 is converted from the
// given character set, or else keeps its bytes, with a warning.
bool flac_tags_mend(struct report *report, const struct input_options *options,
                    struct failure *failure);
