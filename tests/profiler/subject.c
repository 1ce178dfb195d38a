/* SPDX-License-Identifier: MIT */

/* Usage: subject SCENARIO [ARGUMENT]... */

#include "subject.h"

#include <stdlib.h>
#include <string.h>

int
main(int argc, char **argv)
{
   static const struct {
      const char *name;
      scenario *run;
   } scenarios[] = {
#define ENTRY(name) {#name, name}
      ENTRY(alternating),    ENTRY(bound_by),       ENTRY(crash),
      ENTRY(debug_output),   ENTRY(forking),        ENTRY(frames),
      ENTRY(gles),           ENTRY(immediate),      ENTRY(labelled),
      ENTRY(leftovers),      ENTRY(offscreen),      ENTRY(own_queries),
      ENTRY(passes),         ENTRY(slow_gpu),       ENTRY(threads),
      ENTRY(waiting),        ENTRY(destroy_order),  ENTRY(disjoint),
      ENTRY(lists),          ENTRY(never_ready),    ENTRY(rejected),
      ENTRY(reset),          ENTRY(draw_tex),       ENTRY(endless),
      ENTRY(helper_context), ENTRY(many),           ENTRY(rare_work),
      ENTRY(renamed),        ENTRY(shared_program), ENTRY(side_effect),
      ENTRY(textured),       ENTRY(transfers),      ENTRY(attachments),
   };

   open_display();
   for (size_t i = 0; argc > 1 && i < sizeof(scenarios) / sizeof(*scenarios);
        i++) {
      if (strcmp(argv[1], scenarios[i].name) == 0) {
         scenarios[i].run(argv + 2);
         return EXIT_SUCCESS;
      }
   }
   require(false, "find that scenario");
}
