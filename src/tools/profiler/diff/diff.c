/* SPDX-License-Identifier: MIT */

/* crocus-perf diff: compares saved profiles. */

#include <sys/stat.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/options.h"
#include "present.h"

static const char usage[] =
   "Usage: crocus-perf diff [OPTION]... BEFORE.json AFTER.json\n"
   "  or:  crocus-perf diff [OPTION]... BEFORE.json... --after AFTER.json...\n"
   "Compare saved profiles from before and after a change.";

static const struct option_spec own_options[] = {
   {"after", 'a', .help = "the files that follow are runs after the change"},
   OPTION_FRAMES,
   {0},
};

static const char epilogue[] =
   "By default the gate judges the frame time, its tail, the hitches, the "
   "GPU's time\n"
   "and the counts. One run of each side settles counts and shaders. Times "
   "need\n"
   "several runs of each side, which 'crocus-perf compare' takes for you.\n"
   "Files of one command are runs of one scene, and each scene is judged by "
   "itself.";

static bool
is_same_file(const char *first, const char *second)
{
   struct stat a, b;
   return stat(first, &a) == 0 && stat(second, &b) == 0 &&
          a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Adds the path, unless the list already names the same file. If one profile
 * were counted as several runs, their identical values would make the
 * measurements look free of noise. */
static void
add_path(GPtrArray *paths, char *path)
{
   FOR_EACH(const char, earlier, paths) {
      if (is_same_file(earlier, path)) {
         cli_warning("%s is given more than once, and counts once", path);
         return;
      }
   }
   g_ptr_array_add(paths, path);
}

/* Returns true, after printing a usage error, if an output file given to -o is
 * the input file `profile`. That is an easy slip, because both can be .json
 * files. */
static bool
would_overwrite(const struct gate_options *options, const char *profile)
{
   FOR_EACH(const char, path, options->outputs) {
      if (is_same_file(profile, path)) {
         cli_usage_error("-o %s would overwrite a profile that is compared. "
                         "Choose another name",
                         path);
         return true;
      }
   }
   return false;
}

/* Returns false after a usage error. */
static bool
parse(int argc, char **argv, struct gate_options *options, GPtrArray *paths[2],
      struct frame_range *range)
{
   unsigned side = BEFORE;
   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (key == KEY_OPERAND) {
         g_ptr_array_add(paths[side], optarg);
      } else if (key == 'a') {
         side = AFTER;
      } else if (gate_options_include(key)) {
         if (!gate_options_take(options, key, optarg))
            return false;
      } else if (!parse_frames(optarg, &range->first, &range->last)) {
         cli_try_help();
         return false;
      }
   }
   while (optind < argc)
      g_ptr_array_add(paths[side], argv[optind++]);
   if (side == BEFORE && paths[BEFORE]->len == 2)
      g_ptr_array_add(paths[AFTER], g_ptr_array_steal_index(paths[BEFORE], 1));
   if (!paths[BEFORE]->len || !paths[AFTER]->len) {
      cli_usage_error(
         "diff takes two files, or files on both sides of --after");
      return false;
   }

   for (side = BEFORE; side <= AFTER; side++) {
      g_autoptr(GPtrArray) given = g_ptr_array_copy(paths[side], NULL, NULL);
      g_ptr_array_set_size(paths[side], 0);
      FOR_EACH(char, path, given) {
         if (would_overwrite(options, path))
            return false;
         add_path(paths[side], path);
      }
   }
   return present_check(options);
}

static int
command_diff(int argc, char **argv)
{
   g_autoptr(GPtrArray) before = g_ptr_array_new();
   g_autoptr(GPtrArray) after = g_ptr_array_new();
   GPtrArray *paths[] = {before, after};
   struct frame_range range = ALL_FRAMES;
   struct gate_options options;
   struct gate gate;
   gate_options_init(&options);
   gate_init(&gate, &options);

   int status = ANSWER_CANNOT_TELL;
   if (parse(argc, argv, &options, paths, &range)) {
      /* If a profile cannot be read, the reports are still written, and say
       * that nothing was compared. Otherwise report files left by an earlier CI
       * job would go on showing that job's result.
       */
      if (!scenes_read(gate.scenes, paths, range, options.hides_sources,
                       gate.standing_doubts)) {
         g_ptr_array_set_size(gate.scenes, 0);
         sentence_add(gate.standing_doubts,
                      "nothing was compared, because a profile cannot be read "
                      "or is empty");
      }
      gate_judge(&gate, true);
      status = present(&gate);
   }
   gate_clear(&gate);
   gate_options_clear(&options);
   return status;
}

const struct subcommand diff_command = {
   .name = "diff",
   .summary = "compare saved profiles",
   .usage = usage,
   .epilogue = epilogue,
   .options = {gate_option_table, own_options, json_option},
   .operands = VALUE_FILE,
   .keeps_order = true,
   .main = command_diff,
};
