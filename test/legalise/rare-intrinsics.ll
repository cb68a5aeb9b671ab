; The intrinsics that the host cannot run for comparison, against results worked out from the
; language reference. %v is 1 2 3 4, %w is 5 6 7 8, and %x is -1.5 0.5 2.5 3.5.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-kernel %t.spv k 'i32*144' i32:1,2,3,4,5,6,7,8 f32=-1.5,0.5,2.5,3.5 | xargs -n4 | FileCheck %s --match-full-lines
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, <4 x float> %x) {
  %v = load <4 x i32>, ptr addrspace(1) %in
  %second = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 1
  %w = load <4 x i32>, ptr addrspace(1) %second

; CHECK: -1 1 3 4
  %to0 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 0
  %f0 = call <4 x float> @llvm.vp.ceil(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r0 = fptosi <4 x float> %f0 to <4 x i32>
  store <4 x i32> %r0, ptr addrspace(1) %to0

; CHECK-NEXT: -2 0 2 3
  %to1 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 1
  %f1 = call <4 x float> @llvm.vp.floor(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r1 = fptosi <4 x float> %f1 to <4 x i32>
  store <4 x i32> %r1, ptr addrspace(1) %to1

; CHECK-NEXT: -2 1 3 4
  %to2 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 2
  %f2 = call <4 x float> @llvm.vp.round(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r2 = fptosi <4 x float> %f2 to <4 x i32>
  store <4 x i32> %r2, ptr addrspace(1) %to2

; CHECK-NEXT: -2 0 2 4
  %to3 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 3
  %f3 = call <4 x float> @llvm.vp.roundeven(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r3 = fptosi <4 x float> %f3 to <4 x i32>
  store <4 x i32> %r3, ptr addrspace(1) %to3

; CHECK-NEXT: -2 0 2 4
  %to4 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 4
  %f4 = call <4 x float> @llvm.vp.rint(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r4 = fptosi <4 x float> %f4 to <4 x i32>
  store <4 x i32> %r4, ptr addrspace(1) %to4

; CHECK-NEXT: -2 0 2 4
  %to5 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 5
  %f5 = call <4 x float> @llvm.vp.nearbyint(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r5 = fptosi <4 x float> %f5 to <4 x i32>
  store <4 x i32> %r5, ptr addrspace(1) %to5

; CHECK-NEXT: -1 0 2 3
  %to6 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 6
  %f6 = call <4 x float> @llvm.vp.roundtozero(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  %r6 = fptosi <4 x float> %f6 to <4 x i32>
  store <4 x i32> %r6, ptr addrspace(1) %to6

; CHECK-NEXT: -2 0 2 4
  %to7 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 7
  %r7 = call <4 x i32> @llvm.vp.lrint(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  store <4 x i32> %r7, ptr addrspace(1) %to7

; CHECK-NEXT: -2 0 2 4
  %to8 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 8
  %r8 = call <4 x i32> @llvm.vp.llrint(<4 x float> %x, <4 x i1> splat (i1 1), i32 4)
  store <4 x i32> %r8, ptr addrspace(1) %to8

; CHECK-NEXT: 1 0 2 3
  %to9 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 9
  %f9 = call <4 x float> @llvm.vp.copysign(<4 x float> %x, <4 x float> splat (float 1.0), <4 x i1> splat (i1 1), i32 4)
  %r9 = fptosi <4 x float> %f9 to <4 x i32>
  store <4 x i32> %r9, ptr addrspace(1) %to9

; CHECK-NEXT: 1 1 2 3
  %to10 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 10
  %f10 = call <4 x float> @llvm.vp.maximum(<4 x float> %x, <4 x float> splat (float 1.0), <4 x i1> splat (i1 1), i32 4)
  %r10 = fptosi <4 x float> %f10 to <4 x i32>
  store <4 x i32> %r10, ptr addrspace(1) %to10

; CHECK-NEXT: -1 0 1 1
  %to11 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 11
  %f11 = call <4 x float> @llvm.vp.minimum(<4 x float> %x, <4 x float> splat (float 1.0), <4 x i1> splat (i1 1), i32 4)
  %r11 = fptosi <4 x float> %f11 to <4 x i32>
  store <4 x i32> %r11, ptr addrspace(1) %to11

; CHECK-NEXT: 1 1 2 3
  %to12 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 12
  %f12 = call <4 x float> @llvm.experimental.constrained.maximum(<4 x float> %x, <4 x float> splat (float 1.0), metadata !"fpexcept.ignore")
  %r12 = fptosi <4 x float> %f12 to <4 x i32>
  store <4 x i32> %r12, ptr addrspace(1) %to12

; CHECK-NEXT: -1 0 1 1
  %to13 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 13
  %f13 = call <4 x float> @llvm.experimental.constrained.minimum(<4 x float> %x, <4 x float> splat (float 1.0), metadata !"fpexcept.ignore")
  %r13 = fptosi <4 x float> %f13 to <4 x i32>
  store <4 x i32> %r13, ptr addrspace(1) %to13

; CHECK-NEXT: 1 0 0 0
  %to14 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 14
  %m14 = call <4 x i1> @llvm.vp.is.fpclass(<4 x float> %x, i32 8, <4 x i1> splat (i1 1), i32 4)
  %r14 = zext <4 x i1> %m14 to <4 x i32>
  store <4 x i32> %r14, ptr addrspace(1) %to14

; CHECK-NEXT: 2 0 0 0
  %to15 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 15
  %s15 = call i32 @llvm.vp.cttz.elts(<4 x i32> <i32 0, i32 5, i32 6, i32 0>, i1 false, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 4)
  %r15 = insertelement <4 x i32> zeroinitializer, i32 %s15, i32 0
  store <4 x i32> %r15, ptr addrspace(1) %to15

; CHECK-NEXT: 1 2 3 4
  %to16 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 16
  %p16 = call <4 x ptr addrspace(1)> @llvm.vp.inttoptr(<4 x i32> %v, <4 x i1> splat (i1 1), i32 4)
  %r16 = call <4 x i32> @llvm.vp.ptrtoint(<4 x ptr addrspace(1)> %p16, <4 x i1> splat (i1 1), i32 4)
  store <4 x i32> %r16, ptr addrspace(1) %to16

; CHECK-NEXT: 3 2 1 0
  %to17 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 17
  %t17 = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> %v, <4 x i1> splat (i1 1), i32 3)
  %r17 = insertelement <4 x i32> %t17, i32 0, i32 3
  store <4 x i32> %r17, ptr addrspace(1) %to17

; CHECK-NEXT: 2 3 5 6
  %to18 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 18
  %r18 = call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %v, <4 x i32> %w, i32 -2, <4 x i1> splat (i1 1), i32 3, i32 4)
  store <4 x i32> %r18, ptr addrspace(1) %to18

; CHECK-NEXT: 1 3 5 7
  %to19 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 19
  %r19 = call <4 x i32> @llvm.experimental.vp.strided.load(ptr addrspace(1) %in, i64 8, <4 x i1> splat (i1 1), i32 4)
  store <4 x i32> %r19, ptr addrspace(1) %to19

; CHECK-NEXT: 1 0 2 0
  %to20 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 20
  call void @llvm.experimental.vp.strided.store(<4 x i32> %v, ptr addrspace(1) %to20, i64 8, <4 x i1> splat (i1 1), i32 2)

; CHECK-NEXT: 1 5 1 2
  %to21 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 21
  %t21 = call <12 x i32> @llvm.vector.interleave3(<4 x i32> %v, <4 x i32> %w, <4 x i32> %v)
  %r21 = call <4 x i32> @llvm.vector.extract(<12 x i32> %t21, i64 0)
  store <4 x i32> %r21, ptr addrspace(1) %to21

; CHECK-NEXT: 2 6 2 6
  %to22 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 22
  %u22 = load <8 x i32>, ptr addrspace(1) %in
  %t22 = call { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } @llvm.vector.deinterleave4(<8 x i32> %u22)
  %s22 = extractvalue { <2 x i32>, <2 x i32>, <2 x i32>, <2 x i32> } %t22, 1
  %r22 = shufflevector <2 x i32> %s22, <2 x i32> %s22, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %r22, ptr addrspace(1) %to22

; CHECK-NEXT: 46 0 0 0
  %to23 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 23
  %u23 = load <8 x i32>, ptr addrspace(1) %in
  %t23 = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %v, <8 x i32> %u23)
  %s23 = call i32 @llvm.vector.reduce.add(<4 x i32> %t23)
  %r23 = insertelement <4 x i32> zeroinitializer, i32 %s23, i32 0
  store <4 x i32> %r23, ptr addrspace(1) %to23

; CHECK-NEXT: -3 1 5 7
  %to24 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 24
  %f24 = call <4 x float> @llvm.vector.partial.reduce.fadd(<4 x float> %x, <4 x float> %x)
  %r24 = fptosi <4 x float> %f24 to <4 x i32>
  store <4 x i32> %r24, ptr addrspace(1) %to24

; CHECK-NEXT: 3 4 5 6
  %to25 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 25
  %r25 = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %v, <4 x i32> %w, i32 2)
  store <4 x i32> %r25, ptr addrspace(1) %to25

; CHECK-NEXT: 1 1 1 1
  %to26 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 26
  %a26 = alloca [4 x i32]
  %b26 = getelementptr i32, ptr %a26, i32 2
  %m26 = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %b26, ptr %a26, i64 4)
  %r26 = zext <4 x i1> %m26 to <4 x i32>
  store <4 x i32> %r26, ptr addrspace(1) %to26

; CHECK-NEXT: 1 1 0 0
  %to27 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 27
  %a27 = alloca [4 x i32]
  %b27 = getelementptr i32, ptr %a27, i32 2
  %m27 = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %b27, ptr %a27, i64 4)
  %r27 = zext <4 x i1> %m27 to <4 x i32>
  store <4 x i32> %r27, ptr addrspace(1) %to27

; CHECK-NEXT: 1 1 1 -1
  %to28 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 28
  %t28 = call { <4 x float>, <4 x float> } @llvm.sincospi(<4 x float> %x)
  %f28 = extractvalue { <4 x float>, <4 x float> } %t28, 0
  %g28 = call <4 x float> @llvm.round(<4 x float> %f28)
  %r28 = fptosi <4 x float> %g28 to <4 x i32>
  store <4 x i32> %r28, ptr addrspace(1) %to28

; CHECK-NEXT: 16777218 0 0 0
  %to29 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 29
  %f29 = call float @llvm.fptrunc.round(double 16777216.5, metadata !"round.upward")
  %s29 = fptosi float %f29 to i32
  %r29 = insertelement <4 x i32> zeroinitializer, i32 %s29, i32 0
  store <4 x i32> %r29, ptr addrspace(1) %to29

; CHECK-NEXT: 1 2 3 0
  %to30 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 30
  call void @llvm.memcpy.element.unordered.atomic(ptr addrspace(1) align 4 %to30, ptr addrspace(1) align 4 %in, i32 12, i32 4)

; CHECK-NEXT: 1 2 3 0
  %to31 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 31
  call void @llvm.memmove.element.unordered.atomic(ptr addrspace(1) align 4 %to31, ptr addrspace(1) align 4 %in, i32 12, i32 4)

; CHECK-NEXT: 16843009 0 0 0
  %to32 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 32
  call void @llvm.memset.element.unordered.atomic(ptr addrspace(1) align 4 %to32, i8 1, i32 4, i32 4)

; CHECK-NEXT: 2 0 0 0
  %to33 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 33
  %a33 = alloca <4 x i32>
  store <4 x i32> %v, ptr %a33
  %p33 = call ptr @llvm.load.relative(ptr %a33, i32 12)
  %s33 = load i32, ptr %p33
  %r33 = insertelement <4 x i32> zeroinitializer, i32 %s33, i32 0
  store <4 x i32> %r33, ptr addrspace(1) %to33

; CHECK-NEXT: 1 0 0 0
  %to34 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 34
  %top34 = call ptr @llvm.stacksave()
  %a34 = alloca i32
  call void @llvm.lifetime.start(ptr %a34)
  store i32 1, ptr %a34
  %b34 = call ptr @llvm.preserve.static.offset(ptr %a34)
  %s34 = load i32, ptr %b34
  call void @llvm.lifetime.end(ptr %a34)
  call void @llvm.stackrestore(ptr %top34)
  %r34 = insertelement <4 x i32> zeroinitializer, i32 %s34, i32 0
  store <4 x i32> %r34, ptr addrspace(1) %to34

; CHECK-NEXT: 1 0 0 0
  %to35 = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 35
  %a35 = call i1 @llvm.allow.runtime.check(metadata !"any")
  %b35 = call i1 @llvm.allow.ubsan.check(i8 0)
  %c35 = and i1 %a35, %b35
  %s35 = zext i1 %c35 to i32
  %r35 = insertelement <4 x i32> zeroinitializer, i32 %s35, i32 0
  store <4 x i32> %r35, ptr addrspace(1) %to35
  ret void
}
