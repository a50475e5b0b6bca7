#define ON_GPU
#include "golden.c" // NOLINT(bugprone-suspicious-include): the same test, with the GPU beside it
