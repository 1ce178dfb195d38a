/* SPDX-License-Identifier: MIT */

/*
 * Two GLX windows clear once each, and are then torn down in the order given.
 *
 * Usage: subject_glx_order STEP...
 * c0, c1: destroy a context (1 is current); w0, w1: a window; u: unbind;
 * l, L: lock and unlock the display; d: close it.
 */

#include <GL/glx.h>
#include <stdio.h>

int
main(int argc, char **argv)
{
   XInitThreads();
   Display *display = XOpenDisplay(NULL);
   XVisualInfo *visual =
      glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
   const Window root = DefaultRootWindow(display);
   XSetWindowAttributes attributes = {
      .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};

   Window windows[2];
   GLXContext contexts[2];
   for (int i = 0; i < 2; i++) {
      windows[i] =
         XCreateWindow(display, root, 0, 0, 48, 24, 0, visual->depth,
                       InputOutput, visual->visual, CWColormap, &attributes);
      contexts[i] = glXCreateContext(display, visual, NULL, True);
      glXMakeCurrent(display, windows[i], contexts[i]);
      glClear(GL_COLOR_BUFFER_BIT);
   }

   for (char **step = argv + 1; *step; step++) {
      const int which = (*step)[1] == '1';
      switch (**step) {
      case 'c':
         glXDestroyContext(display, contexts[which]);
         break;
      case 'w':
         XDestroyWindow(display, windows[which]);
         break;
      case 'u':
         glXMakeCurrent(display, None, NULL);
         break;
      case 'l':
         XLockDisplay(display);
         break;
      case 'L':
         XUnlockDisplay(display);
         break;
      default:
         XCloseDisplay(display);
         puts("closed");
         return 0;
      }
      printf("%s: current %d\n", *step, glXGetCurrentContext() == contexts[1]);
   }
}
