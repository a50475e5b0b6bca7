// --self-test: holds each GPU against the CPU, and both against the audio that they are given.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Prints a report of the levels from `first_level` to `last_level`. Returns whether all passed.
bool self_test(FILE *report, int first_level, int last_level);
