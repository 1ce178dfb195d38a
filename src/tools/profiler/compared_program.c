/* SPDX-License-Identifier: MIT */

#include "compared_program.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "common/cli.h"
#include "common/format.h"
#include "deliver.h"
#include "launch/launch.h"

#define SHOWN_ERRORS_B 2000

bool
operand_is_trace(const char *operand)
{
   const bool has_extension = g_str_has_suffix(operand, ".trace");
   if (g_file_test(operand, G_FILE_TEST_IS_REGULAR))
      return has_extension || !g_file_test(operand, G_FILE_TEST_IS_EXECUTABLE);
   return has_extension && !strchr(operand, ' ');
}

static bool
wants_stacks(const struct execution *execution)
{
   return !execution->request->leaves_out_stacks &&
          (execution->purpose == FOR_PARTS ||
           (execution->purpose == FOR_BOTH &&
            execution->side->runs->len < SAMPLED_PAIRS));
}

/* Runs the shell command or replays the trace, measuring into `profile`.
 * Returns true if the shell could not find or execute the command. */
static bool
execute(const struct compared_program *program,
        const struct execution *execution, struct profile *profile,
        gint64 deadline_us)
{
   const struct steering_options *steering = &execution->request->steering;
   if (program->trace.path) {
      replay_play(profile, &program->trace,
                  &(struct playing){steering, true, deadline_us});
      return false;
   }
   const struct launch launch = {
      .command = (char *[]){"/bin/sh", "-c", program->operand, NULL},
      .profile = profile,
      .sampled = wants_stacks(execution) ? profile : NULL,
      .hides_output = true,
      .keeps_errors = true,
      .steering = steering,
      .deadline_us = deadline_us,
   };
   const int status =
      launch_round(&launch, profile->rounds->pdata[0], &profile->options);
   return WIFEXITED(status) &&
          (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127);
}

/* Shows a failed program's last messages, which usually name the cause. */
static void
show_errors(const struct compared_program *program, const struct round *round)
{
   g_autofree char *path =
      g_build_filename(round->folder, LAUNCH_ERRORS_FILE, NULL);
   g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
   const size_t size_B = file ? g_mapped_file_get_length(file) : 0;
   const size_t shown_B = MIN(size_B, SHOWN_ERRORS_B);
   if (!shown_B)
      return;

   g_autofree char *text =
      g_strndup(g_mapped_file_get_contents(file) + size_B - shown_B, shown_B);
   cli_note("%s wrote to its standard error:", program->role);
   for (char *rest = g_strchomp(text), *line; (line = strsep(&rest, "\n"));)
      fprintf(stderr, "  %s\n", text_printable(line));
}

static enum execution_result
take_run(const struct compared_program *program,
         const struct execution *execution, struct profile *profile)
{
   /* The shader compiler gives the same code every time, so its statistics are
    * collected only for the first run that is judged. */
   if (execution->purpose >= FOR_FIGURES && !execution->side->runs->len)
      launch_shader_statistics(profile);

   struct analysis analysis;
   const bool has_measured = deliver_analyse_run(&analysis, profile);
   if (has_measured && execution->purpose == FOR_PARTS)
      side_add_parts(execution->side, &analysis);
   else if (has_measured)
      side_add(execution->side, &analysis, program->role);
   analysis_clear(&analysis);
   execution->request->profile.memory_limit = profile->memory_limit;

   FOR_EACH(const char, problem, profile->problems)
      sentence_add(execution->doubts, "%s is incomplete: %s", program->role,
                   problem);
   if (profile->problems->len)
      show_errors(program, profile_first_round(profile));
   return !has_measured            ? EXECUTION_USELESS
          : profile->problems->len ? EXECUTION_FAULTY
                                   : EXECUTION_WHOLE;
}

enum execution_result
compared_program_run(const struct compared_program *program,
                     const struct execution *execution)
{
   if (launch_poll_interruption())
      return EXECUTION_USELESS;

   struct profile profile;
   profile_init_from_plan(&profile, &execution->request->profile);
   if (execution->purpose == FOR_FIGURES)
      profile.options.level = SPOOL_FRAME;
   const gint64 deadline_us =
      execution->longest_ns
         ? g_get_monotonic_time() + (gint64)(execution->longest_ns / 1000)
         : 0;
   const bool is_unknown = execute(program, execution, &profile, deadline_us);

   enum execution_result result = EXECUTION_USELESS;
   if (launch_poll_interruption()) {
      /* The user cut the run short, so it says nothing about the program. */
   } else if (deadline_us && g_get_monotonic_time() > deadline_us) {
      sentence_add(
         execution->doubts,
         "%s was stopped, because one run took more than %s. Give a "
         "longer --max-time, or end each run with --frames A-B --stop",
         program->role, format_value((double)execution->longest_ns, "ns").text);
   } else if (!launch_has_started()) {
      sentence_add(execution->doubts, "%s could not be started", program->role);
   } else if (is_unknown) {
      show_errors(program, profile_first_round(&profile));
      sentence_add(
         execution->doubts,
         "the shell cannot find or execute the command of %s. Check its path",
         program->role);
   } else {
      result = take_run(program, execution, &profile);
   }
   profile_clear(&profile);
   return result;
}
