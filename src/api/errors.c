// The version, and the latest failure of each thread.
#include "api/errors.h"

static _Thread_local struct failure latest_failure;

const char *flacuda_version(void) {
    return FLACUDA_VERSION;
}

const char *flacuda_error_message(void) {
    return latest_failure.message;
}

flacuda_status api_report(const struct failure *failure) {
    latest_failure = *failure;
    return failure->status;
}
