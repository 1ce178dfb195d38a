/* SPDX-License-Identifier: MIT */

#include "frames.h"

const char *const frames_cause_advice[CAUSE_COUNT] = {
   [CAUSE_GPU] = "The program waits for the GPU.",
   [CAUSE_COMPILE] = "The program waits for shaders to compile. Compile them, "
                     "and draw with each once, while it loads.",
   [CAUSE_UPLOAD] = "The program waits for uploads. Send less, spread them "
                    "over frames, or use buffers that the GPU is done with.",
   [CAUSE_READBACK] = "The program waits for results from the GPU. Read less, "
                      "or into a buffer that is mapped frames later.",
   [CAUSE_DRAW_CALLS] = "The driver's work for each call takes the time. Try "
                        "fewer and larger draws, or instancing.",
   [CAUSE_DRIVER] = "API calls that draw nothing take the time. Change state "
                    "less often, and reuse objects instead of creating and "
                    "deleting them.",
   [CAUSE_PROGRAM] = "The program's own code takes the time, on the render "
                     "thread or on a thread that it waits for.",
   [CAUSE_IO] = "The program waits for files. Read them ahead of time, on a "
                "thread that the frame does not wait for.",
   [CAUSE_STARVED] = "The program was ready to run, but other processes had "
                     "the CPU's cores. Stop those processes and measure again.",
   [CAUSE_IDLE] = "The program sleeps, or is held by a frame limiter or by "
                  "vsync. Faster drawing would not shorten that.",
   [CAUSE_UNKNOWN] =
      "The evidence does not explain the time: stack samples or gpu_time are "
      "missing, the samples are too few, or no thread worked during a wait.",
};

/* The usual advice for BOTTLENECK_PIXEL and BOTTLENECK_UNKNOWN is to run with
 * --explain. If the user has already done so, explained_pixels_advice and
 * explained_unknown_advice are shown instead.
 */
static const char explained_pixels_advice[] =
   "The GPU's time goes to pixels, but the experiments show that neither the "
   "shader "
   "nor the sampler causes most of it. Less overdraw or a lower resolution "
   "helps with both.";
static const char explained_unknown_advice[] =
   "The experiments found no single stage that causes most of the GPU's time. "
   "It is spread "
   "over several, or lies in draws that were left out or that no experiment "
   "fits.";

/* Returns a test for use in the rules that decide what limits the program's
 * speed. The test holds if over half of the GPU's time goes to draws whose
 * bottleneck is in "stages", a mask with the bit 1 << b for each wanted enum
 * bottleneck b.
 */
static struct condition
over_half(unsigned stages)
{
   struct condition condition = {.least = 1};
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      condition.weights[SUM_STAGE + i] = stages & 1u << i ? 1 : -1;
   return condition;
}

void
frames_add_findings(const struct profile *profile, struct rules *rules)
{
   const struct api *api = profile->columns.api;
   for (int cause = CAUSE_GPU + 1;
        cause < CAUSE_UNKNOWN && !profile->options.is_replay; cause++)
      list_add(rules->findings,
               (struct finding){SUM_OF_FRAMES + cause,
                                cause == CAUSE_IDLE ? "none" : "CPU",
                                profile_advice(profile, cause)});
   for (int stage = 0; stage < BOTTLENECK_PIXEL; stage++)
      list_add(rules->findings,
               (struct finding){NONE,
                                bottleneck_names[stage],
                                profile_bottleneck_advice(profile, stage),
                                {over_half(1u << stage)}});

   const bool explains = profile->options.explains && !api->lacks;
   const unsigned pixels = 1u << BOTTLENECK_PIXEL | 1u << BOTTLENECK_FRAGMENT |
                           1u << BOTTLENECK_SAMPLER;
   list_add(rules->findings,
            (struct finding){
               NONE,
               "unknown",
               explains ? explained_pixels_advice
                        : profile_bottleneck_advice(profile, BOTTLENECK_PIXEL),
               {over_half(pixels)}});
   list_add(rules->findings,
            (struct finding){NONE, "unknown",
                             explains ? explained_unknown_advice
                                      : profile_bottleneck_advice(
                                           profile, BOTTLENECK_UNKNOWN)});
}

/* Returns a number that identifies the draw's render target across frames, so
 * that the same draw can be recognised in each frame. An off-screen framebuffer
 * without a debug label is identified by its size and format, if these are
 * known.
 */
static uint64_t
target_of(const struct profile *profile, const struct row *draw)
{
   const struct draw_state *state = list_at(profile->states, draw->state);
   if (!state || !draw->framebuffer || draw->framebuffer_label[0])
      return draw->ids[TOTAL_PASS];
   const struct target *target = &state->target;
   return (uint64_t)g_str_hash(target->format) << 32 ^
          (uint64_t)target->samples << 56 ^ (uint64_t)target->width << 16 ^
          target->height;
}

bool
frames_key_of(const struct profile *profile, const struct row *row,
              enum total_kind kind, struct total_key *key)
{
   const bool is_draw = row->level == SPOOL_DRAW;
   switch (kind) {
   case TOTAL_PASS:
      /* Identify a framebuffer by its debug label if it has one. A program that
       * recreates the framebuffer keeps the label, but may get another GL name.
       */
      *key = (struct total_key){
         0,
         {row->context, row->framebuffer_label[0] ? 0 : row->framebuffer},
         row->framebuffer_label};
      return row->level != SPOOL_FRAME;
   case TOTAL_PROGRAM:
      /* Identify a shader program by the hash of its content, and by its GL
       * name only if that hash is unknown.
       */
      *key = row->code_key
                ? (struct total_key){row->code_key, .text = ""}
                : (struct total_key){0, {row->context, row->program}, ""};
      return is_draw && row->program > 0;
   case TOTAL_GROUP:
      *key = (struct total_key){.text = row->group};
      return is_draw && row->group[0];
   case TOTAL_DRAW:
      /* The key decides which draws of different frames are added up as the
       * same draw. It has only the number of bits in the vertex count, and not
       * the exact count, because culling and particles change that count a
       * little from frame to frame.
       */
      *key =
         (struct total_key){target_of(profile, row),
                            {row->context, g_bit_storage(row->named_vertices)},
                            row->call,
                            row->ids[TOTAL_PROGRAM],
                            row->ids[TOTAL_GROUP]};
      return is_draw;
   default:
      return false;
   }
}
