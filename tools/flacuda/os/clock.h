// The clock that the command and the benchmark are timed by.
#pragma once

// From some fixed moment. Setting the date does not change it.
double clock_seconds(void);
