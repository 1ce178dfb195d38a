/* SPDX-License-Identifier: MIT */

/*
 * The program that the tests trace. No two of its draws are alike, unless it is
 * given a number of frames: those are all the same.
 */

#include <stdlib.h>

#include "scene.h"

#define VARIED_FRAMES   4
#define DRAWS_PER_FRAME 3

int
main(int argc, char **argv)
{
   const bool alike = argc > 1;
   const int frames = alike ? strtol(argv[1], NULL, 10) : VARIED_FRAMES;

   if (!scene_create())
      return 1;

   for (int frame = 0; frame < frames; frame++) {
      for (int draw = 0; draw < DRAWS_PER_FRAME; draw++)
         scene_draw(100 * (alike ? 1 : frame) + 7 * draw + 1);
      scene_present();
   }
   scene_destroy();
   return 0;
}
