/* SPDX-License-Identifier: MIT */

/* The program that the tests trace: no two of its draws are alike. */

#include "scene.h"

#define FRAMES          4
#define DRAWS_PER_FRAME 3

int
main(void)
{
   if (!scene_create())
      return 1;

   for (int frame = 0; frame < FRAMES; frame++) {
      for (int draw = 0; draw < DRAWS_PER_FRAME; draw++)
         scene_draw(100 * frame + 7 * draw + 1);
      scene_present();
   }
   scene_destroy();
   return 0;
}
