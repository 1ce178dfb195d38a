/* SPDX-License-Identifier: MIT */

/* Scenarios about contexts, threads, and how a program ends. */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

static void
draw_frames(const struct window *window, int count, int vertices)
{
   for (int frame = 0; frame < count; frame++) {
      draw(vertices);
      swap(window);
   }
}

static void *
run_thread(void *vertices)
{
   /* The thread ends with its context still current. */
   const struct window window = open_window(EGL_OPENGL_API);
   draw_frames(&window, 20, *(int *)vertices);
   return NULL;
}

/* Three threads with 20 frames each, of 3, 6 and 9 vertices. */
void
threads(char **arguments)
{
   int vertices[] = {3, 6, 9};
   pthread_t ids[3];
   for (int i = 0; i < 3; i++)
      pthread_create(&ids[i], NULL, run_thread, &vertices[i]);
   for (int i = 0; i < 3; i++)
      pthread_join(ids[i], NULL);
}

/* Two windows in turn, three frames each, of 3 and of 6 vertices. */
void
alternating(char **arguments)
{
   const struct window windows[] = {open_window(EGL_OPENGL_API),
                                    open_window(EGL_OPENGL_API)};
   for (int frame = 0; frame < 6; frame++) {
      make_current(&windows[frame % 2]);
      draw_frames(&windows[frame % 2], 1, 3 + 3 * (frame % 2));
   }
}

/* destroy|terminate|exit: three contexts draw 3, 6 and 9 vertices, never swap,
 * and meet that end while only the last is current.
 */
void
leftovers(char **arguments)
{
   struct window windows[3];
   for (int i = 0; i < 3; i++) {
      windows[i] = open_window(EGL_OPENGL_API);
      draw(3 + 3 * i);
   }

   for (int i = 0; arguments[0][0] == 'd' && i < 3; i++)
      eglDestroyContext(display, windows[i].context);
   if (arguments[0][0] == 't')
      eglTerminate(display);
   else if (eglGetCurrentContext() != windows[2].context ||
            eglGetCurrentSurface(EGL_DRAW) != windows[2].surface)
      exit(1);
}

/* Ten finished frames of 6 vertices, then a fault in the eleventh. */
void
crash(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   draw_frames(&window, 10, 6);
   glFinish();
   draw(9);
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
   raise(SIGSEGV);
}

/* Two frames of 3 vertices, with a child that exits in the second. */
void
forking(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   draw_frames(&window, 1, 3);
   draw(3);
   if (fork() == 0) {
      /* Runs first, and keeps the driver's handlers from missing its threads.
       */
      on_exit((void (*)(int, void *))(void (*)(void))_exit, NULL);
      exit(0);
   }
   wait(NULL);
   swap(&window);
}

static void
leave_with_42(int signal_number)
{
   _exit(42);
}

/* Five finished frames, a line on stdout, then nothing. SIGUSR1 gives 42. */
void
waiting(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   draw_frames(&window, 5, 3);
   glFinish();
   signal(SIGUSR1, leave_with_42);
   puts("ready");
   fflush(stdout);
   sleep(120);
}

/* On the simulated device: 30 frames behind a draw that lasts an hour. Whoever
 * waits for a result hangs.
 */
void
slow_gpu(char **arguments)
{
   int (*set)(const char *) = dlsym(RTLD_DEFAULT, "crocus_sim_set");
   const struct window window = open_window(EGL_OPENGL_API);
   set("next_draw=1h");
   draw_frames(&window, 30, 3);
   make_current(NULL);
   make_current(&window);
   set("advance=2h");
}
