/* SPDX-License-Identifier: MIT */

#include "verdict.h"

#include <string.h>

#include "common/format.h"
#include "source.h"

/* A host "waits after every command" with a wait for this many or fewer, as in
 * a write, a kernel and a blocking read, and with enough waits to be a habit.
 */
#define COMMANDS_PER_WAIT 3
#define MIN_WAITS         8

/* Below this share of the time, overlap with the host would gain too little. */
#define MIN_OVERLAP_SHARE 0.2

/* Advice on a kernel with less of the device's time would not pay. */
#define ADVISED_KERNELS   5
#define MIN_ADVISED_SHARE 0.01

struct finding {
   const char *activity; /* in "time_ns" */
   const char *bottleneck;
   const char *reason;
};

static const struct finding findings[] = {
   {"kernels", "kernels",
    "Kernels take the largest part of the time. Start with the costliest."},
   {"transfers", "transfers",
    "Transfers take the largest part of the time. Keep data on the device, "
    "move less of it, or overlap the transfers with kernels."},
   {"building", "building",
    "Building programs takes the largest part of the time. Build each once, "
    "and keep its binary for the next run."},
   {"overhead", "launch overhead",
    "Starting commands takes longer than running them. Give each launch more "
    "work, or merge kernels."},
   {"host", "host",
    "For the largest part of the time the program asks nothing of OpenCL: "
    "it works on the host, or sleeps."},
};

static const struct finding host_waits = {
   NULL, "host waits",
   "The host waits after nearly every command, so the device idles until the "
   "next one comes. Enqueue more before each wait."};

static const struct finding unknown = {NULL, "unknown",
                                       "No command has the device's times."};

/* left_out is a finding not to choose, or NULL. */
static const struct finding *
choose(const json_t *member, const struct finding *left_out)
{
   const json_t *times = json_object_get(member, "time_ns");
   if (member_number(member, "timed_commands") == 0)
      return &unknown;

   const struct finding *largest = findings;
   for (unsigned i = 1; i < G_N_ELEMENTS(findings); i++) {
      if (&findings[i] != left_out &&
          member_number(times, findings[i].activity) >
             member_number(times, largest->activity))
         largest = &findings[i];
   }

   const double waits = member_number(member, "waits");
   if (waits < MIN_WAITS ||
       waits * COMMANDS_PER_WAIT < member_number(member, "commands"))
      return largest;

   const double host_ns = member_number(times, "host");
   const double running_ns =
      member_number(member, "span_ns") - member_number(times, "building");
   const bool could_overlap =
      running_ns - host_ns >= MIN_OVERLAP_SHARE * running_ns;
   return strcmp(largest->activity, "overhead") == 0 ||
                (strcmp(largest->activity, "host") == 0 && could_overlap)
             ? &host_waits
             : largest;
}

static json_t *
describe_shares(const json_t *member)
{
   const json_t *times = json_object_get(member, "time_ns");
   const double span_ns = member_number(member, "span_ns");
   g_autoptr(GString) text = g_string_new(NULL);
   g_string_printf(text, "of %s", format_value(span_ns, "ns").text);
   for (unsigned i = 0; i < G_N_ELEMENTS(findings); i++)
      g_string_append_printf(
         text, "%s %s %.0f%%", i ? "," : ":", findings[i].bottleneck,
         100 * member_number(times, findings[i].activity) / span_ns);
   return json_string(text->str);
}

static json_t *
list_figures(const json_t *member, const struct finding *finding)
{
   json_t *figures = json_array();
   if (member_number(member, "span_ns") > 0)
      json_array_append_new(figures, describe_shares(member));
   json_array_append_new(
      figures,
      json_sprintf("commands: %.0f; waits: %.0f, which took %s",
                   member_number(member, "commands"),
                   member_number(member, "waits"),
                   format_value(member_number(member, "wait_ns"), "ns").text));

   /* A longer run would build no more, and be held back by this. */
   if (strcmp(finding->bottleneck, "building") == 0)
      json_array_append_new(figures,
                            json_sprintf("apart from building: %s",
                                         choose(member, finding)->bottleneck));

   for (unsigned i = 0; i < ADVISED_KERNELS; i++) {
      const json_t *kernel = inventory_item(member, "kernels", i);
      if (*member_text(kernel, "advice") &&
          member_number(kernel, "share") >= MIN_ADVISED_SHARE)
         json_array_append_new(
            figures, json_sprintf("%s: %s", member_text(kernel, "name"),
                                  member_text(kernel, "advice")));
   }
   return figures;
}

json_t *
opencl_judge(const json_t *member)
{
   const struct finding *finding = choose(member, NULL);
   return json_pack("{ss ss so}", "bottleneck", finding->bottleneck, "reason",
                    finding->reason, "figures", list_figures(member, finding));
}

json_t *
opencl_advice(void)
{
   json_t *advice =
      json_pack("{ss ss}", host_waits.bottleneck, host_waits.reason,
                unknown.bottleneck, unknown.reason);
   for (unsigned i = 0; i < G_N_ELEMENTS(findings); i++)
      json_object_set_new(advice, findings[i].bottleneck,
                          json_string(findings[i].reason));
   return advice;
}
