/* SPDX-License-Identifier: MIT */

/*
 * A plug-in that finds glDrawArrays() through RTLD_NEXT, and a host for it that
 * is not linked to GL.
 *
 * Usage: plug_in_host PLUG_IN local|global|deep
 */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef IS_PLUG_IN

#include "subject.h"

void draw_frames(void);

void
draw_frames(void)
{
   const struct window window = (open_display(), open_window(EGL_OPENGL_API));
   __typeof__(&glDrawArrays) draw_arrays = dlsym(RTLD_NEXT, "glDrawArrays");
   require(draw_arrays && !dlerror(), "find the function");
   for (int frame = 0; draw_arrays && frame < 3; frame++) {
      draw_arrays(GL_TRIANGLES, 0, 30);
      swap(&window);
   }
}

#else

int
main(int argc, char **argv)
{
   const int scope = argc < 3            ? 0
                     : argv[2][0] == 'g' ? RTLD_GLOBAL
                     : argv[2][0] == 'd' ? RTLD_DEEPBIND
                                         : RTLD_LOCAL;
   void *plug_in = argc < 3 ? NULL : dlopen(argv[1], RTLD_NOW | scope);
   void (*draw_frames)(void) = plug_in ? dlsym(plug_in, "draw_frames") : NULL;
   if (!draw_frames) {
      fprintf(stderr, "%s\n", dlerror());
      return EXIT_FAILURE;
   }
   draw_frames();
   return EXIT_SUCCESS;
}

#endif
