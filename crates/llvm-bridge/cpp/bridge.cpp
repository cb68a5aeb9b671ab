// Parses, verifies and writes whole modules. LLVM's C interface would print, exit or abort.
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

// These three have twins in `ffi.rs`.
struct Bytes {
  const char *Data;
  size_t Size;
  StringRef text() const { return {Data, Size}; }
};

struct Sink {
  void *Vector;
  void (*Append)(void *, Bytes);
};

struct Place {
  uint32_t Line, Column;
};

class SinkStream : public raw_ostream {
  Sink To;
  uint64_t Written = 0;
  uint64_t current_pos() const override { return Written; }
  void write_impl(const char *Data, size_t Size) override {
    To.Append(To.Vector, {Data, Size});
    Written += Size;
  }

public:
  explicit SinkStream(Sink To) : To(To) {}
  ~SinkStream() override { flush(); }
};

// Without a handler, a context prints warnings and exits on errors.
class Silence {
  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Previous;
  struct Handler : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };

public:
  explicit Silence(LLVMContext &Context) : Context(Context), Previous(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<Handler>());
  }
  ~Silence() { Context.setDiagnosticHandler(std::move(Previous)); }
};

// LLVM 23 has changed the signatures of some shader intrinsics. Under another name the verifier
// does not hold them to the old ones.
void renameChangedIntrinsics(Module &M) {
  for (Function &F : M) {
    SmallVector<Type *, 4> Overloads;
    for (StringRef Prefix : {"llvm.spv.", "llvm.dx."})
      if (F.getIntrinsicID() && F.getName().starts_with(Prefix) &&
          !Intrinsic::getIntrinsicSignature(&F, Overloads))
        F.setName((Prefix + "newer." + F.getName().drop_front(Prefix.size())).str());
  }
}

// Before version 21, clang let one kernel call another with the convention of a kernel, which the
// verifier now refuses.
void upgradeKernelCalls(Module &M) {
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::SPIR_KERNEL)
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledOperand() == &F)
          Call->setCallingConv(CallingConv::SPIR_FUNC);
}

} // namespace

// A zero byte follows `Text`. `Layout` is for a module that states none.
extern "C" Module *rspv_parse_text(LLVMContext *Context, Bytes Text, Bytes Layout, Place *At, Sink Error) {
  Silence Quiet(*Context);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text.text()), SMLoc());
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  auto ChooseLayout = [&](StringRef, StringRef Own) { return (Own.empty() ? Layout.text() : Own).str(); };
  auto M = std::make_unique<Module>("", *Context);
  SMDiagnostic Problem;
  // To upgrade debug info, LLVM verifies the module, and aborts if that fails.
  const bool UpgradeDebugInfo = false;
  if (LLParser(Text.text(), Sources, Problem, M.get(), nullptr, *Context).Run(UpgradeDebugInfo, ChooseLayout)) {
    *At = {uint32_t(std::max(Problem.getLineNo(), 0)), uint32_t(Problem.getColumnNo() + 1)};
    SinkStream(Error) << Problem.getMessage();
    return nullptr;
  }
  renameChangedIntrinsics(*M);
  upgradeKernelCalls(*M);
  return M.release();
}

// Only for bitcode that rspv wrote, since LLVM's reader trusts its input.
extern "C" Module *rspv_parse_bitcode(LLVMContext *Context, Bytes Bitcode, bool MustVerify, Sink Error) {
  Silence Quiet(*Context);
  SinkStream Out(Error);
  auto Failed = [&](llvm::Error Failure) {
    bool IsFailure = bool(Failure);
    Out << toString(std::move(Failure));
    return IsFailure;
  };
  auto M = getLazyBitcodeModule({Bitcode.text(), ""}, *Context);
  if (Failed(M.takeError()))
    return nullptr;
  for (Function &F : **M)
    if (Failed(F.materialize()))
      return nullptr;
  // The last step would abort on an invalid module with debug info.
  if ((MustVerify || (*M)->getNamedMetadata("llvm.dbg.cu")) && verifyModule(**M, &Out))
    return nullptr;
  return Failed((*M)->materializeAll()) ? nullptr : M->release();
}

// Broken debug info does not count.
extern "C" bool rspv_is_broken(const Module *M, bool *HasBrokenDebugInfo, Sink Error) {
  SinkStream Out(Error);
  return verifyModule(*M, &Out, HasBrokenDebugInfo);
}

extern "C" void rspv_write_bitcode(const Module *M, Sink To) {
  SinkStream Out(To);
  WriteBitcodeToFile(*M, Out);
}

extern "C" void rspv_write_text(const Module *M, Sink To) {
  SinkStream Out(To);
  M->print(Out, nullptr);
}

#ifdef __ELF__
// The `rspv` command is linked with LLVM's static constructors between these two. In any other
// program they are null, and the constructors have run.
using Constructor = void (*)();
extern "C" [[gnu::weak]] const Constructor rspv_llvm_constructors[], rspv_llvm_constructors_end[];
#endif

extern "C" void rspv_wake_llvm() {
#ifdef __ELF__
  std::for_each(rspv_llvm_constructors, rspv_llvm_constructors_end, [](Constructor Run) { Run(); });
#endif
}
