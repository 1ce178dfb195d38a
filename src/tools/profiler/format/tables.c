/* SPDX-License-Identifier: MIT */

#include "tables.h"

#include "profiler/api/apis.h"

/* Each array of struct member below says how one struct is stored in JSON. The
 * macro T names that struct, and is redefined as needed. SAME is for a field
 * that has the same name in the file as in the struct.
 */
#define AT(field)        FIELD_OF(struct T, field)
#define SAME(field)      #field, AT(field)
#define FLAG(field)      offsetof(struct T, field), MEMBER_FLAG
#define LINES(field)     #field, offsetof(struct T, field), MEMBER_LINES
#define ITEMS(of, table) .members = (table), .item_B = sizeof(struct of)

/* clang-format off */
#define T context
static const struct member context_members[] = {
   {"context", AT(number)}, {SAME(process)}, {"api", AT(api_name)},
   {SAME(device)}, {SAME(driver)}, {"software", FLAG(is_software), LEFT_OUT},
   {SAME(driver_used), LEFT_OUT}, {"counter_module", FLAG(has_module), LEFT_OUT},
   {"simulated", FLAG(is_simulated), LEFT_OUT}, {SAME(queue_family), LEFT_OUT},
   {SAME(queue_index), LEFT_OUT}, {SAME(label), LEFT_OUT}, {0},
};
#undef T

#define T shader
static const struct member shader_members[] = {
   {SAME(context)}, {SAME(program)}, {SAME(label)}, {SAME(stage), AS_NULL},
   {SAME(simd_width)}, {SAME(instructions)}, {SAME(spills)}, {SAME(fills)},
   {SAME(message)}, {"key", AT(code_key), LEFT_OUT}, {0},
};
#undef T

#define T source
static const struct member source_members[] = {{SAME(stage)}, {SAME(text)}, {0}};
#undef T

#define T texture
static const struct member texture_members[] = {
   {SAME(unit)}, {SAME(name)}, {SAME(label)}, {SAME(target)}, {SAME(width)},
   {SAME(height)}, {SAME(depth)}, {SAME(format)}, {SAME(min_filter)}, {0},
};
#undef T

#define T target
static const struct member target_members[] = {
   {SAME(format)}, {SAME(width)}, {SAME(height)}, {SAME(samples)}, {0},
};
#undef T

#define T draw_state
const struct member state_members[] = {
   {SAME(target), .members = target_members}, {SAME(viewport)},
   {SAME(blending), AS_FALSE}, {"depth_test", AT(tests_depth)},
   {SAME(textures), ITEMS(texture, texture_members)}, {0},
};
#undef T

#define T platform
static const struct member platform_members[] = {
   {"platform", AT(number)}, {SAME(name)}, {SAME(vendor)}, {SAME(version)}, {0},
};
#undef T

#define LOAD {"commands", AT(load.commands)}, {"busy_ns", AT(load.busy_ns)},   \
             {"busy_share", AT(load.busy_share)}

#define T device
static const struct member device_members[] = {
   {"device", AT(number)}, {SAME(platform)}, {SAME(name)}, {SAME(vendor)},
   {SAME(type)}, {SAME(version)}, {SAME(driver_version)}, {SAME(address_bits)},
   {SAME(compute_units)}, {SAME(max_work_group)},
   {"global_memory", AT(global_memory_B)}, {"local_memory", AT(local_memory_B)},
   LOAD, {0},
};
#undef T

#define T queue
static const struct member one_queue_members[] = {
   {"queue", AT(number)}, {SAME(device)}, {SAME(process)},
   {"out_of_order", AT(is_out_of_order)}, LOAD, {"api", AT(api_name)}, {0},
};
#undef T

#define T build
static const struct member build_members[] = {
   {"program", AT(number)}, {SAME(process)}, {SAME(call)}, {SAME(succeeded)},
   {SAME(start_ns)}, {"build_time_ns", AT(duration_ns)}, {SAME(options)},
   {SAME(source), AS_NULL}, {SAME(same_source_as)}, {"key", AT(code_key)},
   {SAME(thread)}, {0},
};
#undef T

#define T memory_limit
static const struct member limit_members[] = {{SAME(gb_s)}, {SAME(source)}, {0}};
#undef T

#define T profile
const struct member profile_members[] = {
   {SAME(command)}, {"device", AT(first.device)}, {"driver", AT(first.driver)},
   {"driver_used", AT(first.driver_used), AS_NULL}, {"api", AT(first.api_name), AS_NULL},
   {"counter_module", FLAG(first.has_module)}, {"simulated", AT(is_simulated)},
   {"per", AT(options.level), .names = level_names}, {SAME(replay_passes)},
   {"runs", AT(run_count)}, {SAME(exit_status)}, {SAME(signal)},
   {SAME(lost_rows)}, {"complete", AT(is_complete)}, {SAME(problems)},
   {SAME(warnings)}, {SAME(known_faults)}, {SAME(notes)},
   {"start_monotonic_ns", AT(start_ns)},
   {SAME(every)}, {SAME(every_from)}, {"timed_capture", AT(is_timed_capture)},
   {"sources_left_out", AT(hides_sources)},
   {SAME(memory_limit), .members = limit_members},
   {SAME(contexts), ITEMS(context, context_members)},
   {SAME(shaders), ITEMS(shader, shader_members)},
   {SAME(states), ITEMS(draw_state, state_members)}, {0},
};

const struct member plan_members[] = {
   {SAME(command)}, {SAME(warnings)}, {SAME(notes)}, {SAME(known_faults)},
   {SAME(is_timed_capture)},
   {SAME(is_cut_short)}, {SAME(hides_sources)}, {SAME(system_has_module)},
   {SAME(memory_limit), .members = limit_members}, {0},
};

const struct member queue_members[] = {
   {SAME(platforms), ITEMS(platform, platform_members)},
   {SAME(devices), ITEMS(device, device_members)},
   {SAME(queues), ITEMS(queue, one_queue_members)},
   {"programs", AT(builds), ITEMS(build, build_members)}, {0},
};
#undef T

#define T metric
const struct member metric_members[] = {
   {"name", AT(symbol), AS_NULL}, {"display_name", AT(name), AS_NULL},
   {SAME(unit), AS_NULL}, {SAME(description)}, {"additive", AT(is_additive)},
   {"providers", offsetof(struct T, providers), MEMBER_BITS, .names = provider_names},
   {"replay_pass", AT(round)}, {SAME(origin), .names = origin_names},
   {SAME(group)}, {"raw", AT(is_raw)}, {"equation", AT(equation_text), AS_NULL},
   {SAME(weight), AS_NULL}, {SAME(expression), AS_NULL}, {0},
};

const struct member queue_metric_members[] = {
   {"name", AT(symbol)}, {SAME(unit)}, {SAME(description)}, {0},
};
#undef T

#define T flag
const struct member flag_members[] = {
   {SAME(status)}, {"rows", AT(count)}, {SAME(explanation)}, {0},
};
#undef T

#define T row
const struct member row_members[] = {
   {SAME(frame)}, {SAME(pass)}, {SAME(draw)}, {SAME(context)}, {SAME(call)},
   {SAME(program)}, {SAME(label)}, {SAME(group)}, {SAME(framebuffer)},
   {SAME(framebuffer_label)}, {"draws", AT(draw_count)}, {SAME(start_ns)},
   {SAME(status)}, {SAME(call_number)}, {SAME(compile_ns)},
   {SAME(bottleneck), .names = bottleneck_names}, {SAME(state)},
   {"program_id", AT(ids[TOTAL_PROGRAM])}, {"pass_id", AT(ids[TOTAL_PASS])},
   {"group_id", AT(ids[TOTAL_GROUP])}, {"draw_id", AT(ids[TOTAL_DRAW])},
   {SAME(thread)}, {SAME(named_vertices)}, {0},
};

const struct member context_row_members[] = {
   {"api", AT(api_name)}, {SAME(queue)}, {SAME(device_start_ns)}, {0},
};

const struct member queue_row_members[] = {
   {"api", AT(api_name)}, {SAME(kind), .names = work_kind_names},
   {SAME(direction), AS_NULL}, {SAME(queue)}, {SAME(device_start_ns)},
   {SAME(wait_start_ns)}, {SAME(global_size)}, {SAME(local_size)},
   {SAME(released_ns)}, {"kernel_id", AT(ids[TOTAL_KERNEL])},
   {SAME(wait_thread)}, {0},
};
#undef T

#define T culprit
static const struct member culprit_members[] = {
   {SAME(text), AS_NULL}, {SAME(call)}, {SAME(program)}, {SAME(label)},
   {"bytes", AT(size_B)}, {SAME(time_ns)}, {SAME(call_number)},
   {"key", AT(code_key)}, {SAME(function), AS_NULL}, {SAME(module), AS_NULL},
   {SAME(file), AS_NULL}, {SAME(line)}, {SAME(thread)},
   {SAME(thread_name), AS_NULL}, {LINES(callers)}, {LINES(candidates)}, {0},
};
#undef T

#define T function_total
const struct member function_total_members[] = {
   {"function", AT(name)}, {SAME(module)}, {SAME(file), AS_NULL}, {SAME(line)},
   {SAME(thread)}, {SAME(thread_name)}, {SAME(share)}, {SAME(time_ns)},
   {SAME(mean_ns)}, {SAME(driver_ns)}, {SAME(inclusive_ns)},
   {"samples", AT(sample_count)}, {0},
};
#undef T

#define T frame
#define OF_ROW(field) #field, AT(row.field)
#define NUMBER_AND_TIME {OF_ROW(frame)}, {"frame_time_ns", AT(frame_ns)}
#define JUDGEMENT {SAME(rank_ns)}, {SAME(cause), .names = cause_names},        \
   {"hitch", AT(is_hitch)}, {SAME(culprit), .members = culprit_members}

const struct member frame_members[] = {
   NUMBER_AND_TIME, {OF_ROW(context)}, {"contexts", AT(context_count)}, {SAME(window)},
   {"draws", AT(row.draw_count)}, {OF_ROW(start_ns)}, {OF_ROW(status)},
   JUDGEMENT, {SAME(cause_ns), .names = cause_names},
   {SAME(bottleneck_ns), .names = bottleneck_names},
   {SAME(time_ns), AS_NULL, activity_names}, {"upload_bytes", AT(upload_B)},
   {"readback_bytes", AT(readback_B)}, {OF_ROW(call_number)},
   {OF_ROW(compile_ns)}, {SAME(measuring_ns)}, {SAME(untimed_rows)},
   {OF_ROW(thread)}, {0},
};

const struct member repeated_frame_members[] = {
   {SAME(run)}, NUMBER_AND_TIME, {OF_ROW(status)}, {SAME(window)}, {0},
};

const struct member slow_frame_members[] = {
   NUMBER_AND_TIME, {"gpu_time_ns", AT(gpu_ns)}, JUDGEMENT, {0},
};
#undef T

#define T experiment
static const struct member left_out_members[] = {{SAME(left_out), AS_NULL}, {0}};
static const struct member experiment_members[] = {
   {SAME(whole_ns)}, {SAME(without_pixels_ns)}, {SAME(tiny_textures_ns)},
   {SAME(geometry)}, {SAME(sampler)}, {SAME(fragment)}, {SAME(speaks_for)}, {0},
};
#undef T

#define T total
#define PLACE {OF_ROW(context)}, {OF_ROW(pass)}, {OF_ROW(draw)}, {OF_ROW(call)}, \
   {OF_ROW(program)}, {OF_ROW(framebuffer)}, {SAME(name)}, {SAME(label)}
#define TOTAL {SAME(total)}, MISSING
#define MISSING {"missing_rows", AT(missing_count)}
#define TABLE(...) ((const struct member[]){__VA_ARGS__, {0}})

const struct total_table total_tables[] = {
   [TOTAL_PASS] = {"passes", TABLE(PLACE), TABLE(TOTAL)},
   [TOTAL_PROGRAM] = {"programs",
      TABLE({OF_ROW(context)}, {OF_ROW(program)}, {SAME(label)}),
      TABLE(TOTAL, {"key", AT(row.code_key)},
            {SAME(sources), ITEMS(source, source_members)})},
   [TOTAL_GROUP] = {"groups", TABLE({"group", AT(name)}), TABLE(TOTAL)},
   [TOTAL_DRAW] = {"draws",
      TABLE(PLACE, {"program_id", AT(row.ids[TOTAL_PROGRAM])},
            {"pass_id", AT(row.ids[TOTAL_PASS])},
            {"group_id", AT(row.ids[TOTAL_GROUP])}, {OF_ROW(named_vertices)},
            {OF_ROW(state)},
            /* Both entries write the JSON member "experiment". The first gives
             * the reason why --explain, which times a draw again with parts of
             * its work removed, skipped this draw. The second overwrites it if
             * the experiment has times.
             */
            {SAME(experiment), .members = left_out_members},
            {SAME(experiment), LEFT_OUT, .members = experiment_members}),
      TABLE(TOTAL)},
};

const struct member costliest_members[] = {
   {SAME(id)}, {SAME(share)}, {SAME(percent)}, {SAME(count)},
   {"frames", AT(frame_count)}, TOTAL, {SAME(mean)},
   {"worst_frame", AT(row.frame)}, {OF_ROW(call_number)},
   {SAME(bottleneck), .names = bottleneck_names}, {0},
};

static const struct member kernel_members[] = {
   {SAME(name)}, {OF_ROW(program)}, {SAME(count)}, {"total_ns", AT(total)},
   {"mean_ns", AT(mean)}, {"min_ns", AT(least)},
   {"max_ns", AT(known[KNOWN_GPU_TIME])}, {SAME(share)},
   {"queue_ns", AT(sums[KNOWN_QUEUE_TIME])}, {"host_ns", AT(sums[KNOWN_CPU_TIME])},
   {OF_ROW(global_size)}, {OF_ROW(local_size)},
   {"local_memory", AT(known[KNOWN_LOCAL_MEMORY])},
   {"private_memory", AT(known[KNOWN_PRIVATE_MEMORY])},
   {"max_work_group", AT(known[KNOWN_MAX_WORK_GROUP])},
   {"preferred_multiple", AT(known[KNOWN_PREFERRED_MULTIPLE])},
   {SAME(advice), AS_NULL}, MISSING, {SAME(id)}, {"key", AT(row.code_key)}, {0},
};

static const struct member transfer_members[] = {
   {"direction", AT(name)}, {SAME(count)}, {"bytes", AT(sums[KNOWN_BYTES])},
   {"total_ns", AT(total)}, {"bytes_per_second", AT(rate)}, MISSING, {0},
};
#undef T

#define T verdict
const struct member queue_verdict_members[] = {
   {SAME(bottleneck)}, {SAME(reason)}, {SAME(figures)},
   {SAME(culprit), .members = culprit_members}, {0},
};

const struct member verdict_members[] = {
   {SAME(cause), .names = cause_names}, {SAME(bottleneck)},
   {SAME(gpu_bottleneck)}, {SAME(reason)}, {SAME(figures)},
   {"modelled", AT(is_modelled)}, {"hitches", AT(hitch_count)},
   {SAME(hitch_cause), .names = cause_names}, {0},
};
#undef T

#define T queue_totals
const struct member run_totals_members[] = {
   {SAME(commands)}, {SAME(timed_commands)},
   {"flagged", AT(flags), ITEMS(flag, flag_members)}, {SAME(span_ns)},
   {SAME(kernels), ITEMS(total, kernel_members)},
   {SAME(transfers), ITEMS(total, transfer_members)}, {0},
};

const struct member first_run_members[] = {
   {SAME(time_ns), .names = queue_activity_names}, {SAME(build_ns)},
   {SAME(waits)}, {SAME(wait_ns)},
   {SAME(verdict), .members = queue_verdict_members}, {0},
};
#undef T
/* clang-format on */

json_t *
columns_write(json_t *object, const struct columns *columns)
{
   json_t *inputs = json_array();
   FOR_EACH(const struct metric, input, columns->inputs)
      json_array_append_new(inputs, json_string(input->symbol));
   json_object_set_new(object, "metrics",
                       list_write(metric_members, columns->metrics));
   json_object_set_new(object, "inputs", inputs);
   return object;
}

static bool
read_metric(struct profile *profile, const json_t *object)
{
   struct metric *metric =
      list_add(profile->columns.metrics, (struct metric){0});
   members_read(object, metric_members, metric, NULL);
   if (!metric->symbol || !metric->name || !metric->unit ||
       !json_is_boolean(json_object_get(object, "additive")))
      return false;

   if ((int)metric->origin == NONE)
      metric->origin = metric_origin(metric, profile->is_simulated);
   if (!metric->equation_text)
      return !metric->expression;
   metric->equation =
      equation_parse(metric->equation_text, profile->columns.inputs->len);
   return metric->equation &&
          (metric->expression || metric->equation->inputs->len);
}

bool
columns_read(struct profile *profile, const json_t *object)
{
   size_t i;
   const json_t *item;
   json_array_foreach(json_object_get(object, "inputs"), i, item) {
      if (!json_is_string(item))
         return false;
      list_add(profile->columns.inputs,
               (struct metric){.symbol = text_keep(json_string_value(item))});
   }
   json_array_foreach(json_object_get(object, "metrics"), i, item) {
      if (!read_metric(profile, item))
         return false;
   }
   const struct api *api = apis_named(profile->first.api_name, context_api);
   columns_settle(&profile->columns, api->context_name ? api : context_api);
   return profile->columns.metrics->len > 0;
}

bool
field_name_is_taken(const char *name)
{
   /* The outputs' field names that the loops below do not cover: the extra
    * columns of a .csv file, and the arguments of a frame in a .trace.json
    * file.
    */
   static const char *const others[] = {"device",  "driver",  "simulated",
                                        "units",   "origins", "cause",
                                        "culprit", NULL};
   g_autofree char *lower = g_ascii_strdown(name, -1);

   bool is_taken = g_strv_contains(others, lower);
   for (const struct member *member = row_members; member->name; member++)
      is_taken |= g_str_equal(member->name, lower);
   for (const struct member *member = queue_row_members; member->name; member++)
      is_taken |= g_str_equal(member->name, lower);
   for (const struct metric *metric = queue_api->metrics; metric->symbol;
        metric++)
      is_taken |= g_str_equal(metric->symbol, lower);
   return is_taken;
}
