/* SPDX-License-Identifier: MIT */

/* Six frames, of which frames 1 and 4 each have a slow function. */

#include "../profiler/subject.h"
#include "scene.h"

static KEEP void
load_early(void)
{
   spin(120);
}

static KEEP void
load_late(void)
{
   spin(120);
}

int
main(void)
{
   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   for (int frame = 0; frame < 6; frame++) {
      draw(3);
      if (frame == 1)
         load_early();
      if (frame == 4)
         MARK("late", load_late());
      usleep(20000);
      swap(&window);
   }
   return 0;
}
