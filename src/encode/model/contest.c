#include "encode/model/contest.h"

// The blocks of level 8 are the last challengers, searched as that level would. So a higher level
// is no larger, whatever misled the prices, but for its longer frame headers.
enum { GRID_LEVEL = 8 };
// While the boundaries still move, a quick search tells the better blocks well enough.
enum { NUDGE_LEVEL = 6 };
// Both sets of pairs are nudged both ways.
enum { CONTESTS_PER_NUDGE = 4 };

// How far each nudge moves the boundaries, in BOUNDARY_STEPs, with those that gain most first.
enum { JOIN = 0 };
static const int32_t distances[MAX_NUDGES] = {8, JOIN, 4, 2, 1, 16, JOIN, 6, 3, 1};

static struct contest nudge_contest(uint32_t index) {
    const int32_t distance = distances[index / CONTESTS_PER_NUDGE] * BOUNDARY_STEP;
    return (struct contest){.kind = distance == JOIN ? CONTEST_JOIN : CONTEST_NUDGE,
                            .distance = index / 2 % 2 ? -distance : distance,
                            .first_pair = index % 2};
}

bool plan_contest(const struct plan *plan, uint32_t index, struct contest *contest,
                  struct plan *search) {
    const uint32_t nudges = plan->nudges * CONTESTS_PER_NUDGE, last = nudges ? nudges + 2 : 1;
    if (index > last)
        return false;
    if (index == last) {
        *contest = (struct contest){.kind = CONTEST_GRID};
        *search = plan_with_effort_of(plan, GRID_LEVEL);
    } else if (index == last - 1) {
        *contest = (struct contest){.kind = nudges ? CONTEST_AGAIN : CONTEST_PRICED};
        *search = *plan;
    } else {
        *contest = index ? nudge_contest(index - 1) : (struct contest){.kind = CONTEST_PRICED};
        *search = plan_with_effort_of(plan, NUDGE_LEVEL);
    }
    return true;
}
