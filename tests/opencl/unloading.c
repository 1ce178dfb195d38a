/* SPDX-License-Identifier: MIT */

/* Runs the subject as a plug-in and unloads it. With it goes the OpenCL loader,
 * as in hashcat.
 */

#include <dlfcn.h>
#include <stdio.h>

int
main(int argc, char **argv)
{
   void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
   int (*run)(int, char **) = plugin ? dlsym(plugin, "main") : NULL;
   if (!run) {
      fputs("Usage: unloading SUBJECT.so SCENARIO [COUNT]\n", stderr);
      return 2;
   }

   const int status = run(argc - 1, argv + 1);
   dlclose(plugin);
   return status;
}
