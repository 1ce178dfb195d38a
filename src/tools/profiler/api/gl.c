/* SPDX-License-Identifier: MIT */

/* Describes GL and GLES to the rest of the profiler, as a struct api. */

#include <string.h>

#include "driver_code.h"
#include "frames.h"
#include "glsl.h"
#include "layers/apis.h"

/* The reasons that the GL layer itself can give for a measurement's missing or
 * doubtful values. Any other status comes from the driver, and status_name()
 * asks libcrocus-perf for its name.
 */
static const struct status statuses[] = {
   {SPOOL_PROGRAM_QUERY, "program query",
    "The program needed a query that the profiler was using, so the profiler "
    "gave up that measurement. The other metrics have their values."},
   {SPOOL_UNCOUNTABLE, "uncountable",
    "This context has no pipeline statistics, and a draw's arguments did not "
    "give its vertices or primitives. The other metrics have their values."},
   {SPOOL_UNMATCHED, STATUS_UNMATCHED,
    "The replay passes drew different things, so the columns come from "
    "different work. Select counters that fit one pass."},
   {SPOOL_DISJOINT, "disjoint",
    "The GPU's clock jumped or changed its rate, so there is no gpu_time."},
   {SPOOL_REJECTED, "rejected",
    "GL refused the call with an error, so it did no work."},
   {SPOOL_OPEN_PRIMITIVE, "open primitive",
    "A display list ended between glBegin and glEnd, where nothing can be "
    "measured."},
   {SPOOL_UNVERIFIED, STATUS_UNVERIFIED,
    "The counters are those of a driver that is not ours, and nothing has "
    "checked their values."},
   {SPOOL_INCOMPLETE, STATUS_INCOMPLETE,
    "Some of the frame's rows were lost, so its values cannot be added up."},
   {SPOOL_NO_RESULT, "no result",
    "The driver gave no value for some of its counters. The program or another "
    "process may be using them."},
   {SPOOL_COMPILED, STATUS_COMPILED,
    "The driver compiled while the GPU's timer ran, and the GPU may have "
    "waited for it. So gpu_time is an estimate, off by at most compile_ns."},
   {0},
};

static const char *const bottleneck_advice[BOTTLENECK_COUNT] = {
   ADVICE_ON_STAGES,
   [BOTTLENECK_PIXEL] =
      "The GPU's time goes to pixels, in draws that may wait for textures. "
      "Run with --explain to find out whether the shader or the sampler is the "
      "limit.",
   [BOTTLENECK_UNKNOWN] = "The measurements do not show that one stage takes "
                          "most of the GPU's time. Run with --explain and "
                          "--per draw to test the stages by experiment.",
};

static enum work_kind
kind_of(const char *call)
{
   if (g_str_has_prefix(call, "glDispatch"))
      return WORK_DISPATCH;
   return g_str_has_prefix(call, "glClear") ||
                g_str_has_prefix(call, "glBlit") ||
                (g_str_has_prefix(call, "glGenerate") && strstr(call, "Mipmap"))
             ? WORK_PIXELS
             : WORK_DRAW;
}

static const char *
context_name(uint32_t api)
{
   return api == LAYER_API_GLES ? "GLES" : "GL";
}

const struct api gl_api = {
   .name = "GL",
   .driver_code = &driver_code,
   .statuses = statuses,
   .key_of = frames_key_of,
   .add_findings = frames_add_findings,
   .code_noun = "shader program",
   .context_name = context_name,
   .cause_advice = frames_cause_advice,
   .bottleneck_advice = bottleneck_advice,
   .kind_of = kind_of,
   .traits_of = glsl_traits_of,
   .measuring_ns = 3e3,
};
