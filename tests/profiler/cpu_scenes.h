/* SPDX-License-Identifier: MIT */

/*
 * What the C and the C++ scenes share. Each scene plants one cause on the CPU.
 *
 * Usage: cpu_scenes [hitch-]NAME [FRAMES [MILLISECONDS]]
 *
 * With "hitch-", only frame 12 has the cause. The cause lasts for at least
 * MILLISECONDS, and longer where outweigh.h asks for it. Work is measured in
 * CPU time. In the end the program prints the sum of those milliseconds.
 */

#pragma once

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "outweigh.h"
#include "subject.h"

#define HITCH_FRAME 12
#define USUAL_MS    1
#define FILE_B      (32 << 20)
#define FILE_NAME   "level.bin"
#define RIVAL_COUNT 6

#define NOT_INLINED __attribute__((noinline))

/* Keeps a function on the stack while its last callee runs. */
#define NO_TAIL_CALL() __asm__ volatile("")

static double least_ms = 40, amount_ms;

/* A macro, so that the time is the calling function's own. */
#define COMPUTE(duration_ms)                                                   \
   FOR_CPU_MS(duration_ms)                                                     \
      for (volatile unsigned step = 0; step < 100000; step = step + 1)

static inline void
write_level(void)
{
   static char block[1 << 20];
   memset(block, 1, sizeof(block));
   const int fd = open(FILE_NAME, O_WRONLY | O_CREAT | O_TRUNC, 0600);
   for (size_t done_B = 0; done_B < FILE_B; done_B += sizeof(block))
      require(write(fd, block, sizeof(block)) == sizeof(block), "write a file");
   require(fsync(fd) == 0 && close(fd) == 0, "write a file");
}

/* Maps the file with none of it in memory, so each page is a major fault. */
static inline volatile char *
map_level_from_disk(void)
{
   const int fd = open(FILE_NAME, O_RDONLY);
   posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
   void *level = mmap(NULL, FILE_B, PROT_READ, MAP_PRIVATE, fd, 0);
   require(level != MAP_FAILED && madvise(level, FILE_B, MADV_RANDOM) == 0,
           "map a file");
   close(fd);
   return (volatile char *)level;
}

static pid_t rivals[RIVAL_COUNT];

static inline void
signal_rivals(int signal_number)
{
   for (int i = 0; i < RIVAL_COUNT && rivals[i]; i++)
      kill(rivals[i], signal_number);
}

/* Starts stopped processes that share one core with the calling thread. */
static inline void
start_rivals(void)
{
   cpu_set_t core;
   CPU_ZERO(&core);
   CPU_SET(sched_getcpu(), &core);
   require(sched_setaffinity(0, sizeof(core), &core) == 0, "choose a core");
   for (int i = 0; i < RIVAL_COUNT; i++) {
      rivals[i] = fork();
      require(rivals[i] >= 0, "fork");
      if (rivals[i] == 0) {
         prctl(PR_SET_PDEATHSIG, SIGKILL);
         raise(SIGSTOP);
         for (volatile int forever = 1; forever;)
            continue;
      }
      waitpid(rivals[i], NULL, WUNTRACED);
   }
}

/* Lets the rivals have the core, and does next to no work itself. */
static inline void
compete(void)
{
   signal_rivals(SIGCONT);
   FOR_MS(CLOCK_MONOTONIC, amount_ms)
      sched_yield();
   signal_rivals(SIGSTOP);
}

static inline GLuint
make_costly_program(void)
{
   return use_program(NULL, "for (int i = 0; i < 2000; i++)"
                            "   color = sin(color * 3.0 + gl_FragCoord);");
}

struct scene {
   const char *name;
   void (*prepare)(void);
   void (*cause)(void);
};

static NOT_INLINED void
update_hud(void)
{
   COMPUTE(USUAL_MS)
      continue;
}

static inline int
play(const struct scene *scene, int argc, char **argv)
{
   const char *name = argc > 1 ? argv[1] : "";
   const bool is_hitch = strncmp(name, "hitch-", 6) == 0;
   while (scene->name && strcmp(scene->name, name + (is_hitch ? 6 : 0)) != 0)
      scene++;
   require(scene->name, "find that scene");
   const int frame_count = argc > 2 ? number(argv[2]) : HITCH_FRAME + 3;
   least_ms = argc > 3 ? number(argv[3]) : least_ms;

   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   glViewport(0, 0, 8, 8);
   draw(3);
   glFinish();
   swap(&window);
   outweigh_end_frame();
   if (scene->prepare)
      scene->prepare();
   swap(&window);
   outweigh_end_frame();

   double planted_ms = 0;
   for (int frame = 2; frame < frame_count; frame++) {
      update_hud();
      draw(3);
      glFinish();
      if (!is_hitch || frame == HITCH_FRAME) {
         amount_ms = outweigh_begin_cause(least_ms);
         planted_ms += amount_ms;
         scene->cause();
         outweigh_end_cause();
      }
      swap(&window);
      outweigh_end_frame();
   }
   printf("%f\n", planted_ms);
   signal_rivals(SIGKILL);
   return EXIT_SUCCESS;
}
