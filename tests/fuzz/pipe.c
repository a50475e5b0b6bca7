// Any bytes, through a pipe. Unless something is said, they give the audio that a file does.
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct reading piped = read_as_input(data, size, true);
    if (piped.is_clean) {
        const struct reading file = read_as_input(data, size, false);
        CHECK(!file.is_clean || (file.samples == piped.samples && file.checksum == piped.checksum));
    }
    return 0;
}
