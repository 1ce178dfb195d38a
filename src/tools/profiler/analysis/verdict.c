/* SPDX-License-Identifier: MIT */

#include "verdict.h"

#include "bottleneck.h"
#include "cause.h"
#include "profiler/json_values.h"

/* Of the GPU's time. The page's verdict has the same limit. */
#define NOTABLE_MEASURING_SHARE 0.25

#define ADD_FIGURE(verdict, ...)                                               \
   g_ptr_array_add((verdict)->figures, g_strdup_printf(__VA_ARGS__))

const char *const cause_advice[] = {
   [CAUSE_GPU] = "The program waits for the GPU.",
   [CAUSE_COMPILE] = "The program waits for shaders to compile. Compile them, "
                     "and draw with each once, while it loads.",
   [CAUSE_UPLOAD] =
      "The program waits for uploads. Send less, spread them over "
      "frames, or use buffers that the GPU is done with.",
   [CAUSE_READBACK] = "The program waits for results from the GPU. Read less, "
                      "or into a buffer that is mapped frames later.",
   [CAUSE_DRAW_CALLS] = "The driver's work for each call takes the time. Try "
                        "fewer and larger draws, or instancing.",
   [CAUSE_PROGRAM] =
      "The program's own work, outside GL, takes the time. A CPU "
      "profiler such as perf shows where.",
   [CAUSE_IDLE] = "The thread sleeps, waits for a file or another thread, or "
                  "is held by vsync. Faster drawing would not shorten that.",
   [CAUSE_UNKNOWN] = "The profile lacks the thread's times, or gpu_time to "
                     "explain its waits.",
};

const char *const bottleneck_advice[] = {
   [BOTTLENECK_VERTEX] = "The GPU's time goes to geometry. Try fewer vertices "
                         "or a shorter vertex shader.",
   [BOTTLENECK_FRAGMENT] =
      "The GPU's time goes to pixels. Try less overdraw, a "
      "lower resolution or a shorter fragment shader.",
   [BOTTLENECK_SAMPLER] = "Shaders wait for texture look-ups. Try fewer of "
                          "them, mipmaps and cheaper filtering.",
   [BOTTLENECK_MEMORY] = "The GPU moves nearly as many bytes as the memory can "
                         "carry. Try smaller formats, compressed textures and "
                         "less overdraw.",
   [BOTTLENECK_COMPUTE] = "The GPU's time goes to compute shaders.",
   [BOTTLENECK_PIXEL] =
      "The GPU's time goes to pixels, in draws that may wait for "
      "textures. --explain tells the shader from the sampler.",
   [BOTTLENECK_UNKNOWN] = "What was measured puts no stage behind most of the "
                          "GPU's time. --explain, with --per draw, measures it "
                          "by experiment.",
};

/* "gpu 71%, program 20%": largest first, down to 1%. NULL if all are 0. */
static char *
list_shares(const char *const *names, const double *times_ns, unsigned count)
{
   g_autofree double *left_ns = g_memdup2(times_ns, count * sizeof(double));
   double sum_ns = 0;
   for (unsigned i = 0; i < count; i++)
      sum_ns += times_ns[i];

   GString *list = g_string_new(NULL);
   for (unsigned i; (i = index_of_largest(left_ns, count, count)) < count &&
                    left_ns[i] >= 0.01 * sum_ns;
        left_ns[i] = 0)
      g_string_append_printf(list, "%s%s %.0f%%", list->len ? ", " : "",
                             names[i], round(100 * left_ns[i] / sum_ns));
   return g_string_free(list, !list->len);
}

/* Returns whose advice to give. */
static enum bottleneck
judge_gpu(struct verdict *verdict, const double *times_ns)
{
   double half_ns = 0;
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      half_ns += times_ns[i] / 2;

   const enum bottleneck largest =
      index_of_largest(times_ns, BOTTLENECK_PIXEL, BOTTLENECK_UNKNOWN);
   verdict->gpu_bottleneck =
      times_ns[largest] > half_ns ? largest : BOTTLENECK_UNKNOWN;

   const double pixels_ns = times_ns[BOTTLENECK_PIXEL] +
                            times_ns[BOTTLENECK_FRAGMENT] +
                            times_ns[BOTTLENECK_SAMPLER];
   return verdict->gpu_bottleneck == BOTTLENECK_UNKNOWN && pixels_ns > half_ns
             ? BOTTLENECK_PIXEL
             : verdict->gpu_bottleneck;
}

static void
add_memory_figure(struct verdict *verdict, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const struct columns *columns = &analysis->columns;
   const double rate_gb_s =
      (analysis_per_frame(analysis, columns->memory_read_bytes) +
       analysis_per_frame(analysis, columns->memory_write_bytes)) /
      analysis_per_frame(analysis, columns->gpu_time);
   if (!isfinite(rate_gb_s))
      return;

   if (profile->memory_limit_gb_s > 0)
      ADD_FIGURE(verdict,
                 "Memory traffic is %.1f GB/s while the GPU works. A draw is "
                 "memory-bound from %.0f%% of the limit, %.1f GB/s (%s).",
                 rate_gb_s, 100 * MEMORY_BOUND_SHARE,
                 profile->memory_limit_gb_s,
                 member_text(json_object_get(profile->facts, "memory_limit"),
                             "source"));
   else
      ADD_FIGURE(verdict,
                 "Memory traffic is %.1f GB/s while the GPU works. It is not "
                 "judged without a limit from --memory-bandwidth.",
                 rate_gb_s);
}

static void
add_measuring_figure(struct verdict *verdict, const struct tally *tally)
{
   double whole_ns = tally->measuring_ns;
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      whole_ns += tally->bottleneck_ns[i];

   const double share = tally->measuring_ns / whole_ns;
   if (share >= NOTABLE_MEASURING_SHARE)
      ADD_FIGURE(
         verdict,
         "About %.0f%% of the draws' GPU time comes from measuring each alone. "
         "The verdict leaves it out, but the totals overrate small draws.",
         round(100 * share));
}

static void
add_figures(struct verdict *verdict, const struct analysis *analysis)
{
   const struct tally *tally = analysis_judged(analysis);
   g_autofree char *causes =
      list_shares(cause_names, tally->cause_ns, CAUSE_COUNT);
   g_autofree char *stages =
      list_shares(bottleneck_names, tally->bottleneck_ns, BOTTLENECK_COUNT);

   if (causes)
      ADD_FIGURE(verdict, "Frame time, without the profiler's own: %s.",
                 causes);
   if (stages)
      ADD_FIGURE(verdict, "GPU time, by what held each draw back: %s.", stages);
   add_measuring_figure(verdict, tally);
   add_memory_figure(verdict, analysis);
   if (analysis->profile->options.is_replay)
      ADD_FIGURE(verdict, "The program's own time is not judged: in a replay "
                          "it is apitrace's.");
   if (analysis->profile->is_simulated)
      ADD_FIGURE(verdict,
                 "This advice rests on modelled figures: the simulated "
                 "device makes up times, cycles and fragments.");
}

void
verdict_init(struct verdict *verdict, const struct analysis *analysis)
{
   const struct tally *tally = analysis_judged(analysis);
   *verdict = (struct verdict){
      .cause = index_of_largest(tally->frames_ns, CAUSE_COUNT, CAUSE_UNKNOWN),
      .hitch_count = tally->hitch_count,
      .hitch_cause =
         index_of_largest(tally->hitches_ns, CAUSE_COUNT, CAUSE_UNKNOWN),
      .figures = g_ptr_array_new_with_free_func(g_free),
   };
   verdict->reason =
      bottleneck_advice[judge_gpu(verdict, tally->bottleneck_ns)];
   verdict->bottleneck = bottleneck_names[verdict->gpu_bottleneck];

   if (verdict->cause != CAUSE_GPU && verdict->cause != CAUSE_UNKNOWN &&
       !analysis->profile->options.is_replay) {
      verdict->bottleneck = verdict->cause == CAUSE_IDLE ? "none" : "CPU";
      verdict->reason = cause_advice[verdict->cause];
   }
   add_figures(verdict, analysis);
}

void
verdict_clear(struct verdict *verdict)
{
   g_ptr_array_unref(verdict->figures);
}
