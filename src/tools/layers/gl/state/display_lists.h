/* SPDX-License-Identifier: MIT */

/*
 * Records the calls in display lists that matter to the layer, and tracks their
 * effect when a list is called. A list may contain glBegin() without glEnd(),
 * or the reverse, and GL cannot be asked whether a primitive is open without
 * raising an error. A list may also begin a query on a target or name that the
 * layer is using.
 */

#pragma once

#include "context.h"

enum list_event_type {
   LIST_BEGINS_PRIMITIVE,
   LIST_ENDS_PRIMITIVE,
   LIST_CALLS,        /* calls the list "name" */
   LIST_CALLS_OFFSET, /* calls the list at the list base plus "name" */
   LIST_SETS_BASE,    /* sets the list base to "name" */
   LIST_BEGINS_QUERY, /* begins query "name" on "target" and "index" */
   LIST_ENDS_QUERY,
};

struct list_event {
   enum list_event_type type;
   GLuint name;
   GLenum target;
   GLuint index;
};

/* Call these when GL starts and stops compiling a display list. In between, the
 * layer collects the list's calls that affect it, such as glBegin(), to apply
 * them whenever the list is called. "executes" is true for
 * GL_COMPILE_AND_EXECUTE.
 */
void display_lists_open(struct context *context, GLuint name, bool executes);
void display_lists_close(struct context *context);

/* Call this before passing on to GL a call that affects the layer and can be in
 * a display list, such as glBegin() or glBeginQuery(). "event" describes the
 * call. If a list is being compiled, the event is saved for when that list is
 * called. The layer's state is also updated now, unless the list's mode is
 * GL_COMPILE.
 */
void display_lists_happen(struct context *context, struct list_event event);

void display_lists_delete(struct context *context, GLuint first, GLsizei count);
void display_lists_clear(struct context *context);
