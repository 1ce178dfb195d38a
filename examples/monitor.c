/* SPDX-License-Identifier: MIT */

/* Measures a few frames with GL_AMD_performance_monitor, and prints a table. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "scene.h"

#define FRAMES    10
#define TRIANGLES 1000

#define EXIT_NO_GPU 3

/* The extension names counters, but has no place for their units. */
static struct counter {
   const char *name;
   const char *unit;
   bool offered;
   GLuint group;
   GLuint id;
} counters[] = {
   {.name = "GPU Time Elapsed", .unit = "ns"},
   {.name = "GPU Core Clocks", .unit = "cycles"},
   {.name = "AVG GPU Core Frequency", .unit = "Hz"},
   {.name = "GPU Busy", .unit = "%"},
   {.name = "EU Active", .unit = "%"},
   {.name = "EU Stall", .unit = "%"},
   {.name = "VS Threads Dispatched", .unit = "threads"},
   {.name = "Samples Written", .unit = "pixels"},
   {.name = "N vertices submitted", .unit = "vertices"},
   {.name = "N primitives submitted", .unit = "primitives"},
   {.name = "N fragment shader invocations", .unit = "fragments"},
   {.name = "Wall Time", .unit = "ns"},
   {.name = "Span Count", .unit = "spans"},
   {.name = "Result Status", .unit = "(0 = exact)"},
};

#define COUNTER_COUNT (sizeof(counters) / sizeof(counters[0]))

/* Groups and counters are numbered from 0. Any group that lists it will do. */
static void
find_counter(struct counter *counter)
{
   GLint groups = 0;
   glGetPerfMonitorGroupsAMD(&groups, 0, NULL);

   for (counter->group = 0; counter->group < (GLuint)groups; counter->group++) {
      GLint ids = 0;
      glGetPerfMonitorCountersAMD(counter->group, &ids, NULL, 0, NULL);

      for (counter->id = 0; counter->id < (GLuint)ids; counter->id++) {
         char name[128] = "";
         glGetPerfMonitorCounterStringAMD(counter->group, counter->id,
                                          sizeof(name) - 1, NULL, name);
         counter->offered = strcmp(name, counter->name) == 0;
         if (counter->offered)
            return;
      }
   }
}

/* A result is a run of entries: group, counter, and a value of its type. */
static void
print_row(const struct counter *counter, const GLuint *entry, const GLuint *end)
{
   while (entry < end) {
      GLenum type;
      glGetPerfMonitorCounterInfoAMD(entry[0], entry[1], GL_COUNTER_TYPE_AMD,
                                     &type);
      const size_t size = type == GL_UNSIGNED_INT64_AMD ? 8 : 4;

      if (entry[0] == counter->group && entry[1] == counter->id) {
         union {
            uint64_t count;
            float real;
         } value = {0};
         memcpy(&value, &entry[2], size);

         if (type == GL_PERCENTAGE_AMD || type == GL_FLOAT)
            printf("%-30s %14.1f  %s\n", counter->name, value.real,
                   counter->unit);
         else
            printf("%-30s %14" PRIu64 "  %s\n", counter->name, value.count,
                   counter->unit);
      }
      entry += 2 + size / sizeof(*entry);
   }
}

static int
measure(void)
{
   GLuint monitor;
   glGenPerfMonitorsAMD(1, &monitor);
   for (struct counter *c = counters; c < counters + COUNTER_COUNT; c++) {
      find_counter(c);
      if (c->offered)
         glSelectPerfMonitorCountersAMD(monitor, GL_TRUE, c->group, 1, &c->id);
   }

   glBeginPerfMonitorAMD(monitor);
   for (int frame = 0; frame < FRAMES; frame++) {
      scene_draw(TRIANGLES);
      scene_present();
   }
   glEndPerfMonitorAMD(monitor);

   /* This waits for the GPU. GL_PERFMON_RESULT_AVAILABLE_AMD never does. */
   GLuint result[COUNTER_COUNT * 4];
   GLint size = 0;
   glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD,
                                  sizeof(result), result, &size);
   glDeletePerfMonitorsAMD(1, &monitor);
   if (glGetError() != GL_NO_ERROR) {
      fprintf(stderr, "monitor: the driver could not take the measurement\n");
      return 1;
   }

   printf("%d frames of %d triangles\n\n", FRAMES, TRIANGLES);
   for (const struct counter *c = counters; c < counters + COUNTER_COUNT; c++) {
      if (c->offered)
         print_row(c, result, result + size / sizeof(result[0]));
      else
         printf("%-30s %14s\n", c->name, "not offered");
   }
   return 0;
}

int
main(int argc, char **argv)
{
   if (!scene_create() || !strstr((const char *)glGetString(GL_EXTENSIONS),
                                  "GL_AMD_performance_monitor")) {
      if (argc < 2 || strcmp(argv[1], "--quiet-without-gpu") != 0)
         fprintf(stderr,
                 "monitor: no GPU here has GL_AMD_performance_monitor\n");
      return EXIT_NO_GPU;
   }

   printf("\n%s, %s\n", glGetString(GL_RENDERER),
          dlsym(RTLD_DEFAULT, "crocus_sim_set")
             ? "simulated: the figures come from a model, not from hardware"
             : "this machine's own GPU");
   const int status = measure();
   scene_destroy();
   return status;
}
