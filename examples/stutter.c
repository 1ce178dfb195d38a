/* SPDX-License-Identifier: MIT */

/*
 * A program for the tutorial to profile. It stutters for a reason on the CPU:
 * every 40 frames it recomputes a map of distances that has not changed.
 */

#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

#define FRAMES   100
#define MAP_SIZE 250

static int distances[MAP_SIZE][MAP_SIZE];

/* Finds each cell's distance from the far corner. Each sweep over the map gets
 * only one cell further, so this takes many sweeps.
 */
static void
rebuild_navmesh(void)
{
   for (int y = 0; y < MAP_SIZE; y++) {
      for (int x = 0; x < MAP_SIZE; x++)
         distances[y][x] = 2 * MAP_SIZE;
   }
   distances[MAP_SIZE - 2][MAP_SIZE - 2] = 0;

   for (int sweep = 0; sweep < 2 * MAP_SIZE; sweep++) {
      for (int y = 0; y < MAP_SIZE - 1; y++) {
         for (int x = 0; x < MAP_SIZE - 1; x++) {
            const int next = distances[y][x + 1] < distances[y + 1][x]
                                ? distances[y][x + 1]
                                : distances[y + 1][x];
            if (next + 1 < distances[y][x])
               distances[y][x] = next + 1;
         }
      }
   }
}

static void
update_world(int frame)
{
   if (frame % 40 == 0)
      rebuild_navmesh();
}

int
main(void)
{
   if (!scene_create()) {
      fputs("stutter: EGL finds no GPU\n", stderr);
      return EXIT_FAILURE;
   }

   for (int frame = 0; frame < FRAMES; frame++) {
      update_world(frame);
      scene_draw(1 + distances[0][0] / MAP_SIZE);
      scene_present();
   }
   scene_destroy();
   return EXIT_SUCCESS;
}
