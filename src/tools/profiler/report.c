/* SPDX-License-Identifier: MIT */

/* Implements `crocus-perf report` for a profile. It analyses a saved .json
 * file, or the temporary folder that a failed run left behind, and writes the
 * result in any output format.
 */

#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/options.h"
#include "deliver.h"
#include "write/output.h"
#include "read/saved.h"
#include "read/spool.h"
#include "read/spool_folder.h"

const struct option_spec report_profile_options[] = {
   OPTION_FRAMES,
   OPTION_PROFILE_OUTPUT,
   OPTION_NO_SOURCES,
   {0},
};

/* Guesses whether the path is a profile, rather than a file that `crocus-perf
 * record` wrote. A pipe is judged by its name only, because reading from it
 * would consume its data.
 */
bool
report_is_profile(const char *path)
{
   /* A .json.gz file counts as a profile so that it reaches saved_open(), which
    * cannot unpack it, but tells the user how to do so.
    */
   if (g_str_has_suffix(path, ".json.gz"))
      return true;

   if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_str_has_suffix(path, ".json") || spool_folder_exists(path);

   char start[64] = "";
   FILE *file = fopen(path, "re");
   size_t size_B = 0;
   if (file) {
      size_B = fread(start, 1, sizeof(start) - 1, file);
      fclose(file);
   }

   /* Trust the extension .json unless there is a zero byte among the bytes that
    * were read. A file from `crocus-perf record` is binary, and always has zero
    * bytes near its start.
    */
   if (g_str_has_suffix(path, ".json") && strlen(start) == size_B)
      return true;
   const char *byte_order_mark_and_spaces = "\xef\xbb\xbf \t\r\n";
   return start[strspn(start, byte_order_mark_and_spaces)] == '{';
}

static int
report(struct profile *profile, const char *path, struct frame_range range,
       const GPtrArray *outputs, bool hides_sources)
{
   const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
   if (is_folder ? !spool_folder_open(profile, path)
                 : !saved_open(profile, path))
      return EXIT_FAILURE;
   profile->hides_sources |= hides_sources;
   if (is_folder)
      deliver_open_spools(profile);

   struct analysis analysis;
   analysis_init(&analysis, profile, range);
   if (is_folder)
      spool_note_problems(profile);

   const bool is_empty =
      !analysis.frames.count && !analysis_all_rows(&analysis);
   bool is_done = false;
   if (profile->reader->is_damaged)
      cli_note("nothing was written");
   else if (is_empty)
      cli_error("%s holds no frames%s", path,
                range_is_all(range) ? "" : " within --frames");
   else
      is_done = deliver_analysis(&analysis, outputs);
   analysis_clear(&analysis);

   if (is_done && is_folder)
      cli_note("the rows stay in %s until you remove it", path);
   return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
command_report_profile(int argc, char **argv)
{
   g_autoptr(GPtrArray) outputs = g_ptr_array_new();
   struct frame_range range = ALL_FRAMES;
   bool hides_sources = false;

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (key == 'o')
         g_ptr_array_add(outputs, optarg);
      else if (key == 'O')
         hides_sources = true;
      else if (!parse_frames(optarg, &range.first, &range.last))
         return cli_try_help();
   }
   if (optind == argc)
      return cli_usage_error("no profile given");

   int status = refuse_extra_arguments(argc, argv, 1);
   for (unsigned i = 0; status == EXIT_SUCCESS && i < outputs->len; i++)
      status = output_check(outputs->pdata[i]);
   if (status != EXIT_SUCCESS)
      return status;

   struct profile profile;
   profile_init(&profile);
   status = report(&profile, argv[optind], range, outputs, hides_sources);
   profile_clear(&profile);
   return status;
}
