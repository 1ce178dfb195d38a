/* SPDX-License-Identifier: MIT */

/* A comparison for the terminal, and as a .txt file. */

#include "document.h"

#define NAME_WIDTH 32

/* Prints one line of a table. A line that passes gets no mark, so that the
 * failures stand out in a long log. */
static void
print_line(FILE *file, const struct table_line *line, bool is_indented)
{
   const int indent = is_indented ? 2 : 0;
   fprintf(file, "%*s%-*s %10s %10s %10s", indent, "", NAME_WIDTH - indent,
           line->name, line->before, line->after, line->change);
   if (line->interval[0])
      fprintf(file, "  (%s)", line->interval);
   if (line->answer != NONE && line->answer != ANSWER_PASS)
      fprintf(file, "  %s", line_answer_text(line));
   if (line->note[0])
      fprintf(file, "  %s", line->note);
   fputc('\n', file);
}

static void
print_chapter(FILE *file, const struct chapter *chapter)
{
   if (chapter->title[0])
      fprintf(file, "\nScene: %s", chapter->title);
   fprintf(file, "\nbefore  %s\nafter   %s\n", chapter->sides[BEFORE],
           chapter->sides[AFTER]);

   FOR_EACH(const struct table, table, chapter->tables) {
      if (table->has_metrics)
         fprintf(file, "\n%-*s %10s %10s %10s%s\n", NAME_WIDTH, table->title,
                 "before", "after", "change",
                 table_columns_of(table).has_intervals ? "  (95% interval)"
                                                       : "");
      else
         fprintf(file, "\n%s\n", table->title);
      FOR_EACH(const struct table_line, line, table->lines)
         print_line(file, line, !table->has_metrics);
   }
}

void
document_print_tables(FILE *file, const struct document *document)
{
   fprintf(file, "%s\n", document->headline);
   FOR_EACH(const struct chapter, chapter, document->chapters)
      print_chapter(file, chapter);
}

void
document_to_text(FILE *file, const void *data)
{
   const struct document *document = data;
   document_print_tables(file, document);
   if (document->reasons->len + document->gate->remarks->len)
      fputc('\n', file);
   FOR_EACH(const char, reason, document->reasons)
      fprintf(file, "%s\n", reason);
   FOR_EACH(const char, remark, document->gate->remarks)
      fprintf(file, "warning: %s\n", remark);
}
