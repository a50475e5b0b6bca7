#include "system.h"

#include <windows.h>

#include <algorithm>

// The linker sorts sections by what follows the dollar sign.
asm(".section .data$shared_begin, \"w\"\n"
    "shared_memory_begin: .byte 0\n"
    ".section .data$shared_stop, \"w\"\n"
    "shared_memory_stop: .byte 0\n"
    ".text");
extern "C" char shared_memory_begin[], shared_memory_stop[];

void fill_shared_memory(char byte) {
    std::fill(shared_memory_begin, shared_memory_stop, byte);
}

size_t system_page_bytes() {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

char *map_pages(size_t bytes) {
    return static_cast<char *>(
        VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void unmap_pages(char *start, size_t) {
    VirtualFree(start, 0, MEM_RELEASE);
}

void protect_pages(char *start, size_t bytes, Access access) {
    constexpr DWORD flags[] = {PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE};
    DWORD old;
    VirtualProtect(start, bytes, flags[static_cast<int>(access)], &old);
}
