// Reads Rice codes, which takes most of the decoder's time. Where a code begins depends on the one
// before it, so a few frames are read in turns, and the processor overlaps them.
#pragma once

#include "decode/cpu/parser.h"
#include "decode/cpu/vector.h"

enum { MAX_READERS = 3, MAX_CODES = 4 }; // the codes that are read from one window

// A parser's place, in locals that stores cannot alias.
struct rice_reader {
    const uint8_t *bytes;
    uint64_t position, parameter;
    uint32_t *values;
};

// False, with the reader where it was, if the codes are too long for the window or to be surely
// legal.
PORTABLE bool take_codes(struct rice_reader *reader, size_t first, uint32_t at_once) {
    const uint64_t parameter = reader->parameter;
    uint64_t window = bits_window_at(reader->bytes, reader->position),
             bits = at_once * (parameter + 1);
    FULLY_UNROLLED
    for (uint32_t i = 0; i < at_once; i++) {
        const uint64_t zeros = leading_zeros(window);
        window <<= zeros % 64;
        // The code's low bits bring along the one that ends its zeros.
        reader->values[first + i] = ((zeros - 1) << parameter) + (window >> (63 - parameter));
        window <<= parameter + 1;
        bits += zeros;
    }
    if (bits > WINDOW_BITS || (at_once == 1 && bits - parameter > UINT32_MAX >> parameter))
        return false;
    reader->position += bits;
    return true;
}

// How many codes lie within the partition, and cannot lead a window out of the frame.
PORTABLE size_t safe_codes(const struct parser *parser, uint32_t at_once) {
    const size_t windows = (parser->bits.size - parser->bits.position / 8) / WINDOW_BYTES;
    return LESSER((size_t)(parser->end - parser->next), windows * at_once);
}

// Reads `at_once` codes from each parser in turn until one cannot go on, and returns that one's
// index.
PORTABLE uint32_t take_in_turns(struct parser *const *parsers, uint32_t readers, uint32_t at_once) {
    struct rice_reader places[MAX_READERS];
    uint32_t shortest = 0, refused = readers;
    size_t safe = SIZE_MAX, taken = 0;
    FULLY_UNROLLED
    for (uint32_t r = 0; r < readers; r++) {
        const struct parser *parser = parsers[r];
        const size_t codes = safe_codes(parser, at_once);
        places[r] = (struct rice_reader){parser->bits.bytes, parser->bits.position,
                                         parser->parameter, parser->next};
        shortest = codes < safe ? r : shortest;
        safe = LESSER(codes, safe);
    }
    for (; taken + at_once <= safe; taken += at_once) {
        FULLY_UNROLLED
        for (uint32_t r = 0; r < readers; r++)
            if (refused == readers && !take_codes(&places[r], taken, at_once))
                refused = r;
        if (__builtin_expect(refused < readers, false))
            break;
    }
    FULLY_UNROLLED
    for (uint32_t r = 0; r < readers; r++) {
        parsers[r]->bits.position = places[r].position;
        parsers[r]->next += taken + (refused < readers && r < refused ? at_once : 0);
    }
    return refused < readers ? refused : shortest;
}

// Groups are as large as leave room for nine zeros or more.
PORTABLE uint32_t take_most_at_once(struct parser *const *parsers, uint32_t readers) {
    uint32_t parameter = 0;
    for (uint32_t r = 0; r < readers; r++)
        parameter = GREATER(parameter, parsers[r]->parameter);
    return parameter <= 11   ? take_in_turns(parsers, readers, MAX_CODES)
           : parameter <= 15 ? take_in_turns(parsers, readers, 3)
           : parameter <= 23 ? take_in_turns(parsers, readers, 2)
                             : take_in_turns(parsers, readers, 1);
}

// Inlined, its loops would have fewer registers.
__attribute__((noinline)) static uint32_t read_quickly(struct parser *const *parsers,
                                                       uint32_t count) {
    return count >= MAX_READERS ? take_most_at_once(parsers, MAX_READERS)
           : count == 2         ? take_most_at_once(parsers, 2)
                                : take_most_at_once(parsers, 1);
}

// Gets a parser past what stopped it: a long code, or the end of its partition or of its bytes.
static inline bool read_carefully(struct parser *parser, struct audio_format format) {
    const size_t left = parser->end - parser->next;
    for (size_t codes = left <= MAX_CODES ? left : 1; codes; codes--)
        if (!take_code(parser))
            return false;
    return seek_codes(parser, format);
}

// Gives each frame the verdict of its syntax and its CRC.
static inline void parse_frames(struct batch *batch) {
    struct parser parsers[BATCH_MAX_FRAMES], *unfinished[BATCH_MAX_FRAMES];
    uint32_t count = 0;
    for (uint32_t n = 0; n < batch->frame_count; n++) {
        parsers[n] = start_parser(&batch->frames[n]);
        if (seek_codes(&parsers[n], batch->format))
            unfinished[count++] = &parsers[n];
    }
    while (count) {
        const uint32_t stopped = read_quickly(unfinished, count);
        if (!read_carefully(unfinished[stopped], batch->format))
            unfinished[stopped] = unfinished[--count];
    }
}
