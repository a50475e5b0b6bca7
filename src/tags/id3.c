#include "tags/id3.h"

#include <string.h>

#include "base/portable.h"
#include "tags/id3v1.h"
#include "tags/id3v2.h"
#include "tags/id3v2_frames.h"

bool id3_read(struct tags *tags, struct view bytes, struct failure *failure) {
    bool ok = true;
    while (ok && !view_is_zero(bytes)) {
        size_t used = LESSER(id3v2_size(bytes), bytes.count);
        if (used) {
            ok = id3v2_read(tags, (struct view){bytes.bytes, used}, failure);
        } else if (bytes.count >= ID3V1_BYTES && memcmp(bytes.bytes, "TAG", 3) == 0) {
            ok = id3v1_read(tags, bytes.bytes, failure);
            used = ID3V1_BYTES;
        } else {
            tags_leave_behind(tags, "an ID3 tag that cannot be read");
            used = bytes.count;
        }
        bytes = (struct view){bytes.bytes + used, bytes.count - used};
    }
    return ok;
}
