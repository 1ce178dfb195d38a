/* SPDX-License-Identifier: MIT */

#include "shim/options.h"
#include "common/clock.h"
#include "common/log.h"
#include "i915/configs.h"
#include "i915/oa_buffer.h"
#include "i915/queue.h"
#include "i915/reset.h"
#include "i915/root.h"
#include "i915/scheduler.h"

#include <ctype.h>

#define MAX_TIME_NS (NS_PER_S * 3600 * 24 * 30)
#define MAX_SPEED   100000

enum kind {
   FLAG,

   /* An option that chooses between two possible behaviours of the hardware,
    * where the real one is not known. The option `unknowns` sets all of these
    * at once.
    */
   UNKNOWN,

   COUNT, /* a whole number or "all" */
   RANGE,
   TIME,
   CHOICE,
   TIMESTAMP,
   SETS,
};

struct key {
   const char *name;
   enum kind kind;
   uint64_t *field;
   void (*act)(uint64_t value);
   void (*act_on_set)(const struct known_set *set);
   const char *choices;
   uint64_t min, max;
};

static void set_unknowns(uint64_t harsh);

static void
set_paranoid(uint64_t value)
{
   root_write_number(SYSCTL_PARANOID, value);
}

static void
set_max_sample_rate(uint64_t rate_hz)
{
   root_write_number(SYSCTL_MAX_RATE, rate_hz);
}

static void
set_frequency(uint64_t mhz)
{
   root_write_number(CARD_DIR "/gt_cur_freq_mhz", mhz);
   root_write_number(CARD_DIR "/gt_act_freq_mhz", mhz);
   oa_trigger_report(REASON_CLOCK_RATIO);
}

static void
set_timestamp(uint64_t ticks)
{
   sim.timestamp_base =
      ticks - ticks_in(gpu.now_ns, device_timestamp_hz(sim.device));
}

static void
set_counters(uint64_t zero)
{
   oa.start_at_zero = zero;
   counters_rebase(zero);
}

static void
advance_clock(uint64_t duration_ns)
{
   /* Setting the simulated GPU's clock forward once may not be enough. If the
    * GPU goes idle on the way, the option idle_speed sets the clock back to
    * that moment, and it must be set forward again.
    */
   for (uint64_t target_ns = gpu.now_ns + duration_ns;
        gpu.now_ns < target_ns;) {
      clock_restart(target_ns, sim.clock_base.speed);
      scheduler_catch_up();
   }
}

static void
lose_reports_for(uint64_t duration_ns)
{
   oa.lose_from_ns = gpu.now_ns + options.lose_after_ns;
   oa.lose_until_ns = oa.lose_from_ns + duration_ns;
}

static void
arm_next_draw(uint64_t duration_ns)
{
   gpu.next_draw_from = queue.submitted + 1;
}

static void
start_desktop(uint64_t switches_per_s)
{
   oa_schedule_desktop(gpu.now_ns);
}

static void
queue_foreign_hang(uint64_t wanted)
{
   if (wanted) {
      struct request *request = request_create(JOB_HANG, NULL, NULL);
      queue_await_all(request);
      scheduler_submit(request);
   }
}

static void
reset_now(uint64_t wanted)
{
   if (wanted)
      reset_whole_gpu(gpu.job ? queue.running : NULL);
}

static void
arm_preemption(uint64_t nth)
{
   gpu.preempt_from = queue.submitted + 1;
}

static void
arm_reset(uint64_t nth_draw)
{
   gpu.reset_from = queue.submitted + 1;
}

#define FIELD(name, kind) #name, kind, .field = &options.name
#define TIME_FIELD(name)  #name, TIME, .field = &options.name##_ns

static const struct key keys[] = {
   {FIELD(fatal, FLAG)},
   {FIELD(capable, FLAG)},
   {FIELD(admin, FLAG)},
   {"paranoid", FLAG, .act = set_paranoid},
   {"max_sample_rate", RANGE, .act = set_max_sample_rate, .max = 6250000},
   {FIELD(revision, RANGE), .min = 1, .max = 7},
   {FIELD(ring, RANGE), .min = 1, .max = 1000000},

   {FIELD(speed, RANGE), .min = 1, .max = MAX_SPEED},
   {FIELD(idle_speed, RANGE), .max = MAX_SPEED},
   {"advance", TIME, .act = advance_clock},
   {FIELD(mhz, RANGE), .act = set_frequency, .min = 50, .max = 2000},
   {"timestamp", TIMESTAMP, .act = set_timestamp, .max = BIT(36) - 1},
   {TIME_FIELD(wrap_lead)},
   {"counters", CHOICE, .act = set_counters, .choices = "near-wrap|zero"},
   {FIELD(rates, CHOICE), .choices = "model|dense|worst"},
   {TIME_FIELD(draw_time)},
   {TIME_FIELD(next_draw), .act = arm_next_draw},
   {FIELD(long_count, COUNT)},
   {TIME_FIELD(long_time)},
   {TIME_FIELD(enable_cost)},
   {TIME_FIELD(context_cost)},

   {TIME_FIELD(write_gap)},
   {FIELD(lands_last, CHOICE), .choices = "post-sync|report"},
   {TIME_FIELD(timeslice)},
   {TIME_FIELD(heartbeat)},
   {TIME_FIELD(rival)},
   {FIELD(ctx_timestamp_crystal, FLAG)},
   {FIELD(ctx_timestamp_hz, RANGE), .max = 100000000},
   {FIELD(switch_report, CHOICE), .choices = "at-once|late|via-idle"},
   {TIME_FIELD(lite_restore)},
   {FIELD(preempt, COUNT), .act = arm_preemption},
   {FIELD(preempt_store, COUNT), .act = arm_preemption},
   {TIME_FIELD(preempt_for)},
   {TIME_FIELD(foreign)},
   {FIELD(desktop, RANGE), .act = start_desktop, .max = 100000},
   {FIELD(oa_held, FLAG)},
   {"add_set", SETS, .act_on_set = other_process_add_set},
   {"remove_set", SETS, .act_on_set = other_process_remove_set},
   {"reuse_id", SETS, .act_on_set = other_process_reuse_id},
   {"squat_set", SETS, .act_on_set = other_process_replace_set},
   {FIELD(race_open, CHOICE), .choices = "none|remove|reuse"},
   {FIELD(race_add, COUNT)},
   {FIELD(lose_reports, COUNT)},
   {FIELD(lose_every, COUNT)},
   {TIME_FIELD(lose_after)},
   {"lose_for", TIME, .act = lose_reports_for},
   {"lose_buffer", COUNT, .field = &oa_buffer.buffers_to_lose},
   {TIME_FIELD(report_delay)},
   {FIELD(mute, FLAG)},
   {FIELD(malformed, CHOICE),
    .choices = "none|zero-size|short|oversize|unknown-type|truncated"},
   {FIELD(eintr_reads, COUNT)},
   {FIELD(eintr_ioctls, COUNT)},
   {FIELD(eintr_every, COUNT)},
   {FIELD(reset, COUNT), .act = arm_reset},
   {FIELD(reset_batch, COUNT)},
   {"foreign_reset", FLAG, .act = queue_foreign_hang},
   {"full_reset", FLAG, .act = reset_now},
   {FIELD(fail_create, COUNT)},
   {FIELD(fail_map, COUNT)},
   {FIELD(fail_stream, COUNT)},
   {FIELD(fail_count, COUNT)},
   {FIELD(emfile_opens, COUNT)},

   {"unknowns", FLAG, .act = set_unknowns},
   {FIELD(restart_zeroes, UNKNOWN)},
   {FIELD(foreign_stops_timer, UNKNOWN)},
   {FIELD(foreign_rpc_dropped, UNKNOWN)},
   {FIELD(demoted_drops_writes, UNKNOWN)},
   {FIELD(oa_pointers_hidden, UNKNOWN)},
   {FIELD(rpc_off_hangs, UNKNOWN)},
   {FIELD(newest_waits, UNKNOWN)},
   {FIELD(idle_stops_clock, UNKNOWN)},
   {FIELD(resubmit_report, UNKNOWN)},
   {FIELD(rpc_lands_late, UNKNOWN)},
   {FIELD(reset_stops_oa, UNKNOWN)},
   {FIELD(foreign_rpc_hangs, UNKNOWN)},
   {FIELD(stall_misses_statistics, UNKNOWN)},
   {FIELD(a32_doubles, UNKNOWN)},
   {FIELD(oar_clock_global, UNKNOWN)},
   {FIELD(oag_reads_refused, UNKNOWN)},
   {FIELD(oag_clock_hidden, UNKNOWN)},
   {FIELD(blank_clock_runs, UNKNOWN)},
   {FIELD(ctx_timestamp_fast, UNKNOWN)},
   {FIELD(ctx_timestamp_jitter, UNKNOWN)},
   {FIELD(quick_switch, UNKNOWN)},
   {FIELD(gen4_shared_statistics, UNKNOWN)},
   {FIELD(gen4_srm_dropped, UNKNOWN)},
};

static void
set_unknowns(uint64_t harsh)
{
   for (unsigned i = 0; i < COUNT_OF(keys); i++) {
      if (keys[i].kind == UNKNOWN)
         *keys[i].field = harsh;
   }
}

void
options_set_defaults(void)
{
   options = (struct options){
      .revision = sim.device->verx10 >= 90 ? 7 : 5,
      .timeslice_ns = NS_PER_MS,
      .heartbeat_ns = 2500 * NS_PER_MS,
      .preempt_for_ns = NS_PER_MS,
      .ring = 1024,
      .speed = 1,
      .mhz = sim.device->max_mhz,
      .wrap_lead_ns = 100 * NS_PER_MS,
      .enable_cost_ns = 2 * NS_PER_MS,
      .context_cost_ns = 50 * NS_PER_US,
      .fail_count = 1,
   };
}

static bool
parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *value)
{
   char *end;
   errno = 0;
   *value = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
   return isdigit(*text) && !*end && !errno && *value >= min && *value <= max;
}

/* Parses a time such as "1.5ms". It does not use strtod(), because that would
 * expect the decimal separator of the program's locale.
 */
static bool
parse_time(const char *text, uint64_t *time_ns)
{
   static const struct {
      const char *name;
      uint64_t ns;
   } units[] = {
      {"ns", 1},       {"us", NS_PER_US},      {"ms", NS_PER_MS},
      {"s", NS_PER_S}, {"min", 60 * NS_PER_S}, {"h", 3600 * NS_PER_S}};

   if (!isdigit(*text))
      return false;

   double digits = 0, divisor = 1;
   for (; isdigit(*text); text++)
      digits = digits * 10 + (*text - '0');
   if (*text == '.') {
      for (text++; isdigit(*text); text++, divisor *= 10)
         digits = digits * 10 + (*text - '0');
   }

   for (unsigned i = 0; i < COUNT_OF(units); i++) {
      double ns = digits * units[i].ns / divisor;
      if (!strcmp(text, units[i].name) && ns <= MAX_TIME_NS) {
         *time_ns = (uint64_t)ns;
         return true;
      }
   }
   *time_ns = 0;
   return digits == 0 && !*text;
}

static bool
parse_choice(const char *text, const char *choices, uint64_t *index)
{
   for (*index = 0; *choices; ++*index) {
      size_t length = strcspn(choices, "|");
      if (length == strlen(text) && !strncmp(text, choices, length))
         return true;
      choices += length + (choices[length] == '|');
   }
   return false;
}

/* Parses "all", or the names or uuids of Intel's counter configurations joined
 * by "+". Sets bit i of *mask if the text selects element i of the array from
 * known_sets_of_device(). Returns false if a name or uuid is unknown.
 */
static bool
parse_sets(char *text, uint64_t *mask)
{
   unsigned count;
   const struct known_set *sets = known_sets_of_device(&count);

   *mask = 0;
   for (const char *name = text; name;) {
      size_t length = strcspn(name, "+");
      uint64_t found =
         length == 3 && !strncmp(name, "all", 3) ? BIT(count) - 1 : 0;
      for (unsigned i = 0; i < count; i++) {
         if ((length == strlen(sets[i].name) &&
              !strncmp(name, sets[i].name, length)) ||
             (length == UUID_LENGTH && !strncmp(name, sets[i].uuid, length)))
            found = BIT(i);
      }
      if (!found)
         return false;
      *mask |= found;
      name = name[length] ? name + length + 1 : NULL;
   }
   return true;
}

/* Parses an option's value into *value. Returns NULL on success, and otherwise
 * a description of the valid values, for the error message.
 */
static const char *
parse_value(const struct key *key, char *text, uint64_t *value)
{
   static char range[64];

   switch (key->kind) {
   case FLAG:
   case UNKNOWN:
      return parse_number(text, 0, 1, value) ? NULL : "0 or 1";
   case COUNT:
      *value = NEVER;
      return !strcmp(text, "all") || parse_number(text, 0, NEVER, value)
                ? NULL
                : "a whole number or all";
   case RANGE:
      snprintf(range, sizeof(range), "a whole number from %u to %u",
               (unsigned)key->min, (unsigned)key->max);
      return parse_number(text, key->min, key->max, value) ? NULL : range;
   case TIME:
      return parse_time(text, value)
                ? NULL
                : "a time of at most 720h, in ns, us, ms, s, min or h";
   case CHOICE:
      return parse_choice(text, key->choices, value) ? NULL : key->choices;
   case TIMESTAMP:
      if (parse_choice(text, "wrap32|wrap36", value)) {
         *value =
            BIT(*value ? 36 : 32) -
            ticks_in(options.wrap_lead_ns, device_timestamp_hz(sim.device));
         return NULL;
      }
      return parse_number(text, 0, key->max, value)
                ? NULL
                : "wrap32, wrap36 or a number of ticks below 2^36";
   case SETS:
      return parse_sets(text, value)
                ? NULL
                : "all, or symbols or uuids of this device's sets joined by +";
   }
   return NULL;
}

static void
act(const struct key *key, uint64_t value)
{
   if (key->field)
      *key->field = value;
   if (key->act)
      key->act(value);
   if (key->act_on_set) {
      unsigned count;
      const struct known_set *sets = known_sets_of_device(&count);
      for (unsigned i = 0; i < count; i++) {
         if (value & BIT(i))
            key->act_on_set(&sets[i]);
      }
   }
}

static char *
trim(char *text)
{
   while (isspace(*text))
      text++;
   for (size_t end = strlen(text); end && isspace(text[end - 1]); end--)
      text[end - 1] = '\0';
   return text;
}

static bool
visit_item(char *item, bool apply)
{
   const char *name = trim(strsep(&item, "="));
   if (!*name && !item)
      return true;

   for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
      if (strcmp(name, key->name) != 0)
         continue;

      uint64_t value = 0;
      char *text = item ? trim(item) : (char[]){""};
      const char *wanted = parse_value(key, text, &value);
      if (wanted) {
         fprintf(stderr, "crocus-sim: option %s takes %s, not '%s'\n", name,
                 wanted, text);
         return false;
      }
      if (apply)
         act(key, value);
      return true;
   }

   fprintf(stderr, "crocus-sim: unknown option '%s'; the options are", name);
   for (unsigned i = 0; i < COUNT_OF(keys); i++)
      fprintf(stderr, " %s", keys[i].name);
   fputc('\n', stderr);
   return false;
}

static bool
visit_items(const char *text, bool apply)
{
   size_t size_B = strlen(text) + 1;
   char *copy = memcpy(sim_alloc(size_B), text, size_B);

   bool valid = true;
   for (char *rest = copy; valid && rest;)
      valid = visit_item(strsep(&rest, ","), apply);

   free(copy);
   return valid;
}

bool
options_apply(const char *text)
{
   if (!visit_items(text, false))
      return false;

   scheduler_catch_up();
   if (log_begin("options", gpu.now_ns)) {
      log_text("text", text);
      log_end();
   }
   visit_items(text, true);
   scheduler_update_speed();
   scheduler_wake();
   return true;
}
