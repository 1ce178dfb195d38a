<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  The pipeline statistics. Group and counter names are stock Mesa's, which
  scripts and saved sessions rely on.
-->
<metrics>
  <group name="Pipeline Statistics Registers" kind="statistics">
    <counter symbol_name="IaVertices" name="N vertices submitted"
             description="Vertices that the input assembler fetched."
             data_type="uint64" units="vertices" semantic_type="event"
             equation="REGISTER 0x2310 READ"/>
    <counter symbol_name="IaPrimitives" name="N primitives submitted"
             description="Points, lines, triangles and patches that the input assembler formed."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x2318 READ"/>
    <counter symbol_name="VsInvocations" name="N vertex shader invocations"
             description="Vertices shaded. A vertex that is found in the vertex cache is not
                          shaded again."
             data_type="uint64" units="invocations" semantic_type="event"
             equation="REGISTER 0x2320 READ"/>
    <counter symbol_name="SoPrimitivesNeeded" name="SO_PRIM_STORAGE_NEEDED" chipset="SNB"
             description="Primitives that reached transform feedback, with or without room for them."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x2280 READ"/>
    <counter symbol_name="SoPrimitivesWritten" name="SO_NUM_PRIMS_WRITTEN" chipset="SNB"
             description="Primitives that transform feedback stored."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x2288 READ"/>
    <counter symbol_name="SoPrimitivesNeeded0" name="SO_PRIM_STORAGE_NEEDED (Stream 0)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that reached transform feedback, with or without room for them."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5240 READ"/>
    <counter symbol_name="SoPrimitivesNeeded1" name="SO_PRIM_STORAGE_NEEDED (Stream 1)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that reached transform feedback, with or without room for them."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5248 READ"/>
    <counter symbol_name="SoPrimitivesNeeded2" name="SO_PRIM_STORAGE_NEEDED (Stream 2)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that reached transform feedback, with or without room for them."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5250 READ"/>
    <counter symbol_name="SoPrimitivesNeeded3" name="SO_PRIM_STORAGE_NEEDED (Stream 3)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that reached transform feedback, with or without room for them."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5258 READ"/>
    <counter symbol_name="SoPrimitivesWritten0" name="SO_NUM_PRIMS_WRITTEN (Stream 0)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that transform feedback stored."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5200 READ"/>
    <counter symbol_name="SoPrimitivesWritten1" name="SO_NUM_PRIMS_WRITTEN (Stream 1)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that transform feedback stored."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5208 READ"/>
    <counter symbol_name="SoPrimitivesWritten2" name="SO_NUM_PRIMS_WRITTEN (Stream 2)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that transform feedback stored."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5210 READ"/>
    <counter symbol_name="SoPrimitivesWritten3" name="SO_NUM_PRIMS_WRITTEN (Stream 3)" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Primitives of this stream that transform feedback stored."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x5218 READ"/>
    <counter symbol_name="HsInvocations" name="N TCS shader invocations" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Patches that the tessellation control shader processed."
             data_type="uint64" units="invocations" semantic_type="event"
             equation="REGISTER 0x2300 READ"/>
    <counter symbol_name="DsInvocations" name="N TES shader invocations" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Vertices that the tessellation evaluation shader processed."
             data_type="uint64" units="invocations" semantic_type="event"
             equation="REGISTER 0x2308 READ"/>
    <counter symbol_name="GsInvocations" name="N geometry shader invocations"
             description="Runs of the geometry shader."
             data_type="uint64" units="invocations" semantic_type="event"
             equation="REGISTER 0x2328 READ"/>
    <!--
      On Sandy Bridge the register for the geometry shader's primitives counts a whole strip
      as one primitive, so we read the clipper's input instead, as crocus's own GL query
      does.
    -->
    <counter symbol_name="GsPrimitives" name="N geometry shader primitives emitted"
             description="Primitives that left the geometry stage. Sandy Bridge counts them as they enter the clipper."
             data_type="uint64" units="primitives" semantic_type="event">
      <alternative chipset="SNB" equation="REGISTER 0x2338 READ"/>
      <alternative equation="REGISTER 0x2330 READ"/>
    </counter>
    <counter symbol_name="ClInvocations" name="N primitives entering clipping"
             description="Primitives that reached the clipper."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x2338 READ"/>
    <counter symbol_name="ClPrimitives" name="N primitives leaving clipping"
             description="Primitives that the clipper passed on."
             data_type="uint64" units="primitives" semantic_type="event"
             equation="REGISTER 0x2340 READ"/>
    <!-- Haswell and Gen8 count each invocation four times. -->
    <counter symbol_name="PsInvocations" name="N fragment shader invocations"
             description="Fragments shaded."
             data_type="uint64" units="invocations" semantic_type="event">
      <alternative chipset="HSW GEN8" equation="REGISTER 0x2348 READ 4 UDIV"/>
      <alternative equation="REGISTER 0x2348 READ"/>
    </counter>
    <counter symbol_name="PsDepthPasses" name="N z-pass fragments"
             description="Samples that passed the depth and stencil tests."
             data_type="uint64" units="samples" semantic_type="event"
             equation="REGISTER 0x2350 READ"/>
    <counter symbol_name="CsInvocations" name="N compute shader invocations" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"
             description="Runs of the compute shader."
             data_type="uint64" units="invocations" semantic_type="event"
             equation="REGISTER 0x2290 READ"/>
  </group>
</metrics>
