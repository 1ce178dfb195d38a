/* SPDX-License-Identifier: MIT */

/*
 * What display lists do that concerns the layer. A list may hold glBegin()
 * without glEnd(), or the reverse, and GL cannot be asked whether a primitive
 * is open without raising an error. A list may also begin a query that we use.
 */

#pragma once

#include "context.h"

enum list_event_type {
   LIST_BEGINS_PRIMITIVE,
   LIST_ENDS_PRIMITIVE,
   LIST_CALLS,        /* the list `name` */
   LIST_CALLS_OFFSET, /* the list `name` past the list base */
   LIST_SETS_BASE,    /* to `name` */
   LIST_BEGINS_QUERY, /* `name`, on `target` and `index` */
   LIST_ENDS_QUERY,
};

struct list_event {
   enum list_event_type type;
   GLuint name;
   GLenum target;
   GLuint index;
};

/* GL has started or ended the compiling of a list. */
void display_lists_open(struct context *context, GLuint name, bool executes);
void display_lists_close(struct context *context);

/* The program makes a call, and GL has yet to see it. It goes into the open
 * list, and takes effect unless that list is only compiled.
 */
void display_lists_happen(struct context *context, struct list_event event);

void display_lists_delete(struct context *context, GLuint first, GLsizei count);
void display_lists_clear(struct context *context);
