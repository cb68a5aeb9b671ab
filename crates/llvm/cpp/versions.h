// What differs between LLVM 19 and LLVM 22, under one name each.
#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/ModRef.h"
#include "llvm/TargetParser/Triple.h"

namespace versions {
using namespace llvm;

#if LLVM_VERSION_MAJOR >= 22

#define SINCE_22(...) __VA_ARGS__

constexpr bool LifetimesHaveSizes = false;
constexpr unsigned MissingRmwOperations = 0;

inline StringRef triple(Module *M) { return M->getTargetTriple().str(); }
inline void setTriple(Module *M, StringRef Name) { M->setTargetTriple(Triple(Name)); }
inline std::string spirLayout(const Triple &Target) { return Target.computeDataLayout(); }
inline Intrinsic::ID intrinsicID(StringRef Name) { return Intrinsic::lookupIntrinsicID(Name); }
inline AttributeMask unsuitedTo(Type *T) { return AttributeFuncs::typeIncompatible(T, {}); }

inline Attribute noCapture(LLVMContext &C) {
  return Attribute::getWithCaptureInfo(C, CaptureInfo::none());
}

inline Function *intrinsic(Module *M, Intrinsic::ID ID, ArrayRef<Type *> Overloads) {
  return Intrinsic::getOrInsertDeclaration(M, ID, Overloads);
}

inline Type *targetType(LLVMContext &C, StringRef Name, ArrayRef<Type *> Types,
                        ArrayRef<unsigned> Ints) {
  return expectedToOptional(TargetExtType::getOrError(C, Name, Types, Ints)).value_or(nullptr);
}

#else

#define SINCE_22(...)

constexpr bool LifetimesHaveSizes = true;
// `fmaximum` and `fminimum`, which now follow `fmin`.
constexpr unsigned MissingRmwOperations = 2;

inline StringRef triple(Module *M) { return M->getTargetTriple(); }
inline void setTriple(Module *M, StringRef Name) { M->setTargetTriple(Name); }
inline Intrinsic::ID intrinsicID(StringRef Name) { return Function::lookupIntrinsicID(Name); }
inline AttributeMask unsuitedTo(Type *T) { return AttributeFuncs::typeIncompatible(T); }
inline Attribute noCapture(LLVMContext &C) { return Attribute::get(C, Attribute::NoCapture); }

inline std::string spirLayout(const Triple &Target) {
  return std::string(Target.isArch32Bit() ? "e-p:32:32" : "e") +
         "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
}

inline Function *intrinsic(Module *M, Intrinsic::ID ID, ArrayRef<Type *> Overloads) {
  return Intrinsic::getDeclaration(M, ID, Overloads);
}

inline Type *targetType(LLVMContext &C, StringRef Name, ArrayRef<Type *> Types,
                        ArrayRef<unsigned> Ints) {
  return TargetExtType::get(C, Name, Types, Ints);
}

#endif

// The number of an `atomicrmw` operation in LLVM 22.
inline unsigned rmwNumber(AtomicRMWInst::BinOp Op) {
  return Op > AtomicRMWInst::FMin ? Op + MissingRmwOperations : Op;
}

// The arguments of a call as LLVM 22 has them.
inline ArrayRef<Use> arguments(CallBase *Call) {
  bool HasSize = LifetimesHaveSizes && Call->isLifetimeStartOrEnd();
  return ArrayRef<Use>(Call->arg_begin(), Call->arg_end()).drop_front(HasSize);
}

} // namespace versions
