<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<!-- Build with -Dextra-metrics=examples/extra-metrics.xml; see docs/own-metrics.md. -->
<metrics>
  <!-- Derived from statistics alone, so it works on every platform and needs no set. -->
  <counter symbol_name="VertexReuse" name="Vertex Cache Reuse"
           description="Share of the submitted vertices that were not shaded again."
           data_type="float" units="percent" semantic_type="ratio"
           equation="$IaVertices $VsInvocations USUB 100 FMUL $IaVertices FDIV"/>

  <!-- Mixes OA counters with a statistic. Platforms without the inputs leave it out. -->
  <counter symbol_name="BytesPerFragment" name="Memory Bytes per Fragment"
           description="Memory traffic in both directions for each fragment shaded."
           data_type="float" units="number" semantic_type="ratio"
           equation="$memory_read_bytes $memory_write_bytes FADD $fragments FDIV"/>

  <!-- Each platform takes the first alternative whose inputs it has. -->
  <counter symbol_name="LateRejects" name="Samples Rejected after Shading"
           description="Samples that failed a depth or stencil test after they were shaded."
           data_type="uint64" units="pixels">
    <alternative equation="$PixelsFailingPostPsTests"/>
    <alternative equation="$PostPsDepthTestFails $PostPsStencilTestFails UADD"/>
  </counter>

  <!-- A set of its own. It has no GUID, so it gets one made from its registers. -->
  <set symbol_name="EuPipes" name="EU Pipes" chipset="BDW">
    <counter symbol_name="Fpu0Cycles" name="FPU0 Cycles"
             description="Cycles in which FPU0 was active, summed over all EUs."
             data_type="uint64" units="cycles" equation="A 9 READ"/>
    <counter symbol_name="SendCycles" name="Send Cycles"
             description="Cycles in which the send pipe was active, summed over all EUs."
             data_type="uint64" units="cycles" equation="A 10 READ"/>
    <counter symbol_name="SendShare" name="Send Cycles per GPU Cycle"
             description="EUs that were sending in the average cycle."
             data_type="float" units="number" semantic_type="ratio"
             equation="$SendCycles $GpuCoreClocks FDIV"/>
    <register_config type="FLEX">
      <!-- A7: event 0x004 (active), A8: 0x005 (stalled), as in Intel's sets. -->
      <register address="0xe458" value="0x005004"/>
      <!-- A9: event 0x000 (FPU0), A10: 0x002 (send). -->
      <register address="0xe558" value="0x002000"/>
    </register_config>
  </set>
</metrics>
