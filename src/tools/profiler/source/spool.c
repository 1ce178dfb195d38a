/* SPDX-License-Identifier: MIT */

/* The facts about a run: what ran, how it ended, and what its figures are
 * worth.
 */

#include "spool.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#include "profiler/analysis/equation.h"
#include "profiler/analysis/totals.h"
#include "profiler/json_values.h"
#include "profiler/opencl/opencl.h"
#include "memory_limit.h"

G_GNUC_PRINTF(3, 4)
static void
add_problem(json_t *problems, const char *prefix, const char *format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   g_autofree char *text = g_strdup_vprintf(format, arguments);
   va_end(arguments);

   g_autofree char *sentence = g_strconcat(prefix, text, NULL);
   json_array_append_new(problems, json_from_text(sentence));
}

struct outcome {
   json_t *problems;
   uint64_t lost_rows;
   bool has_status;
   int wait_status; /* the first that is not 0 */
};

static void
add_outcome(struct outcome *outcome, const struct spool_session *session,
            const char *prefix)
{
   json_t *problems = outcome->problems;
   if (!session) {
      add_problem(problems, prefix, "the program was not started");
      return;
   }

   const int status = session->wait_status;
   if (!session->has_ended)
      add_problem(problems, prefix, "crocus-perf was killed during the run");
   else if (WIFSIGNALED(status))
      add_problem(problems, prefix, "the program died of signal %d (%s)",
                  WTERMSIG(status), strsignal(WTERMSIG(status)));
   else if (status)
      add_problem(problems, prefix, "the program ended with status %d",
                  WEXITSTATUS(status));
   if (session->has_ended && !outcome->wait_status) {
      outcome->has_status = true;
      outcome->wait_status = status;
   }

   const uint64_t lost_rows = session->unread_rows + session->lost_rows;
   outcome->lost_rows += lost_rows;
   if (session->error)
      add_problem(problems, prefix, "rows were lost: %s",
                  strerror(session->error));
   else if (lost_rows)
      add_problem(problems, prefix, "%" PRIu64 " rows were lost", lost_rows);
}

void
spool_note_problems(struct profile *profile)
{
   struct outcome outcome = {.problems = json_array()};
   for (unsigned run = 0; run < profile->runs->len; run++) {
      const GPtrArray *rounds = profile->runs->pdata[run];
      for (unsigned i = 0; i < rounds->len; i++) {
         g_autoptr(GString) prefix = g_string_new(NULL);
         if (profile->runs->len > 1)
            g_string_append_printf(prefix, "in run %u, ", run + 1);
         if (rounds->len > 1)
            g_string_append_printf(prefix, "in replay pass %u, ", i + 1);
         const struct round *round = rounds->pdata[i];
         add_outcome(&outcome, round->session, prefix->str);
      }
   }
   if (profile->is_cut_short)
      add_problem(outcome.problems, "", "the trace is cut short");

   const int status = outcome.wait_status;
   json_object_update_new(
      profile->facts,
      json_pack(
         "{so so sI sb so}", "exit_status",
         json_from_index(outcome.has_status && WIFEXITED(status),
                         WEXITSTATUS(status)),
         "signal", json_from_index(WIFSIGNALED(status), WTERMSIG(status)),
         "lost_rows", (json_int_t)outcome.lost_rows, "complete",
         !json_array_size(outcome.problems), "problems", outcome.problems));
}

static json_t *
describe_command(char **words)
{
   json_t *command = json_array();
   for (; words && *words; words++)
      json_array_append_new(command, json_from_text(*words));
   return command;
}

/* The GPUs that count their memory traffic share the CPU's memory. */
static json_t *
settle_memory_limit(struct profile *profile)
{
   const char *source = "from --memory-bandwidth";
   if (!profile->memory_limit_gb_s && !profile->is_simulated &&
       metrics_find(profile->metrics, "memory_read_bytes") != NO_COLUMN) {
      profile->memory_limit_gb_s = measure_memory_gb_s();
      source = "measured by copying on the CPU";
   }
   return profile->memory_limit_gb_s
             ? json_pack("{sf ss}", "gb_s", profile->memory_limit_gb_s,
                         "source", source)
             : json_null();
}

static void
close_reader(struct row_source *source)
{
   struct spool_reader *reader = (struct spool_reader *)source;
   g_hash_table_unref(reader->states);
   g_free(reader);
}

static void
open_opencl(struct profile *profile)
{
   profile->opencl = opencl_from_spool(profile->rounds->pdata[0]);
   if (!profile->opencl)
      return;

   for (unsigned run = 1; run < profile->runs->len; run++) {
      const GPtrArray *rounds = profile->runs->pdata[run];
      opencl_add_repeat(profile->opencl, rounds->pdata[0]);
   }

   const json_t *device = opencl_device_of(profile->opencl, 0);
   if (!*profile_text(profile, "device"))
      json_object_update_new(profile->facts,
                             json_pack("{ss ss}", "device",
                                       member_text(device, "name"), "driver",
                                       member_text(device, "driver_version")));
}

/* A derived counter is worth no more than the least of what it reads. That one
 * of those is a time was known before the run.
 */
static void
inherit_origin(const struct profile *profile, struct metric *derived)
{
   for (unsigned i = 0; i < equation_read_count(derived->equation); i++) {
      const struct metric *input =
         metric_at(profile->inputs, equation_input(derived->equation, i));
      const struct round *round = profile->rounds->pdata[input->round];
      const struct metric *measured = metric_at(round->metrics, input->slot);
      const enum origin origin = metric_origin(measured, profile->is_simulated);

      derived->providers |= measured->providers;
      if (derived->origin != ORIGIN_MODELLED &&
          (origin == ORIGIN_MODELLED || origin == ORIGIN_UNVERIFIED))
         derived->origin = origin;
   }
}

void
spool_open(struct profile *profile)
{
   struct spool_reader *reader = g_new(struct spool_reader, 1);
   *reader = (struct spool_reader){
      .base = {.read = spool_read_rows, .close = close_reader},
      .states =
         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
   };
   profile->source = &reader->base;
   profile->rounds = profile->runs->pdata[0];
   profile->run_count = profile->runs->len;

   const struct round *lead = profile->rounds->pdata[0];
   profile->unread_rows = lead->session->unread_rows;
   json_object_update_new(
      profile->facts,
      json_pack("{so ss ss sn sn sb ss si}", "command",
                describe_command(profile->command), "device", "", "driver", "",
                "driver_used", "counter_module", "simulated", false, "per",
                level_names[profile->options.level], "replay_passes",
                profile->options.is_replay ? profile->rounds->len : 0));
   spool_read_tables(profile, reader->states);
   json_object_set_new(profile->facts, "memory_limit",
                       settle_memory_limit(profile));
   open_opencl(profile);
   spool_note_problems(profile);
   totals_choose_weights(profile->metrics);
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      struct metric *metric = metric_at(profile->metrics, column);
      if (metric->expression)
         inherit_origin(profile, metric);
      else
         metric->origin = metric_origin(metric, profile->is_simulated);
   }
}
