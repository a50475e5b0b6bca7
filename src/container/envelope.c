#include "container/envelope.h"

#include "base/bytes.h"

uint8_t *chunk_store_header(uint8_t *out, const struct dialect *dialect, const char *name,
                            uint64_t size) {
    out = store_bytes(out, name, dialect->name_bytes);
    if (dialect->size_counts_header)
        size += chunk_header_bytes(dialect);
    return (dialect->big_endian ? store_be : store_le)(out, size, dialect->size_bytes);
}

uint64_t envelope_seal(struct envelope *envelope, const struct dialect *dialect, const uint8_t *end,
                       uint64_t audio_bytes) {
    envelope->head = (struct view){envelope->room, (size_t)(end - envelope->room)};
    uint64_t size = 0;
    uint8_t *form = envelope->room + chunk_header_bytes(dialect);
    store_bytes(form, dialect->form, dialect->name_bytes);
    if (audio_bytes == FLACUDA_UNKNOWN_LENGTH) {
        store_le(store_bytes(envelope->room, dialect->magic, dialect->name_bytes), 0,
                 dialect->size_bytes);
    } else {
        envelope->padding = chunk_padding(dialect, audio_bytes);
        size = (uint64_t)(end - form) + audio_bytes + envelope->padding;
        chunk_store_header(envelope->room, dialect, dialect->magic, size);
    }
    return size;
}
