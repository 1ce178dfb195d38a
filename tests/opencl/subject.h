/* SPDX-License-Identifier: MIT */

/* An OpenCL program for the tests. It knows nothing of the profiler. */

#pragma once

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define ITEMS    1024
#define BUFFER_B (ITEMS * sizeof(cl_int))

#define CHECK(call) check((call), #call)

static inline void
check(cl_int error, const char *call)
{
   if (error != CL_SUCCESS) {
      fprintf(stderr, "%s: error %d\n", call, error);
      exit(99);
   }
}

struct subject {
   cl_platform_id platform;
   cl_device_id device;
   cl_context context;
   cl_program program;
   cl_mem buffer; /* of BUFFER_B */
   long count;    /* the argument after the scenario's name */
};

struct scenario {
   const char *name;
   void (*run)(struct subject *subject);
};

/* Each list ends with an empty entry. */
extern const struct scenario work_scenarios[];
extern const struct scenario lifetime_scenarios[];

/* The one scenario that uses GL too. */
void draw_frames(struct subject *subject);

void subject_open(struct subject *subject);
cl_command_queue make_queue(const struct subject *subject,
                            cl_command_queue_properties bits);

/* "add", "spin" or "scratch", with the buffer and one number as arguments. */
cl_kernel make_kernel(const struct subject *subject, const char *name,
                      cl_int number);

/* Over ITEMS, in groups of 64, after gate if that is not NULL. */
void launch(cl_command_queue queue, cl_kernel kernel, cl_event gate,
            cl_event *event);

/* count launches of "add". */
void launch_adds(const struct subject *subject, cl_command_queue queue,
                 long count);
