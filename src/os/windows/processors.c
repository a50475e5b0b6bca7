#include "os/processors.h"

#include "os/windows/win32.h"

// A mask covers one group of 64 processors, and is empty for a process that runs in several.
unsigned processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != all ? (unsigned)__builtin_popcountll(allowed)
                          : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
