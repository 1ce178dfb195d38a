/* SPDX-License-Identifier: MIT */

/* GL_INTEL_performance_query. */

#include "client.h"

#include <stdlib.h>
#include <string.h>

#define NAME_B        256
#define DESCRIPTION_B 2048

/* Shows which bytes of a result the driver left alone. */
#define UNWRITTEN 0xa5

/* For each: id, name, data size, counters, active instances, capabilities. */
static void
list_queries(struct call *call)
{
   GLuint id = 0;

   for (glGetFirstPerfQueryIdINTEL(&id); id;
        glGetNextPerfQueryIdINTEL(id, &id)) {
      char name[NAME_B] = "";
      GLuint data_B = 0, counters = 0, active = 0, capabilities = 0;
      glGetPerfQueryInfoINTEL(id, NAME_B, name, &data_B, &counters, &active,
                              &capabilities);
      answer(call, "%u\t%s\t%u\t%u\t%u\t%u", id, name, data_B, counters, active,
             capabilities);
   }
}

/* intel-counter QUERY COUNTER */
static void
describe_counter(struct call *call)
{
   const GLuint query = take_number(call);
   char name[NAME_B] = "", description[DESCRIPTION_B] = "";
   GLuint offset_B = 0, size_B = 0, type = 0, data_type = 0;
   GLuint64 maximum = 0;

   glGetPerfCounterInfoINTEL(query, take_number(call), NAME_B, name,
                             DESCRIPTION_B, description, &offset_B, &size_B,
                             &type, &data_type, &maximum);
   answer(call, "%s\t%s\t%u\t%u\t%u\t%u\t%" PRIu64, name, description, offset_B,
          size_B, type, data_type, maximum);
}

/* intel-find NAME */
static void
find_query(struct call *call)
{
   GLuint id = 0;
   glGetPerfQueryIdByNameINTEL(call->rest, &id);
   answer(call, "%u", id);
}

static void
create(struct call *call)
{
   GLuint handle = 0;
   glCreatePerfQueryINTEL(take_number(call), &handle);
   answer(call, "%u", handle);
}

static void
begin(struct call *call)
{
   glBeginPerfQueryINTEL(take_number(call));
}

static void
end(struct call *call)
{
   glEndPerfQueryINTEL(take_number(call));
}

/* intel-read HANDLE FLAGS SIZE. The bytes written, then the whole buffer. */
static void
read_data(struct call *call)
{
   const GLuint handle = take_number(call);
   const GLuint flags = take_number(call);
   const GLsizei size_B = take_number(call);
   void *data = memset(allocate(size_B, 1), UNWRITTEN, size_B);
   GLuint written_B = 0;

   glGetPerfQueryDataINTEL(handle, flags, size_B, data, &written_B);
   answer(call, "%u", written_B);
   answer_bytes(call, data, size_B);
   free(data);
}

static void
delete_query(struct call *call)
{
   glDeletePerfQueryINTEL(take_number(call));
}

const struct command intel_commands[] = {
   {"intel-queries", list_queries},
   {"intel-counter", describe_counter},
   {"intel-find", find_query},
   {"intel-create", create},
   {"intel-begin", begin},
   {"intel-end", end},
   {"intel-read", read_data},
   {"intel-delete", delete_query},
   {0},
};
