/* SPDX-License-Identifier: MIT */

/* `report` reads recordings and profiles, which have nothing else in common. */

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>

#include "common/commands.h"

int
command_report_any(int argc, char **argv)
{
   static const struct option options[] = {
      {"counters", required_argument, NULL, 'c'},
      {"interval", required_argument, NULL, 'i'},
      {"frames", required_argument, NULL, 'F'},
      {"output", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},
      {0},
   };
   bool wants_profile = false, wants_help = false;

   /* "-" gives each operand as the option 1; ":" leaves errors to the second
    * parse.
    */
   for (int key;
        (key = getopt_long(argc, argv, "-:c:i:o:h", options, NULL)) != -1;) {
      wants_help |= key == 'h';
      wants_profile |=
         key == 'F' || key == 'o' || (key == 1 && report_is_profile(optarg));
   }
   wants_profile |= optind < argc && report_is_profile(argv[optind]);
   optind = 0;

   if (wants_help) {
      command_report(2, (char *[]){argv[0], "--help", NULL});
      printf("\n%s", report_profile_help);
      return 0;
   }
   return wants_profile ? command_report_profile(argc, argv)
                        : command_report(argc, argv);
}
