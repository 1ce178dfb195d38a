/* SPDX-License-Identifier: MIT */

/*
 * Draws one triangle in each frame with each of the fragment shaders that its
 * arguments give, and waits for the frame.
 *
 * Usage: given_shaders FRAMES [LABEL GROUP BODY]...
 *
 * BODY sets `color`. An empty LABEL or debug GROUP is left out.
 */

#include <stdlib.h>

#include "subject.h"

#define MOST_SHADERS 16

int
main(int argc, char **argv)
{
   const int count = (argc - 2) / 3;
   require(argc % 3 == 2 && count <= MOST_SHADERS, "understand the arguments");
   char *(*const given)[3] = (void *)(argv + 2);
   open_display();
   const struct window window = open_window(EGL_OPENGL_API);

   GLuint programs[MOST_SHADERS] = {0};
   for (int i = 0; i < count; i++) {
      programs[i] = use_program(NULL, given[i][2]);
      if (given[i][0][0])
         glObjectLabel(GL_PROGRAM, programs[i], -1, given[i][0]);
   }

   for (int frame = 0; frame < number(argv[1]); frame++) {
      for (int i = 0; i < count; i++) {
         const char *group = given[i][1];
         if (group[0])
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, group);
         glUseProgram(programs[i]);
         draw(3);
         if (group[0])
            glPopDebugGroup();
      }
      glFinish();
      swap(&window);
   }
   require(glGetError() == GL_NO_ERROR, "draw without an error");
   return EXIT_SUCCESS;
}
