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

// The contests that settle the boundaries. The grid comes before the nudges, since after them few
// boundaries lie on it, and it could only win or lose a span whole.
enum { FIRST_NUDGE = 2 };
static struct contest boundary_contest(uint32_t index) {
    if (index < FIRST_NUDGE)
        return (struct contest){.kind = index ? CONTEST_GRID : CONTEST_PRICED};
    const uint32_t nudge = index - FIRST_NUDGE;
    const int32_t distance = distances[nudge / CONTESTS_PER_NUDGE] * BOUNDARY_STEP;
    return (struct contest){.kind = distance == JOIN ? CONTEST_JOIN : CONTEST_NUDGE,
                            .distance = nudge / 2 % 2 ? -distance : distance,
                            .first_pair = nudge % 2};
}

bool plan_contest(const struct plan *plan, uint32_t index, struct contest *contest,
                  struct plan *search) {
    const uint32_t quick = plan->nudges ? FIRST_NUDGE + plan->nudges * CONTESTS_PER_NUDGE : 0;
    if (index < quick) {
        *contest = boundary_contest(index);
        *search = plan_with_effort_of(plan, NUDGE_LEVEL);
    } else if (index == quick) {
        *contest = (struct contest){.kind = quick ? CONTEST_AGAIN : CONTEST_PRICED};
        *search = *plan;
    } else {
        *contest = (struct contest){.kind = CONTEST_GRID};
        *search = plan_with_effort_of(plan, GRID_LEVEL);
    }
    return index <= quick + 1;
}
