/* SPDX-License-Identifier: MIT */

/* Everything that a comparison shows to people, as plain texts in their order.
 * The writers for the terminal, Markdown and HTML only lay these texts out, so
 * they cannot disagree.
 */

#pragma once

#include <stdio.h>

#include "gate.h"
#include "part_matching.h"

/* One line of a table that compares values before and after a change. No text
 * is NULL, and none has a control character. */
struct table_line {
   const char *name;
   const char *before, *after, *change;
   const char *interval;
   const char *note;
   /* Whether the line's change is within the limit, as an enum answer, or NONE
    * if it is shown only for information. */
   int answer;
   /* The result for the line's metric, or NULL if the line is about something
    * else, such as a shader. */
   const struct outcome *outcome;
};

struct table {
   const char *title;
   bool has_metrics;
   GPtrArray *lines;
};

struct source_change {
   const char *title;
   GPtrArray *lines; /* strings: the lines of a unified diff */
};

/* The part of a comparison's report that is about one scene, which is one
 * workload with its runs before and after the change. */
struct chapter {
   const struct scene *scene;
   const char *title; /* empty if there is only one scene */
   /* What ran and on which device, before the change and after it. */
   const char *sides[2];
   /* A list of struct table: first the metrics, and then the shaders, functions
    * and so on that changed most. */
   GPtrArray *tables;
   GPtrArray *source_changes;
   /* The shader programs, passes, kernels, causes and functions that `tables`
    * shows, as lists of struct match. The tables have only rounded texts, so
    * the JSON output takes the exact numbers from these lists. */
   GPtrArray *changes[PART_KIND_COUNT];
};

struct document {
   const struct gate *gate;
   const char *headline;
   GPtrArray *reasons;
   GPtrArray *chapters;
   /* A text that tells the reader how to read the table of metrics. */
   const char *legend;
};

/* Builds the texts and tables that present a comparison's result. gate_judge()
 * must have been called on `gate`. The returned lists belong to gate->pool, and
 * last until the next gate_judge() or gate_clear(). */
struct document document_of(const struct gate *gate);

/* Each of these writes a struct document in one format. The pointer is void so
 * that they can be passed to output_write_with(). */
void document_to_html(FILE *file, const void *document);
void document_to_json(FILE *file, const void *document);
void document_to_markdown(FILE *file, const void *document);
void document_to_text(FILE *file, const void *document);

/* Prints a comparison's headline and tables as plain text. It leaves out the
 * warnings and the reasons why the comparison did not pass, which the caller
 * prints to standard error. */
void document_print_tables(FILE *file, const struct document *document);

/* Which of a table's optional columns any of its lines fills. */
struct table_columns {
   bool has_intervals, has_answers, has_notes;
};

struct table_columns table_columns_of(const struct table *table);

/* Returns "FAIL", "cannot tell", "pass", or "" if the line is not judged. */
const char *line_answer_text(const struct table_line *line);
