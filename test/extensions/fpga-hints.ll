; Hints on kernels, arguments and loops make the trip where allowed, and vanish where not.
; RUN: rspv --spirv-ext=+all,-SPV_KHR_untyped_pointers %s -o %t.spv
; RUN: rspv -to-text %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: rspv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: rspv --spirv-ext=+all,-SPV_KHR_untyped_pointers -spirv-text %t.ll -o - | FileCheck %s --check-prefix=SPIRV
; RUN: rspv %s -o %t.plain.spv && spirv-val %t.plain.spv
; RUN: rspv -to-text %t.plain.spv -o - | not grep INTEL

; SPIRV-DAG: ExecutionMode [[#K:]] 5893 8 1 1
; SPIRV-DAG: ExecutionMode [[#K]] 6154 1
; SPIRV-DAG: ExecutionMode [[#K]] 6463 0
; SPIRV-DAG: Name [[#A:]] "a"
; SPIRV-DAG: Decorate [[#K]] FuseLoopsInFunctionINTEL 2 1
; SPIRV-DAG: Decorate [[#A]] BufferLocationINTEL 7
; SPIRV-DAG: Decorate [[#A]] FuncParamAttr 5940
; SPIRV: LoopMerge [[#]] [[#]] 18153472 2 1 [[#A]] 4 0 9 0 4294967295 4294967295 4294967295 4294967295
; SPIRV: LoopControlINTEL 8388608

; BACK: getelementptr {{.*}} !llvm.index.group [[GROUP:![0-9]+]]
; BACK-DAG: !{!"streaming", !"stall_free_return"}
; BACK-DAG: !{ptr @k, i32 6463, !"AutoINTEL"}
; BACK-DAG: !{i32 7, i32 -1}
; BACK-DAG: !{i1 true, i1 false}
; BACK-DAG: !{!"llvm.loop.parallel_access_indices", [[GROUP]], i32 4}
; BACK-DAG: !{!"llvm.loop.intel.loopcount_min", i64 9}

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, i32 %n) !max_work_group_size !{i32 8} !loop_fuse !{i32 2, i32 1}
    !ip_interface !{!"streaming", !"stall_free_return"} !RegisterAllocMode !{!"AutoINTEL"}
    !kernel_arg_buffer_location !{i32 7, i32 3} !kernel_arg_runtime_aligned !{i1 true, i1 false} {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr addrspace(1) %a, i32 %i, !llvm.index.group !0
  store i32 %i, ptr addrspace(1) %cell
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %forever, !llvm.loop !1
forever:
  br label %forever, !llvm.loop !2
}

!0 = distinct !{}
!1 = distinct !{!1, !{!"llvm.loop.ii.count", i32 2}, !{!"llvm.loop.parallel_access_indices", !0, i32 4}, !{!"llvm.loop.coalesce.enable"}, !{!"llvm.loop.intel.loopcount_min", i64 9}}
!2 = distinct !{!2, !{!"llvm.loop.fusion.disable"}}
