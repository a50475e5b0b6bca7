#include "files/test_file.h"

static bool finish_test(struct conversion *conversion, struct failure *failure) {
    return input_finish(conversion->input, failure) &&
           conversion_check_warnings(conversion, failure);
}

bool test_file(struct conversion *conversion, struct failure *failure) {
    if (!input_file_open(&conversion->input_file, conversion->paths.input, failure))
        return false;
    if (run_has(conversion->run, FLACUDA_DRY_RUN))
        return true;
    if (!conversion_open_input(conversion, failure))
        return false;
    const struct input_facts *facts = input_facts(conversion->input);
    if (!facts->is_flac)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a FLAC file can be tested");
    if (!streaminfo_has_md5(&facts->flac.info) && !facts->is_chain)
        warnings_add(&conversion->warnings,
                     "it has no MD5, so only the checksums of its frames are tested");
    conversion->finish = finish_test;
    if (!conversion_select_range(conversion, failure))
        return false;
    conversion->stream.closes_quickly = true;
    return true;
}
