// The encoder's settings: their defaults and their checks.
#include <string.h>

#include "api/errors.h"
#include "api/import.h"
#include "base/portable.h"
#include "encode/model/plan.h"

void flacuda_settings_init(flacuda_settings *settings, size_t size) {
    const flacuda_settings defaults = {
        .size = size,
        .level = 5,
        .md5 = 1,
        .block_size = FLACUDA_BY_LEVEL,
        .max_lpc_order = FLACUDA_BY_LEVEL,
        .precision = FLACUDA_BY_LEVEL,
        .min_partition_order = FLACUDA_BY_LEVEL,
        .max_partition_order = FLACUDA_BY_LEVEL,
    };
    memset(settings, 0, size);
    memcpy(settings, &defaults, LESSER(size, sizeof defaults));
}

bool api_import_settings(flacuda_settings *ours, const flacuda_settings *theirs,
                         struct failure *failure) {
    flacuda_settings_init(ours, sizeof *ours);
    return caller_import(ours, sizeof *ours, theirs, "flacuda_settings", failure) &&
           caller_check_unset(ours->reserved, "flacuda_settings", failure) &&
           plan_check_settings(ours, failure);
}

flacuda_status flacuda_settings_check(const flacuda_settings *settings) {
    struct failure failure;
    flacuda_settings ours;
    return api_import_settings(&ours, settings, &failure) ? FLACUDA_OK : api_report(&failure);
}
