/* SPDX-License-Identifier: MIT */

#include "i915/root.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <inttypes.h>
#include <stdarg.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX "crocus-sim-root."
#define FOLDER_HINT      "; set CROCUS_SIM_ROOT to a new, writable folder"

const char *
root_path(char path[PATH_MAX], const char *format, ...)
{
   size_t length = strlen(kernel.root);
   memcpy(path, kernel.root, length + 1);

   va_list args;
   va_start(args, format);
   vsnprintf(path + length, PATH_MAX - length, format, args);
   va_end(args);
   return path;
}

FILE *
root_open(const char *path, const char *mode)
{
   FILE *file = fopen(path, mode);
   if (file || errno != EMFILE)
      return file;

   close(kernel.spare_fd);
   kernel.spare_fd = -1;
   file = fopen(path, mode);
   if (!file)
      kernel.spare_fd = eventfd(0, EFD_CLOEXEC);
   return file;
}

int
root_close(FILE *file)
{
   int result = fclose(file);
   if (kernel.spare_fd < 0)
      kernel.spare_fd = eventfd(0, EFD_CLOEXEC);
   return result;
}

static void
make_parents(char *path)
{
   for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
      *slash = '\0';
      mkdir(path, 0777);
      *slash = '/';
   }
}

/* Writes one of the simulated device's files. `name` is its path inside the
 * simulator's folder. A temporary file is renamed into place, so that no other
 * process can read a half-written file.
 */
void
root_write(const char *name, const void *bytes, size_t size_B)
{
   char path[PATH_MAX], temporary[PATH_MAX];
   root_path(path, "%s", name);
   root_path(temporary, "/draft.%d", sim.pid);

   FILE *file = root_open(temporary, "we");
   if (!file || fwrite(bytes, 1, size_B, file) != size_B ||
       root_close(file) != 0)
      sim_die("cannot write %s: %s" FOLDER_HINT, temporary, strerror(errno));

   if (rename(temporary, path) != 0) {
      make_parents(path);
      if (rename(temporary, path) != 0)
         sim_die("cannot write %s: %s" FOLDER_HINT, path, strerror(errno));
   }
}

static void PRINTF(3, 4)
   write_text(const char *dir, const char *name, const char *format, ...)
{
   char path[PATH_MAX], text[256];
   snprintf(path, sizeof(path), "%s%s", dir, name);

   va_list args;
   va_start(args, format);
   vsnprintf(text, sizeof(text), format, args);
   va_end(args);
   root_write(path, text, strlen(text));
}

void
root_write_number(const char *name, uint64_t value)
{
   write_text("", name, "%" PRIu64 "\n", value);
}

uint64_t
root_read_number(const char *name, uint64_t missing)
{
   char path[PATH_MAX], text[32];
   FILE *file = root_open(root_path(path, "%s", name), "re");
   if (!file)
      return missing;

   uint64_t value =
      fgets(text, sizeof(text), file) ? strtoull(text, NULL, 0) : missing;
   root_close(file);
   return value;
}

static void
make_link(const char *dir, const char *name, const char *target)
{
   char path[PATH_MAX];
   root_path(path, "%s%s", dir, name);
   make_parents(path);
   if (symlink(target, path) != 0 && errno != EEXIST)
      sim_die("cannot make %s: %s" FOLDER_HINT, path, strerror(errno));
}

static void
make_folder(const char *name)
{
   char path[PATH_MAX];
   root_path(path, "%s/", name);
   make_parents(path);
}

static void
make_node(const char *name, unsigned minor)
{
   char dir[128], target[160], number[16];
   snprintf(dir, sizeof(dir), PCI_DIR "/drm/%s", name);
   snprintf(target, sizeof(target), "../..%s", dir + strlen("/sys"));
   snprintf(number, sizeof(number), "%u:%u", DRM_MAJOR, minor);

   write_text("/dev/dri/", name, "%s", "");
   write_text(dir, "/dev", "%s\n", number);
   write_text(dir, "/uevent", "MAJOR=%u\nMINOR=%u\nDEVNAME=dri/%s\n", DRM_MAJOR,
              minor, name);
   make_link(dir, "/device", "../../../" PCI_SLOT);
   make_link("/sys/class/drm/", name, target);
   make_link("/sys/dev/char/", number, target);
}

static void
populate(void)
{
   const struct device *device = sim.device;
   const uint16_t config_space[32] = {
      0x8086,       device->pci_id, [4] = device->revision,
      [5] = 0x0300, [22] = 0x8086,  device->pci_id};

   make_node("card0", 0);
   make_node("renderD128", RENDER_MINOR);
   char driver_dir[64];
   snprintf(driver_dir, sizeof(driver_dir), "/sys/bus/pci/drivers/%s",
            device_kernel_driver(device));
   make_folder(driver_dir);
   snprintf(driver_dir, sizeof(driver_dir), "../../../bus/pci/drivers/%s",
            device_kernel_driver(device));
   make_link(PCI_DIR, "/subsystem", "../../../bus/pci");
   make_link(PCI_DIR, "/driver", driver_dir);
   make_link("/sys/bus/pci/devices/", PCI_SLOT,
             "../../../devices/pci0000:00/" PCI_SLOT);

   root_write(PCI_DIR "/config", config_space, sizeof(config_space));
   write_text(PCI_DIR, "/vendor", "0x8086\n");
   write_text(PCI_DIR, "/subsystem_vendor", "0x8086\n");
   write_text(PCI_DIR, "/subsystem_device", "0x%04x\n", device->pci_id);
   write_text(PCI_DIR, "/revision", "0x%02x\n", device->revision);
   write_text(PCI_DIR, "/uevent",
              "DRIVER=%s\nPCI_ID=8086:%04X\nPCI_SLOT_NAME=%s\n",
              device_kernel_driver(device), device->pci_id, PCI_SLOT);

   if (device->verx10 >= 60 && !(device->flags & DEVICE_XE)) {
      root_write_number(CARD_DIR "/gt_min_freq_mhz", device->min_mhz);
      root_write_number(CARD_DIR "/gt_RPn_freq_mhz", device->min_mhz);
      root_write_number(CARD_DIR "/gt_max_freq_mhz", device->max_mhz);
      root_write_number(CARD_DIR "/gt_RP0_freq_mhz", device->max_mhz);
      root_write_number(CARD_DIR "/gt_boost_freq_mhz", device->max_mhz);
      root_write_number(CARD_DIR "/gt_cur_freq_mhz", device->max_mhz);
      root_write_number(CARD_DIR "/gt_act_freq_mhz", device->max_mhz);
   }
   if (device->chipset)
      make_folder(CARD_DIR "/metrics");
   root_write_number(SYSCTL_PARANOID, 0);
   root_write_number(SYSCTL_MAX_RATE, 100000);

   /* Write this file last, because root_create() takes its presence to mean
    * that all the simulated device's files have been written.
    */
   write_text(PCI_DIR, "/device", "0x%04x\n", device->pci_id);
}

/* Takes or releases one of the locks that processes with a shared simulated
 * device use. Each is an fcntl() lock on one byte of the file `fd`, so Linux
 * releases it when the process ends, even in a crash.
 */
static bool
lock_byte(int fd, enum root_lock lock, int command, short type)
{
   struct flock range = {.l_type = type, .l_start = lock, .l_len = 1};
   int result;
   do
      result = fcntl(fd, command, &range);
   while (result != 0 && errno == EINTR);
   return result == 0;
}

bool
root_lock(enum root_lock lock, bool wait)
{
   return lock_byte(kernel.lock_fd, lock, wait ? F_SETLKW : F_SETLK, F_WRLCK);
}

void
root_unlock(enum root_lock lock)
{
   lock_byte(kernel.lock_fd, lock, F_SETLK, F_UNLCK);
}

static int
remove_entry(const char *path, const struct stat *status, int type,
             struct FTW *walk)
{
   remove(path);
   return 0;
}

static void
remove_tree(const char *path)
{
   nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Deletes the temporary folders of simulated device files that were left behind
 * by processes that crashed or called exec(). The process that created a folder
 * holds the lock LOCK_OWNER on the folder's file "lock", so a folder is
 * abandoned if that lock can be taken. It is an open file description (OFD)
 * lock. Unlike a plain fcntl() lock, it cannot be taken again through another
 * descriptor in the same process, so it also protects the folder from a second
 * copy of the simulator there.
 */
static void
remove_abandoned_roots(const char *temporary_dir)
{
   char pattern[PATH_MAX];
   glob_t found;
   snprintf(pattern, sizeof(pattern), "%s/" TEMPORARY_PREFIX "*/lock",
            temporary_dir);
   if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
      return;

   for (size_t i = 0; i < found.gl_pathc; i++) {
      char *path = found.gl_pathv[i];
      struct stat status;
      int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
      if (fd < 0)
         continue;

      /* Skip a folder whose lock file is empty. The process that creates a
       * folder makes that file non-empty only after locking it. An empty file
       * may therefore belong to a live process that has not taken its lock yet.
       */
      if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
          status.st_size && lock_byte(fd, LOCK_OWNER, F_OFD_SETLK, F_WRLCK)) {
         *strrchr(path, '/') = '\0';
         remove_tree(path);
      }
      close(fd);
   }
   globfree(&found);
}

static void
choose_folder(void)
{
   const char *shared = getenv("CROCUS_SIM_ROOT");
   char path[PATH_MAX], resolved[PATH_MAX];

   if (shared && *shared) {
      snprintf(path, sizeof(path), "%s/", shared);
      make_parents(path);
   } else {
      const char *temporary_dir = getenv("TMPDIR");
      if (!temporary_dir || !*temporary_dir)
         temporary_dir = P_tmpdir;
      remove_abandoned_roots(temporary_dir);
      snprintf(path, sizeof(path), "%s/" TEMPORARY_PREFIX "XXXXXX",
               temporary_dir);
      if (!mkdtemp(path))
         sim_die("cannot make a folder in %s: %s" FOLDER_HINT, temporary_dir,
                 strerror(errno));
   }

   if (!realpath(path, resolved))
      sim_die("cannot use the folder %s: %s" FOLDER_HINT, path,
              strerror(errno));
   if (strlen(resolved) >= sizeof(kernel.root) || !strcmp(resolved, "/"))
      sim_die(
         "cannot use the folder %s: its path is too long, or is /" FOLDER_HINT,
         path);

   memcpy(kernel.root, resolved, strlen(resolved) + 1);
   kernel.owns_root = !shared || !*shared;
}

static ino_t
find_node(const char *name)
{
   char path[PATH_MAX];
   struct stat status;
   if (stat(root_path(path, "/dev/dri/%s", name), &status) != 0)
      sim_die("cannot find %s: %s" FOLDER_HINT, path, strerror(errno));

   kernel.node_device = status.st_dev;
   return status.st_ino;
}

void
root_create(void)
{
   char path[PATH_MAX];
   choose_folder();

   kernel.lock_fd =
      open(root_path(path, "/lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
   if (kernel.lock_fd < 0 || !root_lock(LOCK_CONFIGS, true) ||
       (kernel.owns_root &&
        (!lock_byte(kernel.lock_fd, LOCK_OWNER, F_OFD_SETLKW, F_WRLCK) ||
         ftruncate(kernel.lock_fd, 1) != 0)))
      sim_die("cannot lock %s: %s" FOLDER_HINT, path, strerror(errno));

   kernel.spare_fd = eventfd(0, EFD_CLOEXEC);
   uint64_t pci_id = root_read_number(PCI_DIR "/device", 0);
   if (pci_id == 0)
      populate();
   else if (pci_id != sim.device->pci_id)
      sim_die("CROCUS_SIM_ROOT: %s belongs to another device than %s; use a "
              "separate folder for each device",
              kernel.root, sim.device->name);
   root_unlock(LOCK_CONFIGS);

   kernel.render_inode = find_node("renderD128");
   kernel.card_inode = find_node("card0");
}

void
root_remove(void)
{
   /* The simulator's stat() recognises its device nodes by their inode numbers,
    * and a card_inode of 0 turns that recognition off. It must be off once the
    * folder with the nodes is deleted. The file system may then give their
    * numbers to other files, which a stat() from a later destructor must not
    * report as a GPU.
    */
   if (kernel.owns_root) {
      kernel.card_inode = 0;
      remove_tree(kernel.root);
   }
   kernel.owns_root = false;
}
