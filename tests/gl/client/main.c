/* SPDX-License-Identifier: MIT */

#include "client.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <epoxy/egl.h>

#define MAX_THREADS 16
#define EXIT_MISUSE 2

static pthread_t threads[MAX_THREADS];
static unsigned thread_count;

void
die(const char *format, ...)
{
   va_list args;
   va_start(args, format);
   fputs("gl-client: ", stderr);
   vfprintf(stderr, format, args);
   fputc('\n', stderr);
   va_end(args);
   _exit(EXIT_MISUSE);
}

void *
allocate(size_t count, size_t size_B)
{
   void *memory = calloc(count ? count : 1, size_B);
   if (!memory)
      die("out of memory");
   return memory;
}

bool
has_word(const struct call *call)
{
   return call->rest && *call->rest;
}

const char *
take_word(struct call *call)
{
   if (!has_word(call))
      die("a command lacks an argument");
   return strsep(&call->rest, " ");
}

uint64_t
take_number(struct call *call)
{
   const char *word = take_word(call);
   char *end;
   const uint64_t number = strtoull(word, &end, 10);
   if (*end)
      die("'%s' is not a number", word);
   return number;
}

void
answer(struct call *call, const char *format, ...)
{
   if (!call->out)
      return;

   va_list args;
   va_start(args, format);
   vfprintf(call->out, format, args);
   fputc('\t', call->out);
   va_end(args);
}

void
answer_bytes(struct call *call, const void *bytes, size_t size_B)
{
   for (size_t i = 0; call->out && i < size_B; i++)
      fprintf(call->out, "%02x", ((const uint8_t *)bytes)[i]);
   answer(call, "%s", "");
}

static void run(struct call *call);

/* repeat COUNT COMMAND;COMMAND;... */
static void
repeat(struct call *call)
{
   const uint64_t count = take_number(call);
   char *copy = allocate(strlen(call->rest) + 1, 1);

   for (uint64_t i = 0; i < count; i++) {
      for (char *rest = memcpy(copy, call->rest, strlen(call->rest) + 1); rest;)
         run(&(struct call){.rest = strsep(&rest, ";")});
   }
   free(copy);
}

static void
serve(FILE *in, FILE *out)
{
   char *line = NULL;
   size_t size_B = 0;

   while (getline(&line, &size_B, in) > 0) {
      line[strcspn(line, "\n")] = '\0';
      run(&(struct call){line, out});
      fprintf(out, "%u\n", eglGetCurrentContext() ? glGetError() : 0);
      fflush(out);
   }
   free(line);
   eglReleaseThread();
}

static void *
serve_socket(void *in)
{
   FILE *out = fdopen(dup(fileno(in)), "w");
   if (!out)
      die("cannot answer on a thread's socket");
   serve(in, out);
   fclose(out);
   fclose(in);
   return NULL;
}

/* thread SOCKET: a new thread takes commands on that inherited descriptor. */
static void
start_thread(struct call *call)
{
   FILE *in = fdopen(take_number(call), "r");
   if (!in || thread_count == MAX_THREADS ||
       pthread_create(&threads[thread_count++], NULL, serve_socket, in) != 0)
      die("cannot start a thread");
}

/* fork: the child does nothing, and lives as long as its parent. */
static void
fork_idle_child(struct call *call)
{
   int lifeline[2];
   const pid_t child = pipe(lifeline) == 0 ? fork() : -1;

   if (child < 0)
      die("cannot fork");
   if (child == 0) {
      close(lifeline[1]);
      _exit(read(lifeline[0], &(char){0}, 1) != 0);
   }
   close(lifeline[0]);
}

static void
run(struct call *call)
{
   static const struct command own_commands[] = {
      {"repeat", repeat},
      {"thread", start_thread},
      {"fork", fork_idle_child},
      {0},
   };
   static const struct command *const lists[] = {
      work_commands,  amd_commands, context_commands, intel_commands,
      probe_commands, own_commands, buffer_commands,
   };
   const char *name = take_word(call);

   for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++) {
      for (const struct command *each = lists[i]; each->name; each++) {
         if (strcmp(each->name, name) == 0) {
            each->run(call);
            return;
         }
      }
   }
   die("unknown command '%s'", name);
}

int
main(void)
{
   serve(stdin, stdout);
   for (unsigned i = 0; i < thread_count; i++)
      pthread_join(threads[i], NULL);
   return 0;
}
