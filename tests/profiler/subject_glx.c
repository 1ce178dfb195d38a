/* SPDX-License-Identifier: MIT */

/*
 * Usage: subject_glx destroy|close|exit
 *
 * Three GLX contexts draw 3, 6 and 9 vertices and never swap. They meet that
 * end while only the last is current.
 */

#include <GL/glx.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
   Display *display = XOpenDisplay(NULL);
   int count = 0;
   const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None};
   const int size[] = {GLX_PBUFFER_WIDTH, 64, GLX_PBUFFER_HEIGHT, 64, None};
   GLXFBConfig *configs =
      display ? glXChooseFBConfig(display, 0, wanted, &count) : NULL;
   if (argc != 2 || !count)
      return EXIT_FAILURE;

   const GLXPbuffer buffer = glXCreatePbuffer(display, configs[0], size);
   GLXContext contexts[3];
   for (int i = 0; i < 3; i++) {
      contexts[i] =
         glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
      glXMakeContextCurrent(display, buffer, buffer, contexts[i]);
      glBegin(GL_POINTS);
      for (int vertex = 0; vertex < 3 + 3 * i; vertex++)
         glVertex2i(0, 0);
      glEnd();
   }

   for (int i = 0; argv[1][0] == 'd' && i < 3; i++)
      glXDestroyContext(display, contexts[i]);
   if (glXGetCurrentContext() != contexts[2] ||
       glXGetCurrentDrawable() != buffer)
      return EXIT_FAILURE;
   if (argv[1][0] == 'c')
      XCloseDisplay(display);
   return EXIT_SUCCESS;
}
