// ReplayGain's tags.
#pragma once

#include "format/metadata.h"

struct gain {
    double lufs; // minus infinity for silence, which gets no gain
    double peak; // 1 is full scale
};

enum gain_scope { GAIN_OF_TRACK, GAIN_OF_ANY };

// Gives the list these values in place of all that it had, and sets `*changed` if they differ.
bool gain_tags_set(struct block_list *list, struct gain track, struct gain album, bool *changed,
                   struct failure *failure);
bool gain_tags_remove(struct block_list *list, enum gain_scope scope, struct failure *failure);
