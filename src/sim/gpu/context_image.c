/* SPDX-License-Identifier: MIT */

#include "gpu/context_image.h"

void
context_image_init(struct context_image *image)
{
   *image = (struct context_image){.width = 1, .height = 1};

   /* The registers start just below 2^32, so a client that reads only their
    * lower dword goes wrong.
    */
   for (unsigned i = 0; i < STATISTICS; i++)
      image->statistics_bias[i] = BIT(32) - 4 * (i + 1);
}
