/* SPDX-License-Identifier: MIT */

#include "checks.h"

#include "common/cli.h"
#include "profiler/json_values.h"

void
note_troubles_of_profile(GPtrArray *troubles, const struct profile *profile,
                         const char *path, const char *untimed_status,
                         bool has_empty_run)
{
   const json_t *facts = profile->facts;
   const unsigned known_count = troubles->len;
   size_t i;
   const json_t *problem;
   json_array_foreach(json_object_get(facts, "problems"), i, problem)
   {
      if (json_is_string(problem))
         ADD_TROUBLE(troubles, "%s is incomplete: %s", path,
                     json_string_value(problem));
   }
   if (troubles->len > known_count)
      return;

   if (member_number(facts, "exit_status") > 0 ||
       member_number(facts, "signal") > 0)
      ADD_TROUBLE(troubles, "%s is incomplete: the program failed", path);
   else if (member_number(facts, "lost_rows") > 0 || profile->unread_rows)
      ADD_TROUBLE(troubles, "%s is incomplete: rows were lost", path);
   else if (untimed_status)
      ADD_TROUBLE(
         troubles,
         "%s is incomplete: it has OpenCL commands with the status '%s'", path,
         untimed_status);
   else if (has_empty_run)
      ADD_TROUBLE(troubles, "%s has a run without frames", path);
}

bool
have_same_columns(const struct profile *a, const struct profile *b)
{
   if (a->metrics->len != b->metrics->len || !a->opencl != !b->opencl)
      return false;
   for (unsigned i = 0; i < a->metrics->len; i++) {
      if (!g_str_equal(metric_at(a->metrics, i)->symbol,
                       metric_at(b->metrics, i)->symbol) ||
          !metrics_agree(metric_at(a->metrics, i), metric_at(b->metrics, i)))
         return false;
   }
   return true;
}

void
warn_of_unlike_profiles(const struct profile *a, const struct profile *b,
                        const char *subject)
{
   static const char *const members[] = {"command", "device", "simulated",
                                         "per"};
   for (unsigned i = 0; i < G_N_ELEMENTS(members); i++) {
      if (!json_equal(json_object_get(a->facts, members[i]),
                      json_object_get(b->facts, members[i])))
         cli_warning("%s differ in '%s'", subject, members[i]);
   }
}
