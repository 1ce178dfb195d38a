/* SPDX-License-Identifier: MIT */

/*
 * A GL program that does what it is told, for support/gl_client.py.
 *
 * A command is one line of words. Its answer is one line too: fields that each
 * end in a tab, and then the GL error that the command raised.
 */

#ifndef CLIENT_H
#define CLIENT_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include <epoxy/gl.h>

#define PRINTF(format_index, first)                                            \
   __attribute__((format(printf, format_index, first)))

struct call {
   char *rest; /* the words not yet taken */
   FILE *out;  /* NULL: nobody wants the answer */
};

struct command {
   const char *name;
   void (*run)(struct call *call);
};

/* Each list ends in an empty entry. */
extern const struct command context_commands[], work_commands[], amd_commands[],
   intel_commands[], buffer_commands[], probe_commands[];

bool has_word(const struct call *call);
const char *take_word(struct call *call);
uint64_t take_number(struct call *call);
void answer(struct call *call, const char *format, ...) PRINTF(2, 3);
void answer_bytes(struct call *call, const void *bytes, size_t size_B);

_Noreturn void die(const char *format, ...) PRINTF(1, 2);
void *allocate(size_t count, size_t size_B);

/* Gives the current context a target and a program to draw with. */
void work_set_up(void);

#endif
