// The bytes that each kind of file begins with. They tell what an input is, and where another file
// has been joined to it.
#pragma once

#include "os/source.h"

enum signature_kind { KIND_READ, KIND_NOT_READ, KIND_LOSSY, KIND_NOT_AUDIO };

struct signature {
    const char *name;
    // '?' stands for any byte, '+' for any but 0, and '#' for one from 1 to 31.
    const char *pattern;
    uint8_t length;
    enum signature_kind kind;
    bool is_distinct; // too long for samples to spell by chance
    uint8_t anchor;   // the offset of three bytes with no wildcard, which a search can look for
};

extern const struct signature signatures[];
extern const size_t signature_count;

// NULL if no known kind of file begins at `offset`.
const struct signature *signature_at(struct source *source, uint64_t offset);

// Whether `signature`, met after the audio, can be trusted to mark a joined file. `own` is the
// signature that the input itself begins with, or NULL.
bool signature_marks_a_join(const struct signature *signature, const struct signature *own);
// As signature_at, but only for the signatures that can be so trusted.
const struct signature *signature_of_join(struct source *source, uint64_t offset,
                                          const struct signature *own);

// Fails, with the cause and advice, on the kinds of file that are known and have no reader.
bool signature_check_readable(struct source *source, uint64_t start, struct failure *failure);
