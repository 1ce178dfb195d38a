<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  Counters about the measurement itself.
-->
<metrics>
  <group name="Monitor Status" kind="status">
    <counter symbol_name="ResultStatus" name="Result Status"
             description="0 if the measurement is exact. Any other value names the cause of a failure; the counters that it cost read 0."
             data_type="uint64" units="number" semantic_type="raw" additive="false"
             equation="STATUS 0 READ"/>
    <counter symbol_name="WallTime" name="Wall Time"
             description="Time from the first snapshot to the last, including the gaps between batches."
             data_type="uint64" units="ns" semantic_type="duration"
             equation="WALL_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
    <counter symbol_name="SpanCount" name="Span Count"
             description="Spans that the measurement adds up. A span lies within one batch."
             data_type="uint64" units="spans" semantic_type="event"
             equation="SPANS 0 READ"/>
  </group>
</metrics>
