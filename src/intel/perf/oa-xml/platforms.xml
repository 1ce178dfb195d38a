<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  This folder has the XML that we write ourselves: the counters that Intel's files lack, and
  corrections to those files. It uses Intel's format, so that one generator reads both. This
  file lists the platforms, and the registers that each can read and program. IVB also
  stands for Bay Trail. An element without a chipset attribute applies to all platforms, and
  a family's name stands for all of its platforms.
-->
<metrics>
  <platform chipset="SNB"/>
  <platform chipset="IVB"/>
  <platform chipset="HSW" a_counters="45"/>
  <platform chipset="BDW CHV" family="GEN8" a_counters="36" clock="true"/>
  <platform chipset="SKLGT2 SKLGT3 SKLGT4 KBLGT2 KBLGT3 CFLGT2 CFLGT3 BXT GLK"
            family="GEN9" a_counters="36" clock="true"/>
  <platform chipset="ICL EHL" family="GEN11" a_counters="36" clock="true"/>
  <platform chipset="TGLGT1 TGLGT2 RKL ADL" family="GEN12" a_counters="36" clock="true"/>
  <!--
    The GT1 models of Skylake to Comet Lake. Intel publishes no metric sets for them, so they
    have no OA counters.
  -->
  <platform chipset="GEN9GT1"/>

  <!--
    The registers that all platforms have come first. They then have the same index
    everywhere, so platforms can share the generated functions that read them.
  -->
  <counter_register name="IA_VERTICES" address="0x2310"/>
  <counter_register name="IA_PRIMITIVES" address="0x2318"/>
  <counter_register name="VS_INVOCATIONS" address="0x2320"/>
  <counter_register name="GS_INVOCATIONS" address="0x2328"/>
  <counter_register name="CL_INVOCATIONS" address="0x2338"/>
  <counter_register name="CL_PRIMITIVES" address="0x2340"/>
  <counter_register name="PS_INVOCATIONS" address="0x2348"/>
  <counter_register name="PS_DEPTH" address="0x2350"/>
  <counter_register name="SO_NEEDED" address="0x2280" chipset="SNB"/>
  <counter_register name="SO_WRITTEN" address="0x2288" chipset="SNB"/>
  <counter_register name="GS_PRIMITIVES" address="0x2330" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="HS_INVOCATIONS" address="0x2300" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="DS_INVOCATIONS" address="0x2308" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="CS_INVOCATIONS" address="0x2290" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_NEEDED0" address="0x5240" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_NEEDED1" address="0x5248" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_NEEDED2" address="0x5250" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_NEEDED3" address="0x5258" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_WRITTEN0" address="0x5200" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_WRITTEN1" address="0x5208" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_WRITTEN2" address="0x5210" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <counter_register name="SO_WRITTEN3" address="0x5218" chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12"/>
  <!--
    PERFCNT1 and PERFCNT2 are left out on Haswell, where the kernel's command parser takes
    the privileges away from a whole batch that reads them. No metric set after Gen9 uses
    them.
  -->
  <counter_register name="PERFCNT1" address="0x91b8" bits="44" chipset="GEN8 GEN9"/>
  <counter_register name="PERFCNT2" address="0x91c0" bits="44" chipset="GEN8 GEN9"/>

  <!-- The register addresses that the i915 kernel driver allows a metric set to write. -->
  <writable type="OA" first="0x2710" last="0x272c" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="OA" first="0x2740" last="0x275c" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="OA" first="0x2770" last="0x27ac" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="NOA" first="0x91b8" last="0x91cc" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="NOA" first="0x9800" last="0x9888" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="NOA" first="0xe180" chipset="HSW GEN8 GEN9 GEN11"/>
  <writable type="NOA" first="0x9e80" last="0x9ea4" chipset="HSW"/>
  <writable type="NOA" first="0x9ec0" chipset="HSW"/>
  <writable type="NOA" first="0x25100" last="0x2ff90" chipset="HSW"/>
  <writable type="NOA" first="0xd00" last="0xd2c" chipset="BDW GEN9 GEN11"/>
  <writable type="NOA" first="0x20cc" chipset="BDW GEN9 GEN11 GEN12"/>
  <writable type="NOA" first="0x182300" last="0x1823a4" chipset="CHV"/>
  <writable type="NOA" first="0x91c8" last="0x91dc" chipset="GEN11"/>
  <writable type="OA" first="0x2b2c" chipset="GEN12"/>
  <writable type="OA" first="0xd900" last="0xd97c" chipset="GEN12"/>
  <writable type="OA" first="0xdc00" last="0xdc44" chipset="GEN12"/>
  <writable type="NOA" first="0xd00" last="0xd04" chipset="GEN12"/>
  <writable type="NOA" first="0xd0c" last="0xd2c" chipset="GEN12"/>
  <writable type="NOA" first="0x9840" chipset="GEN12"/>
  <writable type="NOA" first="0x9884" last="0x9888" chipset="GEN12"/>

  <!--
    Each of these registers has two 12-bit fields, which select the events that two A counters
    count. We inferred this from Intel's metric sets.
  -->
  <flex_register address="0xe458" first_counter="7" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe558" first_counter="9" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe658" first_counter="11" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe758" first_counter="13" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe45c" first_counter="15" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe55c" first_counter="17" chipset="GEN8 GEN9 GEN11 GEN12"/>
  <flex_register address="0xe65c" first_counter="19" chipset="GEN8 GEN9 GEN11 GEN12"/>
</metrics>
