// Windows knows a character set by its number, and users by the name that iconv has for it.
#pragma once

// The system has numbers for these, but does not convert them.
enum { UTF_16LE = 1200, UTF_16BE = 1201, UTF_32LE = 12000, UTF_32BE = 12001 };

// 0 for a name that is unknown, or whose code page this system lacks.
unsigned code_page_of(const char *charset);
