/* SPDX-License-Identifier: MIT */

/* Everything that a comparison shows to people, as plain texts in their order.
 * The writers for the terminal, Markdown and HTML only lay these texts out, so
 * they cannot disagree.
 */

#pragma once

#include <stdio.h>

#include "gate.h"
#include "part_matching.h"

/* No text is NULL, and none has a control character. */
struct table_line {
   const char *name;
   const char *before, *after, *change;
   const char *interval;
   const char *note;
   int answer;                    /* enum answer; NONE if it was not judged */
   const struct outcome *outcome; /* NULL outside the table of metrics */
};

struct table {
   const char *title;
   bool has_metrics;
   GPtrArray *lines;
};

struct source_change {
   const char *title;
   GPtrArray *lines; /* as source_diff() gives them */
};

/* The part of the document that is about one scene. */
struct chapter {
   const struct scene *scene;
   const char *title;    /* empty if there is only one scene */
   const char *sides[2]; /* what ran, and on what */
   GPtrArray *tables;    /* the metrics, and then what changed most */
   GPtrArray *source_changes;
   GPtrArray *changes[PART_KIND_COUNT]; /* struct match: those in the tables */
};

struct document {
   const struct gate *gate;
   const char *headline;
   GPtrArray *reasons;
   GPtrArray *chapters;
   const char *legend; /* how to read the table of metrics */
};

/* The document's lists are in the gate's pool. */
struct document document_of(const struct gate *gate);

/* The writers. Each takes a struct document, as output_write_with() wants. */
void document_to_html(FILE *file, const void *document);
void document_to_json(FILE *file, const void *document);
void document_to_markdown(FILE *file, const void *document);
void document_to_text(FILE *file, const void *document);

/* Like document_to_text(), but without the reasons and warnings, which go to
 * standard error on a terminal.
 */
void document_print_tables(FILE *file, const struct document *document);

/* Which of a table's optional columns any of its lines fills. */
struct table_columns {
   bool has_intervals, has_answers, has_notes;
};

struct table_columns table_columns_of(const struct table *table);

/* Returns "FAIL", "cannot tell", "pass", or "" if the line is not judged. */
const char *line_answer_text(const struct table_line *line);
