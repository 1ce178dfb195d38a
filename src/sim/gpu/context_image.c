/* SPDX-License-Identifier: MIT */

#include "gpu/context_image.h"

void
context_image_init(struct context_image *image)
{
   *image = (struct context_image){.width = 1, .height = 1};

   /* Start the statistics registers just below 2^32. They then soon carry into
    * their upper dword, which exposes a driver that reads only the lower one.
    */
   for (unsigned i = 0; i < STATISTICS; i++)
      image->statistics_bias[i] = BIT(32) - 4 * (i + 1);
}
