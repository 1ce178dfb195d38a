/* SPDX-License-Identifier: MIT */

/* An executable or library that the program has mapped, with the contents that
 * it had at that time. Processes that map the same file share one struct. All
 * addresses here are those within the ELF file.
 */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct binary {
   /* The file's path as the profiled program sees it, perhaps in a container.
    */
   char *path;

   bool is_executable;

   /* For generated code and for a file that could not be read, `fd` is -1, and
    * `elf` and `cfi` are NULL.
    */
   int fd;
   Elf *elf;
   Dwarf_CFI *cfi;

   /* A descriptor of the file that the program mapped, kept open so that we
    * notice if the file is overwritten. The member `fd`, from which we read, is
    * either this same descriptor or that of our own copy of the file.
    */
   int original_fd;

   struct stat original;

   /* The file's DWARF debug information. It is opened only when .eh_frame has
    * no unwinding rules for some address, to look for them in the section
    * .debug_frame. Until then it is NULL.
    */
   Dwarf *dwarf;
   bool has_tried_dwarf;

   /* Maps each address that was seen in a stack to its struct location. */
   GHashTable *locations;
};

/* "fd" is the open file, which binary_free() will close, or -1 if there is none
 * to read. "is_executable" is true for a process's main program, and false for
 * a library.
 */
struct binary *binary_new(const char *path, int fd, bool is_executable);
void binary_free(void *binary);

/* Whether the file has been written to since we opened it. */
bool binary_is_outdated(const struct binary *binary);

/* Whether we can still read the contents that the file had when the program
 * mapped it: either the file is unchanged, or we have made a copy.
 */
bool binary_is_readable(const struct binary *binary);

/* Converts an offset in the file to a virtual address of the ELF file. If the
 * file could not be read, it returns the offset.
 */
uint64_t binary_address_of(const struct binary *binary, uint64_t file_offset);

/* Returns the file's bytes at an ELF virtual address, or NULL if it has fewer
 * than `size_B` there.
 */
const uint8_t *binary_bytes(const struct binary *binary, uint64_t address,
                            size_t size_B);

/* Returns the start of the function that contains the address. It uses the
 * unwinding tables, which a stripped file has too, or else the symbols. If
 * neither helps, it returns the address itself.
 */
uint64_t binary_function_start(const struct binary *binary, uint64_t address);

/* Returns the DWARF call frame information for a code address, which says how
 * to find the caller's registers, or NULL if the file has none for it. Free the
 * result with free(). */
Dwarf_Frame *binary_find_rules(struct binary *binary, uint64_t address);

/* Whether the address is in the start-up code at the file's entry point. */
bool binary_is_entry_point(const struct binary *binary, uint64_t address);
