// Parses, verifies and writes whole modules, without exiting or printing.
#include "ffi.h"
#include "versions.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

struct ParseFacts {
  uint32_t Line, Column;
};

// LLVM's readers verify a module that has debug info, and abort if it is invalid.
void leaveVerifyingToCaller() {
  static const bool Done = [] {
    auto *Option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info");
    if (Option)
      static_cast<cl::opt<bool> *>(Option)->setValue(true);
    return true;
  }();
  (void)Done;
}

// Without a handler, a context prints warnings and exits on errors.
class Silence {
  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Previous;
  struct Handler : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };

public:
  explicit Silence(LLVMContext &Context)
      : Context(Context), Previous(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<Handler>());
  }
  ~Silence() { Context.setDiagnosticHandler(std::move(Previous)); }
};

// Replaces the `ve` token of LLVM 23, which older versions refuse, by rules that stand for it.
std::optional<std::string> withoutVectorToken(StringRef Layout) {
  SmallVector<StringRef, 16> Tokens;
  Layout.split(Tokens, '-');
  auto *Token = find(Tokens, "ve");
  if (Token == Tokens.end())
    return std::nullopt;
  *Token = "v96:32-v128:32";
  return join(Tokens, "-");
}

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

// SPIR-V has no form for `!tbaa`, which is on most loads and stores. LLVM keeps attachments in one
// table for the context and looks each up several times, so dropping them function by function
// keeps that table in the cache. Going from last to first spares LLVM from sorting each global's
// uses into their recorded order.
Expected<std::unique_ptr<Module>> parseWithoutTbaa(MemoryBufferRef Bitcode, LLVMContext &Context,
                                                   ParserCallbacks Callbacks) {
  auto M = getLazyBitcodeModule(Bitcode, Context, false, false, std::move(Callbacks));
  if (!M)
    return M;
  for (Function &F : reverse(**M)) {
    if (Error Failure = F.materialize())
      return std::move(Failure);
    for (Instruction &I : instructions(F))
      if (I.hasMetadataOtherThanDebugLoc())
        I.setMetadata(LLVMContext::MD_tbaa, nullptr);
  }
  if (Error Failure = (*M)->materializeAll())
    return std::move(Failure);
  return M;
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

RSPV Module *rspv_parse(LLVMContext *Context, Bytes Input, Bytes NewTriple, ParseFacts *Facts,
                        Sink Error) {
  leaveVerifyingToCaller();
  Silence Quiet(*Context);
  auto ChooseLayout = [&](StringRef, StringRef Layout) -> std::optional<std::string> {
    Triple Target(text(NewTriple));
    if (Layout.empty() && (Target.isSPIR() || Target.isSPIRV()))
      return versions::spirLayout(Target);
    return withoutVectorToken(Layout);
  };

  std::unique_ptr<Module> M;
  auto *Start = reinterpret_cast<const unsigned char *>(Input.Data);
  if (Input.Size >= 4 && isBitcode(Start, Start + Input.Size)) {
    auto Parsed = parseWithoutTbaa({text(Input), ""}, *Context, ParserCallbacks(ChooseLayout));
    if (!Parsed) {
      SinkStream(Error) << toString(Parsed.takeError());
      return nullptr;
    }
    M = std::move(*Parsed);
  } else {
    std::string Terminated = text(Input).str();
    SMDiagnostic Problem;
    M = parseAssembly({Terminated, ""}, Problem, *Context, nullptr, ChooseLayout);
    if (!M) {
      Facts->Line = std::max(Problem.getLineNo(), 0);
      Facts->Column = Problem.getColumnNo() + 1;
      SinkStream(Error) << Problem.getMessage();
      return nullptr;
    }
  }
  renameChangedIntrinsics(*M);
  if (NewTriple.Size)
    versions::setTriple(M.get(), text(NewTriple));
  if (M->getNamedMetadata("llvm.dbg.cu") &&
      getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION)
    StripDebugInfo(*M);
  upgradeKernelCalls(*M);
  return M.release();
}

RSPV bool rspv_is_broken(const Module *M, bool *BrokenDebugInfo, Sink Error) {
  SinkStream Out(Error);
  return verifyModule(*M, &Out, BrokenDebugInfo);
}

RSPV void rspv_write_bitcode(const Module *M, Sink To) {
  SinkStream Out(To);
  WriteBitcodeToFile(*M, Out);
}

RSPV void rspv_write_text(const Module *M, Sink To) {
  SinkStream Out(To);
  M->print(Out, nullptr);
}
