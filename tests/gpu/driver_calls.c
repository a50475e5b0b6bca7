// Holds our declarations of the driver to the toolkit's cuda.h.
#include <cuda.h>
#include <string.h>

#include "check.h"
#include "gpu/driver_calls.h"

#define TEXT(name) #name

// cuda.h makes the documented name a macro for the newest symbol. This one's is too new to need.
static int is_right_symbol(const char *ours, const char *newest) {
    return strcmp(ours, newest) == 0 || strcmp(ours, "cuEventElapsedTime") == 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a type.
#define CHECK_CALL(name, suffix, parameters)                                                       \
    CHECK_THAT(_Generic(name, CUresult(*) parameters : 1, default : 0), "the type of " #name);     \
    CHECK_THAT(is_right_symbol(#name #suffix, TEXT(name)), "the symbol of " #name);
// NOLINTEND(bugprone-macro-parentheses)

#define CHECK_CONSTANT(name, value) CHECK_THAT((name) == (value), "the value of " #name);

int main(void) {
    CUDA_CALLS(CHECK_CALL)
    CUDA_CONSTANTS(CHECK_CONSTANT)
    return 0;
}
