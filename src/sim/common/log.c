/* SPDX-License-Identifier: MIT */

#include "common/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio_ext.h>

/* The size of the log's stdio buffer. It must hold the longest event, which
 * lists all the register values of one counter configuration.
 */
#define LOG_BUFFER_B (1 << 20)

void
log_open(void)
{
   static char buffer[LOG_BUFFER_B];

   const char *path = getenv("CROCUS_SIM_LOG");
   if (!path || !*path)
      return;

   sim.log = fopen(path, "ae");
   if (!sim.log)
      sim_die(
         "CROCUS_SIM_LOG: cannot open %s: %s; name a file that you can write",
         path, strerror(errno));
   setvbuf(sim.log, buffer, _IOFBF, sizeof(buffer));
}

void
log_json(const char *format, ...)
{
   va_list args;
   va_start(args, format);
   vfprintf(sim.log, format, args);
   va_end(args);
}

bool
log_begin(const char *event, uint64_t gpu_ns)
{
   if (!sim.log)
      return false;

   log_json("{\"event\":\"%s\",\"pid\":%d,\"ns\":%" PRIu64, event, sim.pid,
            gpu_ns);
   return true;
}

void
log_number(const char *key, uint64_t value)
{
   log_json(",\"%s\":%" PRIu64, key, value);
}

void
log_flag(const char *key, bool value)
{
   log_json(",\"%s\":%s", key, value ? "true" : "false");
}

void
log_text(const char *key, const char *text)
{
   if (!text) {
      log_json(",\"%s\":null", key);
      return;
   }

   log_json(",\"%s\":\"", key);
   for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
      if (*c < ' ' || *c == '"' || *c == '\\')
         log_json("\\u%04x", *c);
      else
         fputc(*c, sim.log);
   }
   fputc('"', sim.log);
}

void
log_numbers(const char *key, const uint64_t *values, unsigned count)
{
   log_json(",\"%s\":[", key);
   for (unsigned i = 0; i < count; i++)
      log_json(i ? ",%" PRIu64 : "%" PRIu64, values[i]);
   fputc(']', sim.log);
}

void
log_end(void)
{
   fputs("}\n", sim.log);

   /* Flush a buffer that is more than half full now, at the end of a line.
    * Otherwise stdio could flush it in the middle of a later line, and that
    * line could get mixed up with the lines of other processes that append to
    * the same file.
    */
   if (__fpending(sim.log) > LOG_BUFFER_B / 2)
      log_flush();
}

void
log_flush(void)
{
   if (sim.log && fflush(sim.log) != 0)
      sim_die(
         "CROCUS_SIM_LOG: cannot write: %s; name another file, or unset it",
         strerror(errno));
}
