// How FLAC lies in Ogg (RFC 9639, section 10.1). The packets are the native stream, cut after each
// metadata block and each frame, and the first has a prefix.
#pragma once

// The prefix goes on with the minor version, and the count of the other metadata blocks.
#define OGG_FLAC_MARK "\177FLAC\1"

enum { OGG_FLAC_MARK_BYTES = sizeof OGG_FLAC_MARK - 1, OGG_FLAC_PREFIX_BYTES = 9 };
