#include "os/pages.h"

#include <sys/mman.h>

uint8_t *pages_map(size_t bytes, size_t used_bytes) {
    uint8_t *mapped = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    // Huge pages are only to be had at aligned addresses.
    const size_t lead = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    uint8_t *pages = mapped + lead;
    if (lead)
        munmap(mapped, lead);
    munmap(pages + bytes, HUGE_PAGE_BYTES - lead);
    // After a fork, copy-on-write would part this process from the pages that the GPU knows.
    madvise(pages, bytes, MADV_DONTFORK);
    // They fault in and pin far faster than small pages, but a small buffer would waste most of
    // one.
    if (used_bytes >= HUGE_PAGE_BYTES / 2)
        madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void pages_unmap(uint8_t *pages, size_t bytes) {
    munmap(pages, bytes);
}
