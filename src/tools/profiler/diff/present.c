/* SPDX-License-Identifier: MIT */

#include "present.h"

#include <stdlib.h>

#include "common/cli.h"
#include "document.h"
#include "profiler/write/output.h"

static file_writer *
find_writer(const char *path)
{
   static const struct {
      const char *extension;
      file_writer *writer;
   } formats[] = {
      {".md", document_to_markdown},
      {".html", document_to_html},
      {".json", document_to_json},
      {".txt", document_to_text},
   };

   g_autofree char *lower = g_ascii_strdown(path, -1);
   for (unsigned i = 0; i < G_N_ELEMENTS(formats); i++) {
      if (g_str_has_suffix(lower, formats[i].extension))
         return formats[i].writer;
   }
   return NULL;
}

bool
present_check(const struct gate_options *options)
{
   FOR_EACH(const char, path, options->outputs) {
      if (!find_writer(path)) {
         cli_usage_error(
            "'%s' needs one of the extensions .md, .html, .json and .txt",
            path);
         return false;
      }
      if (output_check_place(path) != EXIT_SUCCESS)
         return false;
   }
   return true;
}

int
present(const struct gate *gate)
{
   const struct document document = document_of(gate);

   /* The files are written before anything is printed, because a closed pipe on
    * stdout ends the process. */
   bool is_saved = true;
   FOR_EACH(const char, path, gate->options->outputs)
      is_saved &= output_write_with(path, find_writer(path), &document);

   if (gate->options->as_json)
      document_to_json(stdout, &document);
   else
      document_print_tables(stdout, &document);

   FOR_EACH(const char, remark, gate->remarks)
      cli_warning("%s", remark);
   FOR_EACH(const char, reason, document.reasons) {
      if (gate->answer == ANSWER_PASS)
         cli_warning("%s", reason);
      else
         cli_error("%s", reason);
   }

   /* If an output file could not be written, a comparison that passed exits
    * with ANSWER_CANNOT_TELL. That error must not give ANSWER_FAIL, because
    * that exit status means a regression. */
   return is_saved || gate->answer == ANSWER_FAIL ? (int)gate->answer
                                                  : ANSWER_CANNOT_TELL;
}
