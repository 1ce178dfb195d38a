/* SPDX-License-Identifier: MIT */

/* The definition of a hitch, a frame that takes much longer than those before
 * it. `diff` uses it too. */

#pragma once

#include <stdbool.h>
#include <stdint.h>

/* To find out whether a frame is unusually slow, it is compared with the median
 * of this many preceding frames of its window. */
#define RECENT_FRAMES 15

#define HITCH_FACTOR       1.5
#define HITCH_MARGIN_NS    4e6
#define FRAMES_FOR_A_HITCH 3

static inline bool
is_hitch_after(uint64_t earlier_frames, double usual_ns, double time_ns)
{
   return earlier_frames >= FRAMES_FOR_A_HITCH &&
          time_ns > HITCH_FACTOR * usual_ns &&
          time_ns > usual_ns + HITCH_MARGIN_NS;
}
