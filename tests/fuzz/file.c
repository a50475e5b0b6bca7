// Any bytes, as a file.
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as_input(data, size, false);
    return 0;
}
