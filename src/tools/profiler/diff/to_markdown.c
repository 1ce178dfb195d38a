/* SPDX-License-Identifier: MIT */

/* A comparison as a comment on a pull request, in GitHub's and GitLab's
 * Markdown.
 */

#include <string.h>

#include "document.h"

/* GitHub refuses a comment of more than 65,536 characters. So the report shows
 * at most MOST_LINES lines of a table, MOST_REMARKS warnings and LONGEST_TEXT
 * characters of one text, and leaves out further details once it has ROOM_B
 * bytes. */
#define MOST_LINES   20
#define MOST_REMARKS 6
#define LONGEST_TEXT 600
#define ROOM_B       48000

/* Whether Markdown could take the character at `at`, which points into `text`,
 * for markup, so that it must be escaped. */
static bool
is_markup(const char *text, const char *at)
{
   const bool is_in_word =
      at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
   const bool ends_list_marker =
      at[1] == ' ' && strspn(text, "0123456789") == (size_t)(at - text);
   switch (*at) {
   case '_':
      return !is_in_word;
   case ':':
      return at[1] == '/';
   case '.':
      return ends_list_marker || (at - text >= 3 && !strncmp(at - 3, "www", 3));
   case ')':
   case '+':
      return ends_list_marker;
   case '-':
      return at == text && (at[1] == ' ' || at[1] == '-');
   default:
      return strchr("\\`*[]|~#!$", *at) != NULL;
   }
}

/* Appends the text so that Markdown shows it literally, since it may come from
 * the profiled program, which is not trusted. Backslash escapes do not stop
 * GitHub from turning "@name" and "#12" into links, so an invisible word joiner
 * (U+2060) is put after the sign. */
static void
put_text(GString *out, const char *text)
{
   const char *end = g_utf8_offset_to_pointer(
      text, MIN(g_utf8_strlen(text, -1), LONGEST_TEXT));
   for (const char *at = text + strspn(text, " "); at < end; at++) {
      if (*at == '<' || *at == '>' || *at == '&')
         g_string_append(out, *at == '<'   ? "&lt;"
                              : *at == '>' ? "&gt;"
                                           : "&amp;");
      else
         g_string_append_printf(out, "%s%c", is_markup(text, at) ? "\\" : "",
                                *at);
      if (*at == '@' || (strchr("#!", *at) && g_ascii_isdigit(at[1])))
         g_string_append(out, "&#8288;");
   }
   if (*end)
      g_string_append(out, "...");
}

static void
put_line(GString *out, const char *start, const char *text)
{
   g_string_append(out, start);
   put_text(out, text);
   g_string_append_c(out, '\n');
}

static void
put_cell(GString *out, const char *text, bool is_bold)
{
   g_string_append(out, is_bold ? " **" : " ");
   put_text(out, text);
   g_string_append(out, is_bold ? "** |" : " |");
}

static void
put_table_line(GString *out, const struct table_line *line,
               struct table_columns columns)
{
   g_string_append_c(out, '|');
   put_cell(out, line->name, false);
   put_cell(out, line->before, false);
   put_cell(out, line->after, false);
   put_cell(out, line->change, false);
   if (columns.has_intervals)
      put_cell(out, line->interval, false);
   if (columns.has_answers)
      put_cell(out, line_answer_text(line), line->answer == ANSWER_FAIL);
   if (columns.has_notes)
      put_cell(out, line->note, false);
   g_string_append_c(out, '\n');
}

static void
put_table(GString *out, const struct table *table)
{
   const struct table_columns columns = table_columns_of(table);
   if (!table->has_metrics)
      put_line(out, "\n#### ", table->title);
   g_string_append_printf(
      out, "\n| %s | Before | After | Change |%s%s%s\n|---|--:|--:|--:|",
      table->has_metrics ? "Metric" : "Name",
      columns.has_intervals ? " 95% interval |" : "",
      columns.has_answers ? " Answer |" : "",
      columns.has_notes ? " Note |" : "");
   for (int i = columns.has_intervals + columns.has_answers + columns.has_notes;
        i > 0; i--)
      g_string_append(out, "---|");
   g_string_append_c(out, '\n');

   /* The lines that exceed their limit are written first, so that they are
    * still shown if the table has to be cut short. */
   static const int order[] = {ANSWER_FAIL, ANSWER_CANNOT_TELL, ANSWER_PASS,
                               NONE};
   unsigned count = 0;
   for (unsigned i = 0; i < G_N_ELEMENTS(order); i++) {
      FOR_EACH(const struct table_line, line, table->lines) {
         if (line->answer == order[i] && count < MOST_LINES &&
             out->len < ROOM_B) {
            put_table_line(out, line, columns);
            count++;
         }
      }
   }
   if (count < table->lines->len)
      g_string_append_printf(out, "\nThe HTML report has %u more lines.\n",
                             table->lines->len - count);
}

/* Appends the changed lines as a fenced code block. The fence is longer than
 * any run of backticks in the lines, so that they cannot close it. */
static void
put_source_change(GString *out, const struct source_change *change)
{
   size_t longest = 2;
   FOR_EACH(const char, line, change->lines) {
      for (const char *at = line; *at; at++)
         longest = MAX(longest, strspn(at, "`"));
   }
   g_autofree char *fence = g_strnfill(longest + 1, '`');

   put_line(out, "\n#### Changed lines of ", change->title);
   g_string_append_printf(out, "\n%sdiff\n", fence);
   FOR_EACH(const char, line, change->lines) {
      if (out->len < ROOM_B)
         g_string_append_printf(out, "%s\n", line);
   }
   g_string_append_printf(out, "%s\n", fence);
}

static void
put_chapter(GString *out, const struct chapter *chapter)
{
   if (chapter->title[0])
      put_line(out, "\n### Scene: ", chapter->title);
   FOR_EACH(const struct table, table, chapter->tables) {
      if (out->len < ROOM_B)
         put_table(out, table);
   }
   FOR_EACH(const struct source_change, change, chapter->source_changes) {
      if (out->len < ROOM_B)
         put_source_change(out, change);
   }
   put_line(out, "\n- Before: ", chapter->sides[BEFORE]);
   put_line(out, "- After: ", chapter->sides[AFTER]);
}

void
document_to_markdown(FILE *file, const void *data)
{
   const struct document *document = data;
   g_autoptr(GString) out = g_string_new(NULL);
   put_line(out, "## ", document->headline);
   if (document->reasons->len)
      g_string_append_c(out, '\n');
   FOR_EACH(const char, reason, document->reasons)
      put_line(out, "- ", reason);

   FOR_EACH(const struct chapter, chapter, document->chapters) {
      if (out->len < ROOM_B)
         put_chapter(out, chapter);
   }
   if (out->len >= ROOM_B)
      put_line(out, "\n",
               "The rest is too long for a comment. The HTML report "
               "has all of it.");

   const GPtrArray *remarks = document->gate->remarks;
   for (unsigned i = 0; i < MIN(remarks->len, MOST_REMARKS); i++)
      put_line(out, "\nWarning: ", remarks->pdata[i]);
   if (document->chapters->len)
      put_line(out, "\n", document->legend);
   fputs(out->str, file);
}
