/* SPDX-License-Identifier: MIT */

/*
 * The calls of both extensions that fill a buffer. Each is told any size, also
 * a negative one, but gets a large buffer, so that an overrun can be seen.
 */

#include "client.h"

#include <string.h>

#define BUFFER_B  512
#define UNWRITTEN 0xa5

/* fill FUNCTION SIZE ARGUMENT ARGUMENT. The length reported, then the buffer.
 */
static void
fill(struct call *call)
{
   const char *function = take_word(call);
   const GLsizei size = take_number(call);
   const GLuint first = take_number(call);
   const GLuint second = take_number(call);
   GLuint words[BUFFER_B / sizeof(GLuint)];
   char *text = memset(words, UNWRITTEN, sizeof(words));
   GLint length = 0;

   if (strcmp(function, "groups") == 0)
      glGetPerfMonitorGroupsAMD(&length, size, words);
   else if (strcmp(function, "counters") == 0)
      glGetPerfMonitorCountersAMD(first, &length, NULL, size, words);
   else if (strcmp(function, "group-name") == 0)
      glGetPerfMonitorGroupStringAMD(first, size, &length, text);
   else if (strcmp(function, "counter-name") == 0)
      glGetPerfMonitorCounterStringAMD(first, second, size, &length, text);
   else if (strcmp(function, "data") == 0)
      glGetPerfMonitorCounterDataAMD(first, second, size, words, &length);
   else if (strcmp(function, "intel-name") == 0)
      glGetPerfQueryInfoINTEL(first, size, text, NULL, NULL, NULL, NULL);
   else if (strcmp(function, "intel-description") == 0)
      glGetPerfCounterInfoINTEL(first, second, 0, NULL, size, text, NULL, NULL,
                                NULL, NULL, NULL);
   else if (strcmp(function, "intel-next") == 0)
      glGetNextPerfQueryIdINTEL(first, words);
   else if (strcmp(function, "intel-data") == 0)
      glGetPerfQueryDataINTEL(first, second, size, words, (GLuint *)&length);
   else
      die("unknown function '%s'", function);

   answer(call, "%d", length);
   answer_bytes(call, words, sizeof(words));
}

const struct command buffer_commands[] = {{"fill", fill}, {0}};
