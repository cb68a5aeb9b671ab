// Intel's motion estimation: images are paired with the sampler, and a function of one phase is
// the common function between conversions.
// RUN: clang --target=spir64 -cl-std=CL2.0 -w -c -emit-llvm -O2 -Xclang -finclude-default-header -cl-no-stdinc %s -o %t.bc
// RUN: rspv %t.bc --spirv-ext=+SPV_INTEL_device_side_avc_motion_estimation -o %t.spv
// RUN: rspv -to-text %t.spv -o - | FileCheck %s
// RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable

ushort search(read_only image2d_t source, read_only image2d_t reference, sampler_t sampler) {
  // CHECK: SubgroupAvcImeInitializeINTEL
  // BACK: @_Z34intel_sub_group_avc_ime_initializeDv2_thh(
  intel_sub_group_avc_ime_payload_t payload = intel_sub_group_avc_ime_initialize((ushort2)0, 0, 0);
  // CHECK-NEXT: SubgroupAvcImeConvertToMcePayloadINTEL
  // CHECK-NEXT: SubgroupAvcMceSetAcOnlyHaarINTEL
  // CHECK-NEXT: SubgroupAvcMceConvertToImePayloadINTEL
  payload = intel_sub_group_avc_ime_set_ac_only_haar(payload);
  // CHECK-COUNT-2: VmeImageINTEL
  // BACK: _evaluate_with_single_reference14ocl_image2d_roS_11ocl_sampler37ocl_intel_sub_group_avc_ime_payload_t(
  // BACK: @_Z49intel_sub_group_avc_mce_get_best_inter_distortion36ocl_intel_sub_group_avc_mce_result_t(
  return intel_sub_group_avc_ime_get_best_inter_distortion(
      intel_sub_group_avc_ime_evaluate_with_single_reference(source, reference, sampler, payload));
}
