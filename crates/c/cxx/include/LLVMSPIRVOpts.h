// The options of a translation, under the names that clients of libLLVMSPIRVLib use. Part of rspv.

#ifndef SPIRV_LLVMSPIRVOPTS_H
#define SPIRV_LLVMSPIRVOPTS_H

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>

#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)

namespace llvm {
class IntrinsicInst;
}

namespace SPIRV {

/// As the header of a module has it. Build systems search this file for the last line.
enum class VersionNumber : uint32_t {
  SPIRV_1_0 = 0x10000,
  SPIRV_1_1 = 0x10100,
  SPIRV_1_2 = 0x10200,
  SPIRV_1_3 = 0x10300,
  SPIRV_1_4 = 0x10400,
  SPIRV_1_5 = 0x10500,
  SPIRV_1_6 = 0x10600,
  MinimumVersion = SPIRV_1_0,
  MaximumVersion = SPIRV_1_6
};

inline bool isSPIRVVersionKnown(VersionNumber Version) {
  return VersionNumber::MinimumVersion <= Version && Version <= VersionNumber::MaximumVersion;
}

#if __cplusplus >= 201703L
inline constexpr std::string_view formatVersionNumber(uint32_t Word) {
  constexpr std::string_view Names[] = {"1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"};
  uint32_t Minor = Word >> 8 & 0xff;
  return Word == (0x10000 | Minor << 8) && Minor < std::size(Names) ? Names[Minor] : "unknown";
}
#endif

enum class ExtensionID : uint32_t {
  First,
#define EXT(Name) Name,
#include "LLVMSPIRVExtensions.inc"
#undef EXT
  Last
};

enum class BIsRepresentation : uint32_t { OpenCL12, OpenCL20, SPIRVFriendlyIR };
enum class BuiltinFormat : uint32_t { Function, Global };
enum class ExtInst : uint32_t { None, OpenCL };
enum class FPContractMode : uint32_t { On, Off, Fast };
enum class SPIRVDbgErrorHandlingKinds { Abort, Exit, Ignore };

enum class DebugInfoEIS : uint32_t {
  SPIRV_Debug,
  OpenCL_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_200
};

/// The address space to write in place of each of SPIR's.
using AddrSpaceMap = std::array<unsigned, 10>;

/// Each setting means what the option of the rspv command in its comment does.
class TranslatorOpts {
public:
#if LLVM_VERSION_MAJOR < 16
  using ExtensionsStatusMap = std::map<ExtensionID, bool>;
#else
  using ExtensionsStatusMap = std::map<ExtensionID, std::optional<bool>>;
#endif
  using ArgList = llvm::SmallVector<llvm::StringRef, 4>;

  TranslatorOpts() = default;
  TranslatorOpts(VersionNumber Highest, const ExtensionsStatusMap &Extensions = {})
      : Highest(Highest), Extensions(Extensions) {}

  // --spirv-max-version
  VersionNumber getMaxVersion() const { return Highest; }
  bool isAllowedToUseVersion(VersionNumber Version) const { return Version <= Highest; }

  // --spirv-ext. An extension that has been forbidden stays so.
  void enableAllExtensions();
  bool isAllowedToUseExtension(ExtensionID Extension) const { return is(Extension, true); }
  void setAllowedToUseExtension(ExtensionID Extension, bool Allow = true) {
    Extensions[Extension] = Allow && !is(Extension, false);
  }
  std::vector<std::string>
  getAllowedSPIRVExtensionNames(std::function<bool(ExtensionID)> &Filter) const;

  // --spirv-allow-unknown-intrinsics. The prefixes are copied.
  void setSPIRVAllowUnknownIntrinsics(ArgList Prefixes) noexcept;
  bool isSPIRVAllowUnknownIntrinsicsEnabled() const noexcept;
  bool isUnknownIntrinsicAllowed(llvm::IntrinsicInst *Call) const noexcept;

  // --spec-const
  void setSpecConst(uint32_t Id, uint64_t Bits) { SpecConstants[Id] = Bits; }
  bool getSpecializationConstant(uint32_t Id, uint64_t &Bits) const {
    bool IsSet = SpecConstants.count(Id) != 0;
    Bits = IsSet ? SpecConstants.at(Id) : Bits;
    return IsSet;
  }

  // --spirv-ext-inst, and its older spelling
  void setExtInst(ExtInst Set) { MathsSet = Set, UsesMad = false; }
  ExtInst getExtInst() const { return MathsSet; }
  void setReplaceLLVMFmulAddWithOpenCLMad(bool On) noexcept { UsesMad = On; }
  bool shouldReplaceLLVMFmulAddWithOpenCLMad() const noexcept { return UsesMad; }

  // --spirv-fp-contract
  void setFPContractMode(FPContractMode Mode) { Contraction = Mode; }
  FPContractMode getFPContractMode() const { return Contraction; }

  // --spirv-mem2reg
  void setMemToRegEnabled(bool On) { Promotes = On; }
  bool isSPIRVMemToRegEnabled() const { return Promotes; }

  // --spirv-debug-info-version and --spirv-allow-extra-diexpressions
  void setDebugInfoEIS(DebugInfoEIS Set) { DebugSet = Set; }
  DebugInfoEIS getDebugInfoEIS() const { return DebugSet; }
  void setAllowExtraDIExpressionsEnabled(bool On) noexcept { HasExtraExpressions = On; }
  bool allowExtraDIExpressions() const noexcept { return HasExtraExpressions; }

  // --spirv-target-env and --spirv-builtin-format
  void setDesiredBIsRepresentation(BIsRepresentation Names) { BuiltinNames = Names; }
  BIsRepresentation getDesiredBIsRepresentation() const { return BuiltinNames; }
  void setBuiltinFormat(BuiltinFormat Form) noexcept { BuiltinVariables = Form; }
  BuiltinFormat getBuiltinFormat() const noexcept { return BuiltinVariables; }

  // --spirv-gen-kernel-arg-name-md
  void enableGenArgNameMD() { NamesArguments = true; }
  void setGenKernelArgNameMDEnabled(bool On) { NamesArguments = On; }
  bool isGenArgNameMDEnabled() const { return NamesArguments; }

  // --spirv-preserve-auxdata
  void setPreserveAuxData(bool On) { KeepsAuxData = On; }
  bool preserveAuxData() const { return KeepsAuxData; }

  // --preserve-ocl-kernel-arg-type-metadata-through-string
  void setPreserveOCLKernelArgTypeMetadataThroughString(bool On) noexcept { KeepsTypes = On; }
  bool shouldPreserveOCLKernelArgTypeMetadataThroughString() const noexcept { return KeepsTypes; }

  // --spirv-emit-function-ptr-addr-space
  void setEmitFunctionPtrAddrSpace(bool On) noexcept { HasCodeSpace = On; }
  bool shouldEmitFunctionPtrAddrSpace() const noexcept { return HasCodeSpace; }

  // --spirv-addrspace-map and --spirv-function-program-addrspace
  void setAddrSpaceMap(const AddrSpaceMap &Map) { Spaces = {Map}; }
  const AddrSpaceMap *getAddrSpaceMap() const { return Spaces.empty() ? nullptr : Spaces.data(); }
  void setFunctionProgramAddrSpace(unsigned Space) { ProgramSpace = {Space}; }
  unsigned getFunctionProgramAddrSpace() const { return ProgramSpace.empty() ? 0 : ProgramSpace[0]; }

#if __cplusplus >= 201703L
  // --fnvar-spec-enable, and the description of the device
  void setFnVarSpecEnable(bool On) noexcept { Device.IsEnabled = On; }
  bool getFnVarSpecEnable() const noexcept { return Device.IsEnabled; }
  void setFnVarCategory(uint32_t Number) noexcept { Device.Category = {Number}; }
  std::optional<uint32_t> getFnVarCategory() const noexcept { return only(Device.Category); }
  void setFnVarFamily(uint32_t Number) noexcept { Device.Family = {Number}; }
  std::optional<uint32_t> getFnVarFamily() const noexcept { return only(Device.Family); }
  void setFnVarArch(uint32_t Number) noexcept { Device.Architecture = {Number}; }
  std::optional<uint32_t> getFnVarArch() const noexcept { return only(Device.Architecture); }
  void setFnVarTarget(uint32_t Number) noexcept { Device.Target = {Number}; }
  std::optional<uint32_t> getFnVarTarget() const noexcept { return only(Device.Target); }
  void setFnVarFeatures(std::vector<uint32_t> List) noexcept { Device.Features = std::move(List); }
  std::vector<uint32_t> getFnVarFeatures() const noexcept { return Device.Features; }
  void setFnVarCapabilities(std::vector<uint32_t> List) noexcept { Device.Capabilities = std::move(List); }
  std::vector<uint32_t> getFnVarCapabilities() const noexcept { return Device.Capabilities; }
  bool validateFnVarOpts() const;
#endif

  // These are remembered and change nothing: the library writes no file, translates by itself, and
  // returns every error.
  void setFnVarSpvOut(std::string Path) noexcept { Device.Output = std::move(Path); }
  std::string getFnVarSpvOut() const noexcept { return Device.Output; }
  void setUseLLVMTarget(bool On) noexcept { WantsBackEnd = On; }
  bool getUseLLVMTarget() const noexcept { return WantsBackEnd; }
  void setErrorHandlingKind(SPIRVDbgErrorHandlingKinds Kind) noexcept { OnError = Kind; }
  SPIRVDbgErrorHandlingKinds getErrorHandlingKind() const noexcept { return OnError; }

private:
  bool is(ExtensionID Extension, bool Allowed) const {
    return Extensions.count(Extension) != 0 && Extensions.at(Extension) == Allowed;
  }
#if __cplusplus >= 201703L
  static std::optional<uint32_t> only(const std::vector<uint32_t> &List) {
    return List.empty() ? std::nullopt : std::optional<uint32_t>(List[0]);
  }
#endif

  // What may be absent is a list, as a client of LLVM 15 need not have C++17.
  VersionNumber Highest = VersionNumber::MaximumVersion;
  ExtensionsStatusMap Extensions;
  std::vector<std::string> IntrinsicPrefixes;
  std::unordered_map<uint32_t, uint64_t> SpecConstants;
  std::vector<AddrSpaceMap> Spaces;
  std::vector<unsigned> ProgramSpace;
  struct {
    bool IsEnabled = false;
    std::vector<uint32_t> Category, Family, Architecture, Target, Features, Capabilities;
    std::string Output;
  } Device;
  ExtInst MathsSet = ExtInst::None;
  FPContractMode Contraction = FPContractMode::On;
  DebugInfoEIS DebugSet = DebugInfoEIS::OpenCL_DebugInfo_100;
  BIsRepresentation BuiltinNames = BIsRepresentation::OpenCL12;
  BuiltinFormat BuiltinVariables = BuiltinFormat::Function;
  SPIRVDbgErrorHandlingKinds OnError = SPIRVDbgErrorHandlingKinds::Ignore;
  bool UsesMad = true, Promotes = false, HasExtraExpressions = false, NamesArguments = false;
  bool KeepsAuxData = false, KeepsTypes = false, HasCodeSpace = false, WantsBackEnd = false;
};

} // namespace SPIRV

#pragma GCC visibility pop

/// Tells these headers from llvm-spirv's.
#define RSPV_CXX_HEADERS 1

#endif
