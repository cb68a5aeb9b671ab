// Where several spellings would link, rspv takes llvm-spirv's.
// RUN: clang --target=spir64 -cl-std=CL2.0 -O1 -c -emit-llvm %s -o %t.bc && rspv %t.bc -o %t.spv
// RUN: rspv -r -S %t.spv -o - | FileCheck %s
// RUN: rspv -r -S --spirv-target-env=SPV-IR %t.spv -o - | FileCheck %s --check-prefix=FRIENDLY

// CHECK: @_Z12convert_int4Dv4_h(
// FRIENDLY: zext <4 x i8>
uint4 widen(uchar4 x) { return convert_uint4(x); }

// CHECK: @_Z14convert_short2Dv2_l(
ushort2 narrow(ulong2 x) { return convert_ushort2(x); }

// CHECK: @_Z7shuffleDv4_jS_(
// FRIENDLY: @_Z19__spirv_ocl_shuffleDv4_iDv4_j(
int4 reorder(int4 x, uint4 lanes) { return shuffle(x, lanes); }

// FRIENDLY: define {{.*}} @fetch({{.*}} !spirv.ParameterDecorations
// CHECK: @_Z29async_work_group_strided_copyPU3AS3jPU3AS1Kjmm9ocl_event(
event_t fetch(local int *restrict to, global int *from) { return async_work_group_copy(to, from, 8, 0); }
