// The end of an album's conversions. Each waits, with no descriptor, until the last is finished.
// Then all get their gain and are published, and only after that is any input deleted.
#pragma once

#include "files/conversion.h"

// Takes the place of conversion_end.
void album_take(struct conversion *conversion, const struct failure *failure);

// Ends those that still wait once a run has been cut short.
void album_abandon(struct album *album, const struct failure *failure);
