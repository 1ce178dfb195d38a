<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  Metrics that have the same name on every GPU. A platform uses the first alternative
  equation for which it has all the counters. If there is none, it does not offer the
  metric.
-->
<metrics>
  <group name="Portable Metrics" kind="derived">
    <counter symbol_name="gpu_time"
             description="Time that the GPU spent on the measured work."
             data_type="uint64" units="ns" semantic_type="duration"
             equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
    <counter symbol_name="gpu_cycles"
             description="GPU clock cycles during the measured work."
             data_type="uint64" units="cycles" semantic_type="event"
             equation="$GpuCoreClocks"/>
    <counter symbol_name="vertices"
             description="Vertices submitted."
             data_type="uint64" units="vertices" semantic_type="event"
             equation="$IaVertices"/>
    <counter symbol_name="primitives"
             description="Primitives submitted."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="$IaPrimitives"/>
    <counter symbol_name="fragments"
             description="Fragments shaded."
             data_type="uint64" units="fragments" semantic_type="event"
             equation="$PsInvocations"/>
    <!--
      Gen11 has VsEuActive too, but we do not use it on that generation: no metric set has
      both that counter and those for memory traffic.
    -->
    <counter symbol_name="vertex_cycles"
             description="Cycles in which the average execution unit (EU) ran vertex shaders. From
                          Gen8 this is a lower bound, because only one arithmetic pipe is counted:
                          the busier of two, and on Gen12 the floating-point pipe."
             data_type="uint64" units="cycles" semantic_type="event">
      <alternative chipset="HSW" equation="$VsEuActive $GpuCoreClocks FMUL 100 FDIV"/>
      <alternative equation="$VsFpu0Active $VsFpu1Active FMAX $GpuCoreClocks FMUL 100 FDIV"/>
      <alternative equation="$VsFpuActive $GpuCoreClocks FMUL 100 FDIV"/>
    </counter>
    <counter symbol_name="fragment_cycles"
             description="Cycles in which the average execution unit (EU) ran fragment shaders.
                          From Gen8 this is a lower bound, because only one arithmetic pipe is
                          counted: the busier of two, and on Gen12 the floating-point pipe."
             data_type="uint64" units="cycles" semantic_type="event">
      <alternative chipset="HSW" equation="$PsEuActive $GpuCoreClocks FMUL 100 FDIV"/>
      <alternative equation="$PsFpu0Active $PsFpu1Active FMAX $GpuCoreClocks FMUL 100 FDIV"/>
      <alternative equation="$PsFpuActive $GpuCoreClocks FMUL 100 FDIV"/>
    </counter>
    <counter symbol_name="texels"
             description="Texels that the samplers returned. Haswell counts only those of the
                          finest mipmap level."
             data_type="uint64" units="texels" semantic_type="event"
             equation="$SamplerTexels"/>
    <counter symbol_name="memory_read_bytes"
             description="Bytes that the GPU read from outside its own caches. The last-level cache may have served them."
             data_type="uint64" units="bytes" semantic_type="throughput"
             equation="$GtiReadThroughput"/>
    <counter symbol_name="memory_write_bytes"
             description="Bytes that the GPU wrote to outside its own caches."
             data_type="uint64" units="bytes" semantic_type="throughput"
             equation="$GtiWriteThroughput"/>
    <counter symbol_name="fragments_per_primitive"
             description="Fragments shaded for each primitive submitted."
             data_type="float" units="number" semantic_type="ratio"
             equation="$fragments $primitives FDIV"/>
    <counter symbol_name="vertices_per_primitive"
             description="Vertices submitted for each primitive."
             data_type="float" units="number" semantic_type="ratio"
             equation="$vertices $primitives FDIV"/>
    <counter symbol_name="texels_per_fragment"
             description="Texels sampled, in all stages, for each fragment shaded."
             data_type="float" units="number" semantic_type="ratio"
             equation="$texels $fragments FDIV"/>
    <counter symbol_name="cycles_per_vertex"
             description="vertex_cycles for each vertex submitted."
             data_type="float" units="number" semantic_type="ratio"
             equation="$vertex_cycles $vertices FDIV"/>
    <counter symbol_name="cycles_per_fragment"
             description="fragment_cycles for each fragment shaded."
             data_type="float" units="number" semantic_type="ratio"
             equation="$fragment_cycles $fragments FDIV"/>
  </group>
</metrics>
