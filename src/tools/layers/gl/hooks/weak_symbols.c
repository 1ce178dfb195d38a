/* SPDX-License-Identifier: MIT */

/*
 * A program may test a weak reference to a GL function, to find out whether it
 * was linked with GL. The layer exports GL's function names, so the dynamic
 * linker resolves such a reference to the layer even when there is no GL
 * library. This file sets those references back to NULL before main() runs.
 */

#include <link.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "intercept.h"

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

/* 32-bit x86 uses REL relocations, whose addend is stored at the relocated
 * address. The other architectures use RELA.
 */
#ifdef __i386__
typedef ElfW(Rel) relocation_entry;
#define DT_RELOCATIONS      DT_REL
#define DT_RELOCATIONS_SIZE DT_RELSZ
#else
typedef ElfW(Rela) relocation_entry;
#define DT_RELOCATIONS      DT_RELA
#define DT_RELOCATIONS_SIZE DT_RELASZ
#endif

struct object {
   uintptr_t base;
   const ElfW(Sym) * symbols;
   const char *names;
   const relocation_entry *relocations;
   size_t relocation_count;

   /* The address range of the object's PT_GNU_RELRO segment, which the dynamic
    * linker makes read-only after it has applied the relocations.
    */
   uintptr_t read_only_start;

   uintptr_t read_only_end;
};

/* Converts an ELF address to a pointer. glibc makes the addresses in the
 * dynamic section absolute on most architectures, but on some they stay
 * relative to the base.
 */
static const void *
address_in(const struct object *object, uintptr_t value)
{
   /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
   return (const void *)(value < object->base ? object->base + value : value);
}

static void
read_dynamic_section(struct object *object, const ElfW(Dyn) * entry)
{
   for (; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == DT_SYMTAB)
         object->symbols = address_in(object, entry->d_un.d_ptr);
      else if (entry->d_tag == DT_STRTAB)
         object->names = address_in(object, entry->d_un.d_ptr);
      else if (entry->d_tag == DT_RELOCATIONS)
         object->relocations = address_in(object, entry->d_un.d_ptr);
      else if (entry->d_tag == DT_RELOCATIONS_SIZE)
         object->relocation_count =
            entry->d_un.d_val / sizeof(relocation_entry);
   }
}

static void
clear_slot(const struct object *object, any_function *slot)
{
   const uintptr_t page_B = sysconf(_SC_PAGESIZE);
   char *page = (char *)slot - (uintptr_t)slot % page_B;
   const bool is_protected = (uintptr_t)slot >= object->read_only_start &&
                             (uintptr_t)page + page_B <= object->read_only_end;

   if (mprotect(page, page_B, PROT_READ | PROT_WRITE) != 0)
      return;
   *slot = NULL;
   if (is_protected)
      mprotect(page, page_B, PROT_READ);
}

static void
unbind_if_ours(const struct object *object, const relocation_entry *relocation)
{
   const ElfW(Sym) *symbol = &object->symbols[SYMBOL_OF(relocation->r_info)];
   if (symbol->st_shndx != SHN_UNDEF ||
       ELF64_ST_BIND(symbol->st_info) != STB_WEAK)
      return;

   const struct hook *hook = intercept_find(object->names + symbol->st_name);
   any_function *slot =
      (any_function *)address_in(object, relocation->r_offset);
   if (hook && *slot == hook->entries[ROUTE_LINKER] &&
       !intercept_is_exported(hook))
      clear_slot(object, slot);
}

static int
visit_object(struct dl_phdr_info *info, size_t size_B, void *unused)
{
   struct object object = {.base = info->dlpi_addr};
   for (unsigned i = 0; i < info->dlpi_phnum; i++) {
      const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
      if (segment->p_type == PT_DYNAMIC)
         read_dynamic_section(&object, address_in(&object, segment->p_vaddr));
      if (segment->p_type == PT_GNU_RELRO) {
         object.read_only_start = object.base + segment->p_vaddr;
         object.read_only_end = object.read_only_start + segment->p_memsz;
      }
   }

   if (!object.symbols || !object.relocations)
      return 0;
   for (size_t i = 0; i < object.relocation_count; i++)
      unbind_if_ours(&object, &object.relocations[i]);
   return 0;
}

__attribute__((constructor)) static void
unbind_weak_references(void)
{
   dl_iterate_phdr(visit_object, NULL);
}
