#include "container/reader.h"

#include <stdlib.h>

void *input_attach(struct input *input, const struct reader *reader, size_t state_bytes,
                   struct failure *failure) {
    input_detach(input);
    input->reader = reader;
    input->state = calloc(1, state_bytes);
    if (!input->state)
        fail_out_of_memory(failure);
    return input->state;
}

void input_detach(struct input *input) {
    if (input->state && input->reader->release)
        input->reader->release(input->state);
    free(input->state);
    input->state = NULL;
}
