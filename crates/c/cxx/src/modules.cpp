// The functions that take or give an LLVM module. It crosses to rspv as the host's own bitcode.
#include "layer.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;
using SPIRV::SPIRVModule;
using SPIRV::TranslatorOpts;

namespace {

rspv::Result translate(Module &Input, const rspv::Arguments &Options, std::string &Error) {
  if (llvm::Error Failure = Input.materializeAll()) {
    Error = toString(std::move(Failure));
    return rspv::own(nullptr);
  }
  // This leaves out the table of symbols, which only a linker reads.
  SmallVector<char, 0> Bitcode;
  {
    BitcodeWriter Writer(Bitcode);
    Writer.writeModule(Input);
    Writer.writeStrtab();
  }
  return rspv::translate({Bitcode.data(), Bitcode.size()}, Options, Error);
}

std::unique_ptr<Module> parse(const rspv::Result &Done, LLVMContext &Context, std::string &Error) {
  if (!Done)
    return nullptr;
  auto Parsed = parseBitcodeFile({rspv::output(Done), ""}, Context);
  if (Parsed)
    return std::move(*Parsed);
  Error = toString(Parsed.takeError());
  return nullptr;
}

std::unique_ptr<Module> reverse(StringRef Spirv, const TranslatorOpts &Options, LLVMContext &Context,
                                std::string &Error) {
  return parse(rspv::translate(Spirv, rspv::reverseArguments(Options, Spirv), Error), Context, Error);
}

void clear(Module &Subject) {
  Subject.dropAllReferences();
  while (Subject.global_values().begin() != Subject.global_values().end()) {
    GlobalValue &Symbol = *Subject.global_values().begin();
    Symbol.removeDeadConstantUsers();
    Symbol.eraseFromParent();
  }
  while (!Subject.named_metadata_empty())
    Subject.eraseNamedMetadata(&*Subject.named_metadata_begin());
}

std::string mangle(const std::string &Name, ArrayRef<Type *> Parameters, function_ref<unsigned(unsigned)> Space) {
  std::vector<std::string> Spellings(Parameters.size());
  std::vector<const char *> Pointers;
  for (size_t I = 0; I < Parameters.size(); ++I) {
    raw_string_ostream Out(Spellings[I]);
    if (Parameters[I]->isPointerTy())
      Out << "ptr addrspace(" << Space(Parameters[I]->getPointerAddressSpace()) << ")";
    else
      Parameters[I]->print(Out, false, true);
    Pointers.push_back(Out.str().c_str());
  }
  return rspv::output(rspv::own(rspv_mangle(Name.c_str(), Pointers.data(), Pointers.size()))).str();
}

} // namespace

bool llvm::writeSpirv(Module *Input, std::ostream &Out, std::string &Error) {
  return writeSpirv(Input, rspv::withAllExtensions(), Out, Error);
}

bool llvm::writeSpirv(Module *Input, const TranslatorOpts &Options, std::ostream &Out, std::string &Error) {
  rspv::Result Done = translate(*Input, rspv::forwardArguments(Options, *Input), Error);
  if (Done && !Out.write(rspv::output(Done).data(), Done->size))
    Error = "the SPIR-V cannot be written to its stream";
  return Done && Out;
}

bool llvm::readSpirv(LLVMContext &Context, std::istream &In, Module *&Output, std::string &Error) {
  return readSpirv(Context, rspv::withAllExtensions(), In, Output, Error);
}

bool llvm::readSpirv(LLVMContext &Context, const TranslatorOpts &Options, std::istream &In, Module *&Output,
                     std::string &Error) {
  Output = ::reverse(rspv::contents(In), Options, Context, Error).release();
  return Output != nullptr;
}

std::unique_ptr<Module> llvm::convertSpirvToLLVM(LLVMContext &Context, SPIRVModule &Input, std::string &Error) {
  return convertSpirvToLLVM(Context, Input, Input.Options, Error);
}

std::unique_ptr<Module> llvm::convertSpirvToLLVM(LLVMContext &Context, SPIRVModule &Input,
                                                 const TranslatorOpts &Options, std::string &Error) {
  // What was settled as the SPIR-V was read still holds.
  TranslatorOpts Merged = Input.Options;
  Merged.setDesiredBIsRepresentation(Options.getDesiredBIsRepresentation());
  return ::reverse(Input.Bytes, Merged, Context, Error);
}

bool llvm::regularizeLlvmForSpirv(Module *Subject, std::string &Error) {
  return regularizeLlvmForSpirv(Subject, Error, rspv::withAllExtensions());
}

bool llvm::regularizeLlvmForSpirv(Module *Subject, std::string &Error, const TranslatorOpts &Options) {
  rspv::Arguments All = rspv::forwardArguments(Options, *Subject);
  All.insert(All.end(), {"-s", rspv::hostArgument()});
  std::unique_ptr<Module> Made = parse(translate(*Subject, All, Error), Subject->getContext(), Error);
  if (!Made)
    return false;
  clear(*Subject);
  Subject->setTargetTriple(Made->getTargetTriple());
  Subject->setDataLayout(Made->getDataLayout());
  return !Linker::linkModules(*Subject, std::move(Made));
}

#ifndef HAS_PointerIndirectPair
#if defined(RSPV_CXX_HEADERS) || !defined(HAS_getAddrSpaceMap)
void llvm::mangleOpenClBuiltin(const std::string &Name, ArrayRef<Type *> Parameters, std::string &Mangled) {
  Mangled = mangle(Name, Parameters, [](unsigned Space) { return Space; });
}
#endif
#else
void llvm::mangleOpenClBuiltin(const std::string &Name, ArrayRef<Type *> Parameters,
                               ArrayRef<SPIRV::PointerIndirectPair>, std::string &Mangled) {
  Mangled = mangle(Name, Parameters, [](unsigned Space) { return Space; });
}
#endif

#ifdef HAS_getAddrSpaceMap
void llvm::mangleOpenClBuiltin(const std::string &Name, ArrayRef<Type *> Parameters, std::string &Mangled,
                               const std::array<unsigned, 10> *Spaces) {
  Mangled = mangle(Name, Parameters, [&](unsigned Space) { return Spaces && Space < Spaces->size() ? (*Spaces)[Space] : Space; });
}
#endif
