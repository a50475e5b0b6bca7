// All that the stand-in does differently on Windows.
#pragma once

#include <cstddef>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#define SHARED_SECTION ".data$shared_memory"
#else
#define EXPORTED __attribute__((visibility("default")))
#define SHARED_SECTION "shared_memory"
#endif

// Fills the section that holds every __shared__ variable.
void fill_shared_memory(char byte);

enum class Access { NONE, READ, READ_AND_WRITE };

size_t system_page_bytes();
// Readable and writable, or else null.
char *map_pages(size_t bytes);
void unmap_pages(char *start, size_t bytes);
void protect_pages(char *start, size_t bytes, Access access);
