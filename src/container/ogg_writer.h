// Writes Ogg FLAC, which has no seek table.
#pragma once

#include "container/flac_writer.h"

// Where no serial number is asked for, it is a hash of the header and the first frame. The output
// can then be reproduced, and outputs that are chained will still differ in it.
#define OGG_SERIAL_BY_CONTENT UINT64_MAX

// As flac_writer_init. The outline's tags must be its first block. The result's checksum is that of
// the native stream inside the pages.
bool ogg_writer_init(struct flac_writer *flac, const struct flac_outline *outline, uint64_t serial,
                     struct sink sink, struct failure *failure);
