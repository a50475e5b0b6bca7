#include "os/pages.h"

#include "os/windows/win32.h"

// Large pages take a privilege that users do not have.
uint8_t *pages_map(size_t bytes, size_t used_bytes) {
    (void)used_bytes;
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_unmap(uint8_t *pages, size_t bytes) {
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}
