// How many processors this process can keep busy.
#pragma once

// Those that it may run on, or fewer if its control group's CPU quota, rounded up, pays for fewer.
unsigned processor_count(void);
