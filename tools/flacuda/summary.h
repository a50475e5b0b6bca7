// What is printed once a run is over.
#pragma once

#include "report.h"

void print_summary(const struct report *report, flacuda_context *context);
void print_stage_times(flacuda_context *context);
