/* SPDX-License-Identifier: MIT */

/* Describes Vulkan to the rest of the profiler, as a struct api. */

#include <stdlib.h>
#include <string.h>

#include "driver_code.h"
#include "frames.h"
#include "queues.h"
#include "spirv.h"

static const struct status statuses[] = {
   {SPOOL_ENCLOSED, STATUS_ENCLOSED,
    "Vulkan allows no timestamp around this command, so it has no gpu_time. "
    "The next row with the status 'enclosing' includes its time."},
   {SPOOL_ENCLOSING, "enclosing",
    "The row has the GPU time of a whole render pass or command buffer, whose "
    "commands could not be timed one by one."},
   {SPOOL_PROGRAM_QUERY, "program query",
    "The program's own statistics query was active, so the profiler could not "
    "use one. The other metrics have their values."},
   {SPOOL_UNCOUNTABLE, "uncountable",
    "No statistics query could count this draw, and its arguments do not give "
    "every count. The other metrics have their values."},
   {SPOOL_DISJOINT, "disjoint",
    "The GPU's timestamps ran backwards or jumped, so there is no gpu_time."},
   {SPOOL_INCOMPLETE, STATUS_INCOMPLETE,
    "Some of the frame's rows were lost, so it has no sums."},
   {SPOOL_NO_RESULT, "no result",
    "The queue has no timestamps that the profiler can use, or the driver gave "
    "no result for a query."},
   {SPOOL_UNFINISHED, "unfinished",
    "The program ended before the GPU had finished this work. A wait before "
    "the end would give its values."},
   {SPOOL_COMPILED, STATUS_COMPILED,
    "A software renderer compiles a new pipeline when it first runs. So "
    "gpu_time includes that compile, and is off by at most compile_ns."},
   {0},
};

static const char *const bottleneck_advice[BOTTLENECK_COUNT] = {
   ADVICE_ON_STAGES,
   [BOTTLENECK_PIXEL] =
      "The GPU's time goes to pixels, in draws that may wait for textures. "
      "Less overdraw or a lower resolution helps in either case.",
   [BOTTLENECK_UNKNOWN] =
      "The measurements do not show that one stage takes most of the GPU's "
      "time. The "
      "totals, with --per draw, show which pipelines and commands take it.",
};

/* The values that are measured for each command of a program that presents no
 * frames. The profile shows such a program's work as commands in queues,
 * instead of as draws in frames.
 */
static const struct metric metrics[] = {
   QUEUE_METRIC("gpu_time", "ns",
                "The device's time from the command's start to its end."),
   QUEUE_METRIC("cpu_time", "ns",
                "The host's time in the submit call, given only for the first "
                "command of each submit."),
   QUEUE_METRIC(
      "queue_time", "ns",
      "The wait in the queue, from the submit to the command's start."),
   QUEUE_METRIC("wait_time", "ns",
                "The host's wait for a fence, a semaphore or an idle queue, in "
                "the last row that it waited for."),
   QUEUE_METRIC("bytes", "bytes", "What was copied or filled."),
   QUEUE_METRIC("bytes_per_second", "bytes/s", "bytes over gpu_time."),
   QUEUE_METRIC("work_items", "items", "The invocations of a compute shader."),
   QUEUE_METRIC("vertices", "vertices", "The vertices of a draw."),
   QUEUE_METRIC("primitives", "primitives", "The primitives of a draw."),
   QUEUE_METRIC("fragments", "fragments",
                "The invocations of a draw's fragment shader."),
   {0},
};

static bool
key_of(const struct profile *profile, const struct row *row,
       enum total_kind kind, struct total_key *key)
{
   return (row_is_queued(row) ? queues_key_of : frames_key_of)(profile, row,
                                                               kind, key);
}

static enum work_kind
kind_of(const char *call)
{
   static const struct {
      const char *start;
      enum work_kind kind;
   } kinds[] = {
      {"vkCmdDispatch", WORK_DISPATCH}, {"vkCmdTraceRays", WORK_DISPATCH},
      {"vkCmdBuild", WORK_DISPATCH},    {"vkCmdClear", WORK_PIXELS},
      {"vkCmdBlit", WORK_PIXELS},       {"vkCmdResolve", WORK_PIXELS},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
      if (g_str_has_prefix(call, kinds[i].start))
         return kinds[i].kind;
   }
   return WORK_DRAW;
}

static const char *
context_name(uint32_t api)
{
   return "Vulkan";
}

static int64_t
statistic(const char *message, const char *name)
{
   const char *start = text_printf("; %s: ", name);
   const char *found = strstr(message, start);
   return found ? MAX(strtoll(found + strlen(start), NULL, 10), NONE) : NONE;
}

/* Fills in the shader's stage and compiler statistics from shader->message,
 * which our Vulkan layer writes as "STAGE; NAME: VALUE; ...". Each driver
 * chooses its own names for the statistics, and this function knows only those
 * of Mesa's Intel drivers.
 */
static void
read_statistics(struct shader *shader)
{
   const char *message = shader->message;
   shader->instructions = statistic(message, "Instruction Count");
   if (shader->instructions == NONE)
      return;
   shader->stage = text_printf("%.*s", (int)strcspn(message, ";"), message);
   shader->simd_width = statistic(message, "Subgroup Size");
   shader->spills = statistic(message, "Spill Count");
   shader->fills = statistic(message, "Fill Count");
}

const struct api vk_api = {
   .name = "Vulkan",
   .driver_code = &driver_code,
   .statuses = statuses,
   .key_of = key_of,
   .add_findings = frames_add_findings,
   .code_noun = "pipeline",
   .lacks = "Vulkan has no hardware counters and no --explain in the profiler. "
            "Its rows have gpu_time, cpu_time, vertices, primitives and "
            "fragments",
   .context_name = context_name,
   .cause_advice = frames_cause_advice,
   .bottleneck_advice = bottleneck_advice,
   .kind_of = kind_of,
   .traits_of = spirv_traits_of,
   /* Timing a draw by itself adds about this much GPU time to it. It is the
    * time between two consecutive timestamps on an NVIDIA H200.
    */
   .measuring_ns = 700,
   .submits_whole_work = true,
   .read_binary = spirv_read,
   .read_statistics = read_statistics,
   .add_queue_findings = queues_add_findings,
   .member = "vulkan",
   .metrics = metrics,
};
