/* SPDX-License-Identifier: MIT */

/*
 * Hooks that track the program's own performance monitors and queries, so that
 * the layer can leave the GPU's counters to them.
 */

#include "layers/gl/state/program_monitors.h"
#include "intercept.h"

#define AMD   UINT64_C(0)
#define INTEL (UINT64_C(1) << 32)

#define MONITOR_HOOK(function, note, extension)                                \
   HOOK(void, function, (GLuint name), (name))                                 \
   {                                                                           \
      if (current_context)                                                     \
         note(current_context, (extension) | name);                            \
      REAL(function)(name);                                                    \
   }

MONITOR_HOOK(glBeginPerfMonitorAMD, program_monitors_begin, AMD)
MONITOR_HOOK(glEndPerfMonitorAMD, program_monitors_end, AMD)
MONITOR_HOOK(glBeginPerfQueryINTEL, program_monitors_begin, INTEL)
MONITOR_HOOK(glEndPerfQueryINTEL, program_monitors_end, INTEL)
MONITOR_HOOK(glDeletePerfQueryINTEL, program_monitors_end, INTEL)

HOOK(void, glDeletePerfMonitorsAMD, (GLsizei count, GLuint *names),
     (count, names))
{
   for (GLsizei i = 0; current_context && names && i < count; i++)
      program_monitors_end(current_context, AMD | names[i]);
   REAL(glDeletePerfMonitorsAMD)(count, names);
}
