#include "system.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

// The linker marks the section's ends.
extern "C" char __start_shared_memory[] __attribute__((weak)),
    __stop_shared_memory[] __attribute__((weak));

void fill_shared_memory(char byte) {
    std::fill(__start_shared_memory, __stop_shared_memory, byte);
}

size_t system_page_bytes() {
    return sysconf(_SC_PAGESIZE);
}

char *map_pages(size_t bytes) {
    void *pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return nullptr;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return static_cast<char *>(pages);
}

void unmap_pages(char *start, size_t bytes) {
    munmap(start, bytes);
}

void protect_pages(char *start, size_t bytes, Access access) {
    constexpr int flags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
    mprotect(start, bytes, flags[static_cast<int>(access)]);
}
