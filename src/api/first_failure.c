#include "api/first_failure.h"

void first_failure_offer(struct first_failure *first, size_t index, const struct failure *failure) {
    lock_take(&first->lock);
    if (index < first->index) {
        first->index = index;
        first->failure = *failure;
    }
    lock_release(&first->lock);
}

bool first_failure_check(const struct first_failure *first, size_t count, struct failure *failure) {
    if (first->index >= count)
        return true;
    if (count == 1)
        return fail(failure, first->failure.status, "%s", first->failure.message);
    return fail(failure, first->failure.status, "clip %zu: %s", first->index,
                first->failure.message);
}
