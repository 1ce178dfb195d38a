/* SPDX-License-Identifier: MIT */

/*
 * Frames that are spread over threads, and threads that serve several windows.
 * Frame HITCH of each scene, where it has one, uploads UPLOADS textures.
 *
 * Usage: windows SCENE
 */

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/timed_loops.h"
#include "subject.h"

#define FRAMES     12
#define HITCH      8
#define UPLOADS    12
#define TEXTURE_PX 4096
#define THREADS    3

static struct window window, other;
static int frame;
static void *pixels;

static struct worker {
   sem_t go;
   void (*job)(void);
} workers[THREADS];
static sem_t done;

static void *
serve(void *data)
{
   struct worker *worker = data;
   eglBindAPI(EGL_OPENGL_API);
   while (sem_wait(&worker->go) == 0) {
      worker->job();
      sem_post(&done);
   }
   return NULL;
}

static void
run_on(int thread, void (*job)(void))
{
   workers[thread].job = job;
   sem_post(&workers[thread].go);
   sem_wait(&done);
}

static void
compute(void)
{
   FOR_CPU_MS(10)
      continue;
}

static void
upload_in_hitch(void)
{
   glBindTexture(GL_TEXTURE_2D, 1);
   for (int i = 0; frame == HITCH && i < UPLOADS; i++)
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_PX, TEXTURE_PX, 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void
draw_only(void)
{
   make_current(&window);
   compute();
   upload_in_hitch();
   draw(3);
   make_current(NULL);
}

static void
swap_only(void)
{
   make_current(&window);
   swap(&window);
   make_current(NULL);
}

static void
draw_and_swap(void)
{
   draw_only();
   swap_only();
}

/* Threads take turns with the one context. */
static void
pool(void)
{
   run_on(frame % THREADS, draw_and_swap);
}

/* A worker draws, and the main thread swaps. */
static void
handover(void)
{
   run_on(0, draw_only);
   swap_only();
}

static void
draw_with_own_context(void)
{
   static _Thread_local struct window own;
   if (!own.context)
      own = open_window(EGL_OPENGL_API);
   own.surface = window.surface;
   make_current(&own);
   glViewport(0, 0, 1, 1);
   compute();
   upload_in_hitch();
   draw(3);
   swap(&own);
   make_current(NULL);
}

/* Threads take turns with the one window, each with a context of its own. */
static void
contexts(void)
{
   run_on(frame % THREADS, draw_with_own_context);
}

static void
load(void)
{
   make_current(&other);
   upload_in_hitch();
}

/* The main thread waits for a loader's context. */
static void
loader(void)
{
   make_current(&window);
   compute();
   run_on(0, load);
   draw(3);
   swap(&window);
}

/* It goes on sleeping for as long again as the loader took. */
static void
load_and_doze(void)
{
   const double start_ms = clock_ms(CLOCK_MONOTONIC);
   load();
   usleep((useconds_t)(1000 * (clock_ms(CLOCK_MONOTONIC) - start_ms)));
}

/* The main thread's sleep does not end with the uploads. */
static void
background(void)
{
   make_current(&window);
   run_on(0, load_and_doze);
   draw(3);
   swap(&window);
}

/* A view that sleeps in each of its frames, and a panel that is drawn after
 * every second one.
 */
static void
panel(void)
{
   make_current(&window);
   draw(3);
   usleep(50000);
   swap(&window);
   if (frame % 2) {
      make_current(&other);
      draw(6);
      swap(&other);
   }
}

/* It never swaps. Frame N has N + 1 draws. */
static void
terminator(void)
{
   make_current(&window);
   for (int i = 0; i <= frame; i++)
      draw(3);
   eglGetProcAddress("glFrameTerminatorGREMEDY")();
}

int
main(int argc, char **argv)
{
   static const struct {
      const char *name;
      void (*draw_frame)(void);
   } scenes[] = {
      {"background", background}, {"contexts", contexts},
      {"handover", handover},     {"loader", loader},
      {"panel", panel},           {"pool", pool},
      {"terminator", terminator},
   };
   size_t scene = 0;
   while (argc < 2 || strcmp(argv[1], scenes[scene].name) != 0)
      require(++scene < sizeof(scenes) / sizeof(*scenes), "find that scene");

   pixels = calloc((size_t)TEXTURE_PX * TEXTURE_PX, 4);
   require(pixels, "allocate a texture");
   open_display();
   window = open_window(EGL_OPENGL_API);
   glViewport(0, 0, 1, 1);
   other = open_window(EGL_OPENGL_API);
   glViewport(0, 0, 1, 1);
   make_current(NULL);

   sem_init(&done, 0, 0);
   for (int i = 0; i < THREADS; i++) {
      pthread_t thread;
      sem_init(&workers[i].go, 0, 0);
      pthread_create(&thread, NULL, serve, &workers[i]);
   }
   for (frame = 0; frame < FRAMES; frame++)
      scenes[scene].draw_frame();
   return EXIT_SUCCESS;
}
