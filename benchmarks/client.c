/* SPDX-License-Identifier: MIT */

/*
 * The GL program that the benchmarks run on each driver, on the simulated
 * device. It prints one JSON object for each moment of interest.
 *
 * Usage: client latency|monitors|draws COUNT
 */

#define _GNU_SOURCE

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "crocus_sim.h"
#include "scene.h"

#define COUNTERS 3

/* Longer than any driver takes to hand over the periodic report that stock Mesa
 * waits for, so that this wait is not charged as CPU time.
 */
#define SETTLE_US 1000000

static __typeof__(crocus_sim_set) *sim_set;
static __typeof__(crocus_sim_state) *sim_state;

static GLuint group;
static GLuint counters[COUNTERS];

static long long
now_ns(clockid_t clock)
{
   struct timespec now;
   clock_gettime(clock, &now);
   return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static bool
read_task_file(const char *task, const char *file, char *text, int size)
{
   char path[300];
   snprintf(path, sizeof(path), "/proc/self/task/%s/%s", task, file);
   FILE *stream = fopen(path, "r");
   const bool read = stream && fgets(text, size, stream);
   if (stream)
      fclose(stream);
   return read;
}

/* Of all threads but the one that plays the GPU. */
static long long
cpu_ns(void)
{
   long long total_ns = now_ns(CLOCK_PROCESS_CPUTIME_ID);
   DIR *tasks = opendir("/proc/self/task");

   for (const struct dirent *task; (task = readdir(tasks));) {
      char text[64];
      if (read_task_file(task->d_name, "comm", text, sizeof(text)) &&
          strcmp(text, "crocus-sim-gpu\n") == 0 &&
          read_task_file(task->d_name, "schedstat", text, sizeof(text)))
         total_ns -= strtoll(text, NULL, 10);
   }
   closedir(tasks);
   return total_ns;
}

static void
report(long long moment_ns)
{
   char state[4096];
   const long long used_ns = cpu_ns();
   sim_state(state, sizeof(state));
   printf("{\"now_ns\":%lld,\"cpu_ns\":%lld,\"sim\":%s}\n", moment_ns, used_ns,
          state);
}

static void
report_now(void)
{
   report(now_ns(CLOCK_MONOTONIC));
}

/* Stock Mesa lists each counter in one group only, and cannot mix groups. */
static bool
find_counters(void)
{
   static const char *const names[COUNTERS] = {
      "GPU Time Elapsed", "GPU Core Clocks", "VS Threads Dispatched"};
   GLint groups;
   glGetPerfMonitorGroupsAMD(&groups, 0, NULL);

   for (group = 0; group < (GLuint)groups; group++) {
      GLint count, found = 0;
      glGetPerfMonitorCountersAMD(group, &count, NULL, 0, NULL);

      for (GLint id = 0; id < count; id++) {
         char name[128] = "";
         glGetPerfMonitorCounterStringAMD(group, id, sizeof(name) - 1, NULL,
                                          name);
         for (int i = 0; i < COUNTERS; i++) {
            if (strcmp(name, names[i]) == 0 && found < COUNTERS)
               counters[found++] = id;
         }
      }
      if (found == COUNTERS)
         return true;
   }
   return false;
}

static GLuint
create_monitor(void)
{
   GLuint monitor;
   glGenPerfMonitorsAMD(1, &monitor);
   glSelectPerfMonitorCountersAMD(monitor, GL_TRUE, group, COUNTERS, counters);
   return monitor;
}

static void
measure_draw(GLuint monitor)
{
   glBeginPerfMonitorAMD(monitor);
   scene_draw(1);
   glEndPerfMonitorAMD(monitor);
}

static void
read_result(GLuint monitor)
{
   GLuint result[COUNTERS * 4];
   GLint size = 0;
   glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD,
                                  sizeof(result), result, &size);
   if (size != sizeof(result)) {
      fprintf(stderr, "client: a monitor gave no result\n");
      exit(1);
   }

   /* Each value follows its group and its id. A failure costs less to read. */
   bool counted = false;
   for (int i = 0; i < COUNTERS; i++)
      counted |= result[4 * i + 2] != 0;
   if (!counted) {
      fprintf(stderr, "client: a monitor counted nothing\n");
      exit(1);
   }
}

static void
time_results(int count)
{
   const GLuint monitor = create_monitor();

   sim_set("draw_time=2ms");
   for (int i = 0; i < count; i++) {
      report_now();
      measure_draw(monitor);
      glFlush();
      read_result(monitor);
      const long long in_hand_ns = now_ns(CLOCK_MONOTONIC);
      glFinish();
      report(in_hand_ns);
   }
}

/* One long draw ahead of them keeps all in flight; the kernel's heartbeat would
 * take it for a hang. Without monitors, this gives the cost of the draws alone.
 */
static void
draw_in_flight(int count, GLuint *monitors)
{
   if (monitors) {
      measure_draw(create_monitor());
      glFinish();
   }
   sim_set("ring=1000000,heartbeat=0,next_draw=4min");
   scene_draw(1);
   glFlush();

   report_now();
   for (int i = 0; i < count; i++) {
      if (monitors)
         measure_draw(monitors[i] = create_monitor());
      else
         scene_draw(1);
      /* Else the threaded context merges the draws. */
      if (!monitors)
         glFrontFace(i % 2 ? GL_CW : GL_CCW);
   }
   glFlush();
   report_now();

   sim_set("advance=4min");
   glFinish();
   usleep(SETTLE_US);

   report_now();
   for (int i = 0; monitors && i < count; i++)
      read_result(monitors[i]);
   report_now();
}

int
main(int argc, char **argv)
{
   sim_set = dlsym(RTLD_DEFAULT, "crocus_sim_set");
   sim_state = dlsym(RTLD_DEFAULT, "crocus_sim_state");
   if (argc != 3 || !sim_set || !scene_create()) {
      fprintf(stderr, "Usage, on the simulated device: client "
                      "latency|monitors|draws COUNT\n");
      return 2;
   }
   const int count = strtol(argv[2], NULL, 10);

   scene_draw(1);
   glFinish();
   if (strcmp(argv[1], "draws") == 0) {
      draw_in_flight(count, NULL);
   } else if (!find_counters()) {
      fprintf(stderr, "client: the driver lacks the counters\n");
      return 1;
   } else if (strcmp(argv[1], "latency") == 0) {
      time_results(count);
   } else {
      GLuint *monitors = calloc(count, sizeof(*monitors));
      draw_in_flight(count, monitors);
      free(monitors);
   }
   return glGetError() != GL_NO_ERROR;
}
