// Turns a TranslatorOpts into the options of the rspv command.
#include "layer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using namespace SPIRV;
using rspv::Arguments;

namespace {

struct Extension {
  ExtensionID Id;
  const char *Name;
  rspv_extension_kind Kind;
};

ArrayRef<Extension> allExtensions() {
  static const Extension All[] = {
#undef EXT
#define EXT(Name) {ExtensionID::Name, #Name, rspv_extension(#Name)},
#include <LLVMSPIRVExtensions.inc>
#undef EXT
  };
  return All;
}

template <typename Choice>
std::string chosen(const char *Option, Choice Value, std::initializer_list<const char *> Names) {
  return Option + std::string(size_t(Value) < Names.size() ? Names.begin()[size_t(Value)] : "");
}

void addIf(Arguments &All, bool Wanted, const char *Option) {
  if (Wanted)
    All.push_back(Option);
}

Arguments commonArguments(const TranslatorOpts &Options) {
  Arguments All = {"--spirv-max-version=1." + utostr(uint32_t(Options.getMaxVersion()) >> 8 & 0xff)};
  addIf(All, Options.shouldPreserveOCLKernelArgTypeMetadataThroughString(),
        "--preserve-ocl-kernel-arg-type-metadata-through-string");
#ifdef HAS_preserveAuxData
  addIf(All, Options.preserveAuxData(), "--spirv-preserve-auxdata");
#endif
#ifdef HAS_shouldEmitFunctionPtrAddrSpace
  addIf(All, Options.shouldEmitFunctionPtrAddrSpace(), "--spirv-emit-function-ptr-addr-space");
#endif
  return All;
}

// An extension may have two names, and is allowed if either is. So what is allowed comes last.
void addExtensions(Arguments &All, const TranslatorOpts &Options, bool IsReader) {
  std::string Forbidden, Allowed;
  for (auto [Id, Name, Kind] : allExtensions()) {
    if (Kind != RSPV_EXTENSION_UNKNOWN && Options.isAllowedToUseExtension(Id))
      Allowed.append(",+").append(Name);
    else if (Kind == RSPV_EXTENSION_IN_ALL && IsReader)
      Forbidden.append(",-").append(Name);
  }
  // A reader accepts whatever is not forbidden.
  if (!(IsReader ? Forbidden : Allowed).empty())
    All.push_back("--spirv-ext=" + (Forbidden + Allowed).substr(1));
}

// The prefixes are private, so each intrinsic that the module calls is asked about.
void addUnknownIntrinsics(Arguments &All, const TranslatorOpts &Options, Module &Input) {
  for (Function &Callee : Input) {
    auto *Call = Callee.isIntrinsic() && !Callee.use_empty() ? dyn_cast<IntrinsicInst>(Callee.user_back()) : nullptr;
    if (Call && Options.isUnknownIntrinsicAllowed(Call))
      All.push_back("--spirv-allow-unknown-intrinsics=" + Callee.getName().str());
  }
}

void addSpecConstants(Arguments &All, const TranslatorOpts &Options, StringRef Spirv) {
  rspv::Report Module = rspv::report(Spirv);
  for (size_t I = 0; I < Module->spec_constant_count; ++I) {
    const rspv_spec_constant &Constant = Module->spec_constants[I];
    uint64_t Bits;
    if (!Options.getSpecializationConstant(Constant.id, Bits))
      continue;
    Bits = Constant.bits == 1 ? Bits != 0 : Bits & maskTrailingOnes<uint64_t>(std::min(Constant.bits, 64u));
    All.push_back("--spec-const=" + utostr(Constant.id) + ":" + Constant.type + ":0x" + utohexstr(Bits));
  }
}

#ifdef HAS_getFnVarSpecEnable
void addDevice(Arguments &All, const TranslatorOpts &Options) {
  All.push_back("--fnvar-spec-enable");
  auto One = [&](std::string Option, std::optional<uint32_t> Number) {
    if (Number)
      All.push_back(Option + utostr(*Number));
  };
  One("--fnvar-category=", Options.getFnVarCategory());
  One("--fnvar-family=", Options.getFnVarFamily());
  One("--fnvar-arch=", Options.getFnVarArch());
  One("--fnvar-target=", Options.getFnVarTarget());
  for (uint32_t Feature : Options.getFnVarFeatures())
    One("--fnvar-features=", Feature);
  for (uint32_t Capability : Options.getFnVarCapabilities())
    One("--fnvar-capabilities=", Capability);
}
#endif

} // namespace

std::string rspv::hostArgument() { return "--llvm-version=" + utostr(LLVM_VERSION_MAJOR); }

const TranslatorOpts &rspv::withAllExtensions() {
  static const TranslatorOpts All = [] {
    TranslatorOpts Options;
    Options.enableAllExtensions();
    return Options;
  }();
  return All;
}

Arguments rspv::forwardArguments(const TranslatorOpts &Options, Module &Input) {
  Arguments All = commonArguments(Options);
  addExtensions(All, Options, /*IsReader=*/false);
  addUnknownIntrinsics(All, Options, Input);
  All.push_back(chosen("--spirv-fp-contract=", Options.getFPContractMode(), {"on", "off", "fast"}));
  All.push_back(chosen("--spirv-debug-info-version=", Options.getDebugInfoEIS(),
                       {"legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"}));
  bool UsesMad = Options.shouldReplaceLLVMFmulAddWithOpenCLMad();
#ifdef HAS_getExtInst
  UsesMad |= Options.getExtInst() == ExtInst::OpenCL;
#endif
  addIf(All, !UsesMad, "--spirv-ext-inst=none");
  addIf(All, Options.isSPIRVMemToRegEnabled(), "--spirv-mem2reg");
  addIf(All, Options.allowExtraDIExpressions(), "--spirv-allow-extra-diexpressions");
  return All;
}

Arguments rspv::reverseArguments(const TranslatorOpts &Options, StringRef Spirv) {
  Arguments All = commonArguments(Options);
  All.insert(All.end(), {"-r", hostArgument()});
  addExtensions(All, Options, /*IsReader=*/true);
  addSpecConstants(All, Options, Spirv);
  All.push_back(chosen("--spirv-target-env=", Options.getDesiredBIsRepresentation(), {"CL1.2", "CL2.0", "SPV-IR"}));
  addIf(All, Options.isGenArgNameMDEnabled(), "--spirv-gen-kernel-arg-name-md");
#ifdef HAS_getBuiltinFormat
  addIf(All, Options.getBuiltinFormat() == BuiltinFormat::Global, "--spirv-builtin-format=global");
#endif
#ifdef HAS_getAddrSpaceMap
  if (const auto *Spaces = Options.getAddrSpaceMap())
    for (size_t From = 0; From < Spaces->size(); ++From)
      All.push_back("--spirv-addrspace-map=" + utostr(From) + ":" + utostr((*Spaces)[From]));
#endif
#if defined(RSPV_CXX_HEADERS)
  if (unsigned Space = Options.getFunctionProgramAddrSpace())
    All.push_back("--spirv-function-program-addrspace=" + utostr(Space));
#endif
#ifdef HAS_getFnVarSpecEnable
  if (Options.getFnVarSpecEnable())
    addDevice(All, Options);
#endif
  return All;
}

// The members that the headers declare and do not define.

#ifdef DECLARES_enableAllExtensions
void TranslatorOpts::enableAllExtensions() {
  for (auto [Id, Name, Kind] : allExtensions())
    if (Kind != RSPV_EXTENSION_BY_NAME)
#ifdef RSPV_CXX_HEADERS
      Extensions[Id] = true;
#else
      ExtStatusMap[Id] = true;
#endif
}
#endif

#ifdef RSPV_CXX_HEADERS
#define PREFIXES IntrinsicPrefixes

void TranslatorOpts::setSPIRVAllowUnknownIntrinsics(ArgList Prefixes) noexcept {
  IntrinsicPrefixes.assign(Prefixes.begin(), Prefixes.end());
}

bool TranslatorOpts::isSPIRVAllowUnknownIntrinsicsEnabled() const noexcept { return !IntrinsicPrefixes.empty(); }
#else
#define PREFIXES *SPIRVAllowUnknownIntrinsics

void TranslatorOpts::setSPIRVAllowUnknownIntrinsics(ArgList Prefixes) noexcept {
  SPIRVAllowUnknownIntrinsics = std::move(Prefixes);
}

bool TranslatorOpts::isSPIRVAllowUnknownIntrinsicsEnabled() const noexcept { return bool(SPIRVAllowUnknownIntrinsics); }
#endif

bool TranslatorOpts::isUnknownIntrinsicAllowed(IntrinsicInst *Call) const noexcept {
  StringRef Name = Call->getCalledOperand()->getName();
  auto Starts = [&](StringRef Prefix) { return Name.take_front(Prefix.size()) == Prefix; };
  return isSPIRVAllowUnknownIntrinsicsEnabled() && any_of(PREFIXES, Starts);
}

#ifdef HAS_getAllowedSPIRVExtensionNames
std::vector<std::string>
TranslatorOpts::getAllowedSPIRVExtensionNames(std::function<bool(ExtensionID)> &Filter) const {
  std::vector<std::string> Names;
  for (auto [Id, Name, Kind] : allExtensions())
    if (isAllowedToUseExtension(Id) && Filter(Id))
      Names.push_back(Name);
  return Names;
}
#endif

#ifdef HAS_validateFnVarOpts
// A family needs its category, an architecture its family, and features their target.
bool TranslatorOpts::validateFnVarOpts() const {
  return (getFnVarCategory() || !getFnVarFamily()) && (getFnVarFamily() || !getFnVarArch()) &&
         (getFnVarTarget() || getFnVarFeatures().empty());
}
#endif
