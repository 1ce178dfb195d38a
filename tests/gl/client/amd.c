/* SPDX-License-Identifier: MIT */

/* GL_AMD_performance_monitor. */

#include "client.h"

#include <stdlib.h>

#define MAX_IDS      1024
#define NAME_B       256
#define MAX_RESULT_B (16 * MAX_IDS)

/* For each group: id, name, and how many counters may be active. */
static void
list_groups(struct call *call)
{
   GLuint groups[MAX_IDS];
   GLint count = 0;

   glGetPerfMonitorGroupsAMD(&count, MAX_IDS, groups);
   for (int i = 0; i < count; i++) {
      char name[NAME_B] = "";
      GLint max_active = 0;
      glGetPerfMonitorGroupStringAMD(groups[i], NAME_B - 1, NULL, name);
      glGetPerfMonitorCountersAMD(groups[i], NULL, &max_active, 0, NULL);
      answer(call, "%u\t%s\t%d", groups[i], name, max_active);
   }
}

/* counters GROUP. For each: id, name, type, and the bytes of its range. */
static void
list_counters(struct call *call)
{
   const GLuint group = take_number(call);
   GLuint ids[MAX_IDS];
   GLint count = 0;

   glGetPerfMonitorCountersAMD(group, &count, NULL, MAX_IDS, ids);
   for (int i = 0; i < count; i++) {
      char name[NAME_B] = "";
      GLenum type = 0;
      uint64_t range[2] = {0};
      glGetPerfMonitorCounterStringAMD(group, ids[i], NAME_B - 1, NULL, name);
      glGetPerfMonitorCounterInfoAMD(group, ids[i], GL_COUNTER_TYPE_AMD, &type);
      glGetPerfMonitorCounterInfoAMD(group, ids[i], GL_COUNTER_RANGE_AMD,
                                     range);
      answer(call, "%u\t%s\t%u", ids[i], name, type);
      answer_bytes(call, range, sizeof(range));
   }
}

static void
generate(struct call *call)
{
   GLuint monitor = 0;
   glGenPerfMonitorsAMD(1, &monitor);
   answer(call, "%u", monitor);
}

/* select MONITOR ENABLE GROUP COUNTER... */
static void
select_counters(struct call *call)
{
   const GLuint monitor = take_number(call);
   const GLboolean enable = take_number(call);
   const GLuint group = take_number(call);
   GLuint ids[MAX_IDS];
   GLint count = 0;

   while (has_word(call) && count < MAX_IDS)
      ids[count++] = take_number(call);
   glSelectPerfMonitorCountersAMD(monitor, enable, group, count, ids);
}

static void
begin(struct call *call)
{
   glBeginPerfMonitorAMD(take_number(call));
}

static void
end(struct call *call)
{
   glEndPerfMonitorAMD(take_number(call));
}

static void
poll_result(struct call *call)
{
   GLuint available = 0;
   glGetPerfMonitorCounterDataAMD(take_number(call),
                                  GL_PERFMON_RESULT_AVAILABLE_AMD,
                                  sizeof(available), &available, NULL);
   answer(call, "%u", available);
}

/* The size that GL announces, then the bytes that it writes. */
static void
read_result(struct call *call)
{
   const GLuint monitor = take_number(call);
   GLuint result[MAX_RESULT_B / sizeof(GLuint)], announced_B = 0;
   GLint written_B = 0;

   glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_SIZE_AMD,
                                  sizeof(announced_B), &announced_B, NULL);
   if (announced_B > sizeof(result))
      die("a result of %u bytes is too large", announced_B);
   glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD,
                                  sizeof(result), result, &written_B);
   answer(call, "%u", announced_B);
   answer_bytes(call, result, written_B);
}

static void
delete_monitor(struct call *call)
{
   glDeletePerfMonitorsAMD(1, &(GLuint){take_number(call)});
}

/* swarm COUNT SIZES GROUP COUNTER GROUP COUNTER...
 *
 * Puts each of COUNT new monitors around one draw, of 1 to SIZES triangles in
 * turn. Answers the name of the first; the others follow it.
 */
static void
swarm(struct call *call)
{
   const GLsizei count = take_number(call);
   const unsigned sizes = take_number(call);
   GLuint groups[MAX_IDS], ids[MAX_IDS];
   GLuint *monitors = allocate(count, sizeof(*monitors));
   unsigned selected = 0;

   for (; has_word(call) && selected < MAX_IDS; selected++) {
      groups[selected] = take_number(call);
      ids[selected] = take_number(call);
   }

   glGenPerfMonitorsAMD(count, monitors);
   for (GLsizei i = 0; i < count; i++) {
      if (monitors[i] != monitors[0] + i)
         die("the monitors' names are not consecutive");
      for (unsigned c = 0; c < selected; c++)
         glSelectPerfMonitorCountersAMD(monitors[i], GL_TRUE, groups[c], 1,
                                        &ids[c]);
      glBeginPerfMonitorAMD(monitors[i]);
      glDrawArrays(GL_TRIANGLES, 0, 3 * (1 + i % sizes));
      glEndPerfMonitorAMD(monitors[i]);
   }
   answer(call, "%u", monitors[0]);
   free(monitors);
}

/* save-swarm FIRST COUNT PATH: writes their results, one after the other. */
static void
save_swarm(struct call *call)
{
   const GLuint first = take_number(call);
   const GLuint count = take_number(call);
   FILE *file = fopen(call->rest, "we");
   if (!file)
      die("cannot create %s", call->rest);

   for (GLuint monitor = first; monitor < first + count; monitor++) {
      GLuint result[MAX_RESULT_B / sizeof(GLuint)];
      GLint written_B = 0;
      glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD,
                                     sizeof(result), result, &written_B);
      fwrite(result, 1, written_B, file);
   }
   if (fclose(file) != 0)
      die("cannot write %s", call->rest);
}

const struct command amd_commands[] = {
   {"begin", begin},           {"end", end},
   {"groups", list_groups},    {"counters", list_counters},
   {"generate", generate},     {"select", select_counters},
   {"poll", poll_result},      {"read", read_result},
   {"delete", delete_monitor}, {"swarm", swarm},
   {"save-swarm", save_swarm}, {0},
};
