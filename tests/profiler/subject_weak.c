/* SPDX-License-Identifier: MIT */

/* Prints whether its weak references, in code and in data, are bound. It links
 * no GL library.
 */

#include <stdio.h>

extern void *glXGetProcAddress(const char *name) __attribute__((weak));

int
main(void)
{
   static void *(*const volatile in_data)(const char *) = glXGetProcAddress;
   printf("%d %d\n", glXGetProcAddress != NULL, in_data != NULL);
}
