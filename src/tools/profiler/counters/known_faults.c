/* SPDX-License-Identifier: MIT */

#include "known_faults.h"

#include <string.h>

#include "common/permission.h"

/* These match the GPU's abbreviation in GL_RENDERER, as in "Mesa Intel(R) HD
 * Graphics 520 (SKL GT2)".
 */
#define GEN8_TO_11                                                             \
   "\\((BDW|CHV|BSW|SKL|BXT|APL|KBL|AML|GLK|CFL|WHL|CML|ICL|EHL|JSL)"
#define GEN12 "\\((TGL|RKL|ADL|RPL|DG1|SG1)"

/* A regular expression that matches the name of every counter of Mesa's Intel
 * drivers, except the pipeline statistics, whose names start with "N " or
 * "SO_".
 */
#define NOT_STATISTICS "^(?!N |SO_)"

static const struct fault {
   /* The fault applies if these regular expressions match GL_RENDERER and the
    * driver's name for a counter.
    */
   const char *renderer;
   const char *counter;
   unsigned first_major; /* the first major version of Mesa with the fault */
   const char *text;
} faults[] = {
   {GEN8_TO_11, NOT_STATISTICS, 23,
    "after 22.3, stock Mesa decodes the OA reports of Gen8 to Gen11 as if they "
    "were Haswell's, so every hardware counter is wrong. Use crocus-perf's own "
    "driver instead"},
   {GEN12, NOT_STATISTICS, 0,
    "on Gen12, stock Mesa's counters from outside the EUs include other "
    "contexts' work, and are wrong by nearly 2^64 when they wrap"},
   {"Intel", NOT_STATISTICS, 0,
    "stock Mesa's Intel drivers give wrong values for a row in which a counter "
    "wraps or reports are lost, may count no compute work, and delay each read "
    "until the GPU's next periodic OA report"},
   {"\\(HSW|" GEN8_TO_11, "^GPU Time Elapsed|GPU Core Frequency", 0,
    "before Gen12, stock Mesa's GPU time starts again at each periodic report, "
    "so it and the frequency are wrong for a long row. gpu_time is right"},
   {"\\(HSW", "^LLC GPU", 0,
    "on Haswell, the kernel refuses stock Mesa's reads of the LLC counters, so "
    "they are wrong"},
   {"\\((HSW|BDW|CHV|BSW)", "^N .*(invocations|z-pass)", 0,
    "on Haswell and Gen8, stock Mesa reports four times the fragment shader "
    "invocations, and divides another statistic by 4 instead"},
   {"radeonsi|AMD|Radeon", "^(?!GPIN)", 0,
    "radeonsi idles the GPU at the start of each row and does not hold its "
    "clock frequency constant. Its counters wrap at 32 bits, and are reset if "
    "the program uses a performance monitor itself"},
   {"zink", "", 0,
    "zink clears its count each time that it is read, so the value is wrong"},
   {"^NV[0-9A-F]{2,3}$", "^metric-", 0,
    "nouveau writes an integer where it declares a percentage, so those "
    "metrics are wrong"},
   {"V3D|VC4", "", 0,
    "v3d and vc4 flush at both ends of a row, so measuring each draw makes it "
    "cost as much as a whole render pass. Prefer --per frame"},
};

static bool
concerns_any(const struct fault *fault, const GPtrArray *counters)
{
   g_autoptr(GRegex) pattern = g_regex_new(fault->counter, 0, 0, NULL);
   FOR_EACH(const struct listed_counter, counter, counters) {
      if (g_regex_match(pattern, counter->about.name, 0, NULL))
         return true;
   }
   return false;
}

GPtrArray *
known_faults_of(const struct listing *listing, const GPtrArray *counters)
{
   GPtrArray *texts = g_ptr_array_new();
   const char *mesa = strstr(listing->version, "Mesa ");
   const unsigned major =
      mesa ? g_ascii_strtoull(mesa + strlen("Mesa "), NULL, 10) : 0;

   for (unsigned i = 0;
        mesa && !listing->has_module && i < G_N_ELEMENTS(faults); i++) {
      const struct fault *fault = &faults[i];
      if (major >= fault->first_major &&
          g_regex_match_simple(fault->renderer, listing->renderer, 0, 0) &&
          concerns_any(fault, counters))
         g_ptr_array_add(texts, (char *)fault->text);
   }
   return texts;
}

const char *
known_obstacle_of(const struct listing *listing)
{
   if (listing->has_module)
      return listing_find(listing, "B0") ? NULL
                                         : permission_obstacle_of_any_gpu();

   const bool has_statistics_alone =
      listing->provider == SPOOL_PROVIDER_INTEL_QUERY &&
      listing->groups->len == 1;
   return has_statistics_alone
             ? "where a GPU has hardware counters, stock Mesa offers them only "
               "with permission: run as root, or after 'sudo sysctl "
               "dev.i915.perf_stream_paranoid=0'"
             : NULL;
}
