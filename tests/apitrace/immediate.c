/* SPDX-License-Identifier: MIT */

/* Draws of 3, 6 and 9 vertices in immediate mode, which Mesa holds back to
 * merge. */

#include "scene.h"

int
main(void)
{
   if (!scene_create())
      return 1;

   for (int triangles = 1; triangles <= 3; triangles++) {
      glBegin(GL_TRIANGLES);
      for (int vertex = 0; vertex < 3 * triangles; vertex++)
         glVertex2i(vertex, 0);
      glEnd();
   }
   scene_present();
   scene_destroy();
   return 0;
}
