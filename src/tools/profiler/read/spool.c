/* SPDX-License-Identifier: MIT */

#include "spool.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#include "common/format.h"
#include "context_queues.h"
#include "cursor.h"
#include "memory_limit.h"
#include "profiler/api/apis.h"
#include "spool_rows.h"

struct spool_reader {
   struct reader base;
   struct spool_tables tables;

   /* The execution of the program whose command queues are read. */
   const struct round *round;

   void *decoder;
   struct context_queues *context_queues;
   bool has_frames;
};

static void
add_outcome(struct profile *profile, const struct round *round,
            const char *prefix)
{
   const struct spool_session *session = round->session;
   GPtrArray *problems = profile->problems;
   if (!session) {
      list_add_text(problems, "%sthe program was not started", prefix);
      return;
   }

   const int status = session->wait_status;
   if (!session->has_ended)
      list_add_text(problems, "%scrocus-perf was killed during the run",
                    prefix);
   else if (WIFSIGNALED(status))
      list_add_text(problems, "%sthe program died of signal %d (%s)", prefix,
                    WTERMSIG(status), strsignal(WTERMSIG(status)));
   else if (status)
      list_add_text(problems, "%sthe program ended with status %d", prefix,
                    WEXITSTATUS(status));

   /* If several executions failed, report the status of the first. */
   if (session->has_ended && profile->exit_status <= 0 &&
       profile->signal == NONE) {
      profile->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : NONE;
      profile->signal = WIFSIGNALED(status) ? WTERMSIG(status) : NONE;
   }

   if (session->why_process_missed[0])
      list_add_text(problems,
                    "%sa process ran without the profiler's layer: %.*s",
                    prefix, SPOOL_MAX_TEXT_B, session->why_process_missed);

   const uint64_t lost_rows = session->unread_rows + session->lost_rows;
   profile->lost_rows += (int64_t)lost_rows;
   if (session->error)
      list_add_text(problems, "%srows were lost: %s", prefix,
                    round_error_text(round));
   else if (lost_rows)
      list_add_text(problems, "%s%s lost", prefix,
                    format_plural(lost_rows, "row was", "rows were").text);
}

void
spool_note_problems(struct profile *profile)
{
   g_ptr_array_set_size(profile->problems, 0);
   profile->exit_status = profile->signal = NONE;
   profile->lost_rows = 0;

   for (unsigned run = 0; run < profile->runs->len; run++) {
      const GPtrArray *rounds = profile->runs->pdata[run];
      for (unsigned i = 0; i < rounds->len; i++) {
         g_autoptr(GString) prefix = g_string_new(NULL);
         if (profile->runs->len > 1)
            g_string_append_printf(prefix, "in run %u, ", run + 1);
         if (rounds->len > 1)
            g_string_append_printf(prefix, "in replay pass %u, ", i + 1);
         const struct round *round = rounds->pdata[i];
         add_outcome(profile, round, prefix->str);
      }
   }
   if (profile->is_cut_short)
      list_add_text(profile->problems, "the trace is cut short");
   profile->is_complete = !profile->problems->len;
}

/* Each profiled process that used the compute API has written a temporary file
 * of records. This passes all those records to the API's decoder. If "visitor"
 * is NULL, the decoder only collects the devices, queues and program builds.
 * Otherwise it passes each command to the visitor.
 */
static void
read_streams(const struct spool_reader *reader, const struct visitor *visitor)
{
   const struct decoder *decoder = queue_api->decoder;
   for (unsigned i = 0; i < reader->round->session->stream_count; i++) {
      decoder->begin_stream(reader->decoder, i);
      struct cursor *cursor =
         cursor_open_file(reader->round, decoder->prefix, i);
      for (const struct record *record; (record = cursor_next(cursor));) {
         if (visitor ? !decoder->decode(reader->decoder, record, visitor)
                     : !decoder->survey(reader->decoder, record))
            cursor_note_damage(cursor);
      }
      cursor_close(cursor);
   }
}

static void
visit_without_frame(struct row *row, void *data)
{
   const struct visitor *visitor = data;
   row->frame = NONE;
   visitor->row(row, visitor->data);
}

static void
read_spools(const struct profile *profile, bool later,
            const struct visitor *visitor)
{
   const struct spool_reader *reader = (void *)profile->reader;
   for (unsigned run = later;
        run < (later ? profile->run_count : MIN(profile->run_count, 1)); run++)
      spool_read_rows(profile, &reader->tables, run, visitor);

   const struct visitor frameless = {visit_without_frame, NULL,
                                     (void *)visitor};
   if (later || !visitor->row || !profile->queues->len)
      return;
   visitor = reader->has_frames ? visitor : &frameless;
   read_streams(reader, visitor);
   context_queues_read(reader->context_queues, profile, visitor);
}

static void
close_reader(struct reader *base)
{
   struct spool_reader *reader = (struct spool_reader *)base;
   if (reader->decoder)
      queue_api->decoder->destroy(reader->decoder);
   context_queues_close(reader->context_queues);
   g_hash_table_unref(reader->tables.states);
   g_free(reader);
}

static struct spool_reader *
begin_reader(struct profile *profile, const struct round *round)
{
   struct spool_reader *reader = g_new(struct spool_reader, 1);
   *reader = (struct spool_reader){
      .base.close = close_reader,
      .tables = {UINT64_MAX, g_hash_table_new_full(g_int64_hash, g_int64_equal,
                                                   g_free, NULL)},
      .round = round,
   };
   profile->reader = &reader->base;
   profile->read = read_spools;
   return reader;
}

static void
survey_queues(struct profile *profile, struct spool_reader *reader)
{
   reader->has_frames = reader->tables.origin_ns != UINT64_MAX;
   if (!reader->round->session)
      return;
   reader->context_queues =
      context_queues_open(reader->round, &reader->tables.origin_ns);
   reader->decoder =
      queue_api->decoder->create(profile, &reader->tables.origin_ns);
   read_streams(reader, NULL);
   queue_api->decoder->end_survey(reader->decoder);
   if (profile->queues->len)
      profile_use_queues(profile, queue_api);
   context_queues_add(reader->context_queues, profile,
                      reader->tables.origin_ns);
   if (!profile->queues->len)
      return;

   profile_share_sources(profile);
   if (!profile->first.device[0]) {
      profile->first.device = profile_device_of(profile, 0)->name;
      profile->first.driver = profile_device_of(profile, 0)->driver_version;
   }
}

void
spool_open_queues(struct profile *profile, const struct round *round)
{
   columns_settle(&profile->columns, context_api);
   survey_queues(profile, begin_reader(profile, round));
}

/* Measures the memory's bandwidth, with which the analysis compares the GPU's
 * memory traffic. It does so only if that traffic was counted on real hardware
 * and the user did not give --memory-bandwidth. The bandwidth is measured by
 * copying on the CPU. That is valid for the GPU too, because the GPUs that can
 * count their memory traffic share the CPU's memory.
 */
static void
settle_memory_limit(struct profile *profile)
{
   struct memory_limit *limit = &profile->memory_limit;
   limit->source = "from --memory-bandwidth";
   if (isnan(limit->gb_s) && !profile->is_simulated &&
       profile->columns.known[KNOWN_READ_BYTES] != NONE)
      *limit = (struct memory_limit){measure_memory_gb_s(),
                                     "measured by copying on the CPU"};
}

/* A user-defined counter, "derived", is only as trustworthy as the counters
 * that it reads. If any of those was made up by the GPU simulator
 * (ORIGIN_MODELLED), or comes from a driver that we have not checked
 * (ORIGIN_UNVERIFIED), this marks "derived" in the same way. ORIGIN_MODELLED
 * wins if both apply.
 */
static void
inherit_origin(const struct profile *profile, struct metric *derived)
{
   for (unsigned i = 0; i < derived->equation->inputs->len; i++) {
      const struct metric *input =
         metric_at(profile->columns.inputs,
                   g_array_index(derived->equation->inputs, unsigned, i));
      const struct round *round = profile->rounds->pdata[input->round];
      const struct metric *measured = metric_at(round->metrics, input->slot);
      const enum origin origin = metric_origin(measured, profile->is_simulated);

      derived->providers |= measured->providers;
      if (derived->origin != ORIGIN_MODELLED &&
          (origin == ORIGIN_MODELLED || origin == ORIGIN_UNVERIFIED))
         derived->origin = origin;
   }
}

static uint64_t
count_records(const struct round *round, const char *prefix,
              uint32_t file_count)
{
   uint64_t count = 0;
   for (uint32_t i = 0; i < file_count; i++) {
      struct cursor *cursor = cursor_open_file(round, prefix, i);
      while (cursor_next(cursor))
         count++;
      cursor_close(cursor);
   }
   return count;
}

/* Marks one execution of the program (a struct round) as damaged if its files
 * hold fewer records than were counted while they were written. This check is
 * needed because normal reading detects a corrupt record, but not a missing
 * one. Finding more records is fine, because the program may have left a
 * process running that is still writing.
 */
static void
check_for_lost_records(void *data, void *unused)
{
   const struct round *round = data;
   struct spool_session *session = round->session;
   if (!session)
      return;

   const uint64_t written = session->record_count;
   if (count_records(round, "", session->context_count) +
          count_records(round, queue_api->decoder->prefix,
                        session->stream_count) <
       written)
      session->error = SPOOL_DAMAGED;
}

void
spool_open(struct profile *profile)
{
   FOR_EACH(const GPtrArray, rounds, profile->runs)
      g_ptr_array_foreach((GPtrArray *)rounds, check_for_lost_records, NULL);

   const struct round *lead = profile_first_round(profile);
   struct spool_reader *reader = begin_reader(profile, lead);
   profile->rounds = profile->runs->pdata[0];
   profile->run_count = profile->runs->len;
   profile->every = MAX(profile->options.every, 1);
   profile->every_from = (int64_t)MIN(profile->options.first_frame, INT64_MAX);
   profile->replay_passes =
      profile->options.is_replay ? profile->rounds->len : 0;
   profile->unread_rows = (int64_t)lead->session->unread_rows;

   columns_settle(&profile->columns, context_api);
   spool_read_tables(profile, &reader->tables);
   survey_queues(profile, reader);
   if (reader->tables.origin_ns != UINT64_MAX) {
      profile->start_ns = (double)reader->tables.origin_ns;
      stacks_set_origin(&profile->stacks, reader->tables.origin_ns);
   } else if (profile->stacks.zero_ns) {
      profile->start_ns = (double)profile->stacks.zero_ns;
   }
   settle_memory_limit(profile);
   spool_note_problems(profile);

   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      if (metric->expression)
         inherit_origin(profile, metric);
      else
         metric->origin = metric_origin(metric, profile->is_simulated);
   }
}
