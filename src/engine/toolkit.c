// Workers pass their toolkits around, so that there are no more of those than jobs at once. That is
// what the job pool allows for.
#include "engine/run.h"

static bool is_empty(const struct toolkit *toolkit) {
    return !toolkit->decoder && !toolkit->encoder && !toolkit->verifier;
}

void toolkit_pick_up(struct worker *worker) {
    const flacuda_context *context = worker->context;
    worker->uses_toolkit = true;
    for (unsigned i = 0; is_empty(&worker->toolkit) && i < context->options.threads; i++) {
        struct worker *other = &context->workers[i];
        if (!other->uses_toolkit) {
            worker->toolkit = other->toolkit;
            other->toolkit = (struct toolkit){0};
        }
    }
}

void toolkit_put_down(struct worker *worker) {
    worker->uses_toolkit = false;
}
