/* SPDX-License-Identifier: MIT */

#include "library.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SAME_AS_CORE(name)                                                     \
   static_assert((int)CROCUS_PERF_##name == (int)OA_STATUS_##name, #name)

SAME_AS_CORE(BUSY);
SAME_AS_CORE(HELD);
SAME_AS_CORE(DENIED);
SAME_AS_CORE(REFUSED);
SAME_AS_CORE(REPORTS_LOST);
SAME_AS_CORE(COMPUTE_UNCOUNTED);
SAME_AS_CORE(GPU_RESET);
SAME_AS_CORE(NO_MEMORY);
SAME_AS_CORE(TOO_LONG);
SAME_AS_CORE(PREEMPTED);
SAME_AS_CORE(NO_DESCRIPTORS);
SAME_AS_CORE(UNREADABLE);
SAME_AS_CORE(SUSPENDED);

/* A struct_B (the size that a caller gives for its structure) above this must
 * be garbage: no later version of our structures will be nearly so large.
 */
#define MAX_STRUCT_B 4096

static _Thread_local char last_error[640];

static const struct own_status {
   enum crocus_perf_status status;
   const char *name;
   const char *explanation;
} own_statuses[] = {
   {CROCUS_PERF_NOT_READY, "not ready",
    "The result has not arrived yet. Ask again."},
   {CROCUS_PERF_END, "end", "There is no more to read."},
   {CROCUS_PERF_NO_DEVICE, "no device",
    "There is no Intel Gen4 to Gen12 GPU under the i915 kernel driver."},
   {CROCUS_PERF_INVALID, "invalid",
    "The call breaks a rule of crocus-perf.h; crocus_perf_last_error() says "
    "which."},
   {CROCUS_PERF_TOO_SMALL, "too small",
    "A buffer is too small, and has been left untouched. Pass a larger one."},
   {CROCUS_PERF_UNSUPPORTED, "unsupported",
    "This GPU, or this way of measuring, does not support the request; "
    "crocus_perf_last_error() says what is missing."},
   {CROCUS_PERF_OTHER_PASS, "other pass",
    "The GPU runs one metric set at a time, and none supplies all of these "
    "counters. Measure them in separate passes."},
   {CROCUS_PERF_BAD_FILE, "bad file",
    "The file is not an i915-perf recording, or is cut short or damaged."},
};

static struct own_status
describe(enum crocus_perf_status status)
{
   if ((unsigned)status < OA_STATUS_COUNT) {
      const enum oa_status core = (enum oa_status)status;
      return (struct own_status){status, oa_status_name(core),
                                 oa_status_explanation(core)};
   }
   for (unsigned i = 0; i < ARRAY_SIZE(own_statuses); i++) {
      if (own_statuses[i].status == status)
         return own_statuses[i];
   }
   return (struct own_status){
      status, "unknown", "This version of the library has no such status."};
}

const char *
crocus_perf_status_name(enum crocus_perf_status status)
{
   return describe(status).name;
}

const char *
crocus_perf_status_explanation(enum crocus_perf_status status)
{
   return describe(status).explanation;
}

const char *
crocus_perf_last_error(void)
{
   return last_error;
}

void
lib_set_error(const char *format, ...)
{
   va_list args;
   va_start(args, format);
   vsnprintf(last_error, sizeof(last_error), format, args);
   va_end(args);

   /* Replace control characters. The message may quote text from the caller or
    * from a file, and must stay on one line.
    */
   for (char *c = last_error; *c; c++) {
      if ((unsigned char)*c < ' ' || *c == 0x7f)
         *c = '?';
   }
}

enum crocus_perf_status
lib_explain(enum crocus_perf_status status)
{
   if (status == CROCUS_PERF_NO_MEMORY)
      lib_set_error("out of memory");
   else if (status != CROCUS_PERF_OK)
      lib_set_error("%s", crocus_perf_status_explanation(status));
   return status;
}

enum crocus_perf_status
lib_copy_struct(void *ours, size_t our_B, const void *theirs, const char *name)
{
   if (!theirs)
      return lib_fail(CROCUS_PERF_INVALID, "the struct %s is NULL", name);

   const size_t their_B = *(const size_t *)theirs;
   if (their_B < our_B || their_B > MAX_STRUCT_B)
      return lib_fail(
         CROCUS_PERF_INVALID,
         "struct_B of struct %s is %zu; set it to the sizeof of that struct",
         name, their_B);

   for (size_t i = our_B; i < their_B; i++) {
      if (((const uint8_t *)theirs)[i])
         return lib_fail(
            CROCUS_PERF_UNSUPPORTED,
            "struct %s uses a member that needs a later version of "
            "the library",
            name);
   }
   memcpy(ours, theirs, our_B);
   return CROCUS_PERF_OK;
}
