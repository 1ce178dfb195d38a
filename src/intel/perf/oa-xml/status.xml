<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  Counters about the measurement itself.
-->
<metrics>
  <group name="Monitor Status" kind="status">
    <counter symbol_name="ResultStatus" name="Result Status"
             description="0 if the measurement is exact. Any other value names the cause of a
                          failure, and the counters that were lost read 0."
             data_type="uint64" units="number" semantic_type="raw" additive="false"
             equation="STATUS 0 READ"/>
    <counter symbol_name="WallTime" name="Wall Time"
             description="Time from the start of the measurement on the GPU to its end, including
                          the gaps between batches."
             data_type="uint64" units="ns" semantic_type="duration"
             equation="WALL_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
    <counter symbol_name="SpanCount" name="Span Count"
             description="Number of pieces (spans) that the measurement is the sum of: one for
                          each batch that it covers."
             data_type="uint64" units="spans" semantic_type="event"
             equation="SPANS 0 READ"/>
  </group>
</metrics>
