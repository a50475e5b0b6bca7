// How a public function ends in failure.
#pragma once

#include "base/failure.h"

// Makes the failure this thread's flacuda_error_message, and returns its status.
flacuda_status api_report(const struct failure *failure);
