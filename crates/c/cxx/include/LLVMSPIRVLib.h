// Translation between LLVM modules and SPIR-V, under the names that clients of libLLVMSPIRVLib use.
// Part of rspv.
//
// No function exits, prints or throws. One that fails returns false or nothing, and puts the reason
// in its `Error`. Each may be called from many threads at once, on modules of different contexts.

#ifndef SPIRV_H
#define SPIRV_H

#include "LLVMSPIRVOpts.h"

#include <llvm/IR/Module.h>

#include <iostream>
#include <memory>

#pragma GCC visibility push(default)

namespace SPIRV {

/// SPIR-V that has been read, and the options that it was read with.
class SPIRVModule {
public:
  std::string Bytes;
  TranslatorOpts Options;
};

std::unique_ptr<SPIRVModule> readSpirvModule(std::istream &In, std::string &Error);
std::unique_ptr<SPIRVModule> readSpirvModule(std::istream &In, const TranslatorOpts &Options,
                                             std::string &Error);

bool isSpirvBinary(const std::string &Bytes);
bool isSpirvText(const std::string &Bytes);

/// Converts between binary SPIR-V and llvm-spirv's text. The form of the input is told by its content.
bool convertSpirv(std::istream &In, std::ostream &Out, std::string &Error, bool FromText, bool ToText);
bool convertSpirv(std::string &In, std::string &Out, std::string &Error, bool ToText);

/// What a module declares before its code.
struct SPIRVModuleReport {
  VersionNumber Version;
  uint32_t MemoryModel;
  uint32_t AddrModel;
  std::vector<std::string> Extensions;
  std::vector<std::string> ExtendedInstructionSets;
  std::vector<uint32_t> Capabilities;
};

/// The same, with a name for each number.
struct SPIRVModuleTextReport {
  std::string Version;
  std::string MemoryModel;
  std::string AddrModel;
  std::vector<std::string> Extensions;
  std::vector<std::string> ExtendedInstructionSets;
  std::vector<std::string> Capabilities;
};

#if __cplusplus >= 201703L
std::optional<SPIRVModuleReport> getSpirvReport(std::istream &In);
/// `Status` is what the rspv command would exit with.
std::optional<SPIRVModuleReport> getSpirvReport(std::istream &In, int &Status);
#endif
SPIRVModuleTextReport formatSpirvReport(const SPIRVModuleReport &Report);
std::string getErrorMessage(int Status);

} // namespace SPIRV

namespace llvm {

/// Translates a module, which is left as it is. With no options, every extension is allowed.
bool writeSpirv(Module *Input, std::ostream &Out, std::string &Error);
bool writeSpirv(Module *Input, const SPIRV::TranslatorOpts &Options, std::ostream &Out,
                std::string &Error);

/// Makes a module, which the caller owns. With no options, every extension is accepted.
bool readSpirv(LLVMContext &Context, std::istream &In, Module *&Output, std::string &Error);
bool readSpirv(LLVMContext &Context, const SPIRV::TranslatorOpts &Options, std::istream &In,
               Module *&Output, std::string &Error);

/// With no options, those that the SPIR-V was read with apply.
std::unique_ptr<Module> convertSpirvToLLVM(LLVMContext &Context, SPIRV::SPIRVModule &Input,
                                           std::string &Error);
std::unique_ptr<Module> convertSpirvToLLVM(LLVMContext &Context, SPIRV::SPIRVModule &Input,
                                           const SPIRV::TranslatorOpts &Options, std::string &Error);

/// The id and the size in bytes of a specialisation constant, and its type, such as "i32".
#if LLVM_VERSION_MAJOR < 16
using SpecConstInfoTy = std::pair<uint32_t, uint32_t>;
#else
struct SpecConstInfoTy {
  uint32_t ID;
  uint32_t Size;
  std::string Type;
};
#endif

/// Appends each specialisation constant that a caller can set.
bool getSpecConstInfo(std::istream &In, std::vector<SpecConstInfoTy> &Constants);

/// Replaces the contents of a module by code that holds only what SPIR-V can express.
bool regularizeLlvmForSpirv(Module *Subject, std::string &Error);
bool regularizeLlvmForSpirv(Module *Subject, std::string &Error, const SPIRV::TranslatorOpts &Options);

/// The name that a function of OpenCL C links by, when its parameters have these types.
void mangleOpenClBuiltin(const std::string &Name, ArrayRef<Type *> Parameters, std::string &Mangled);
void mangleOpenClBuiltin(const std::string &Name, ArrayRef<Type *> Parameters, std::string &Mangled,
                         const SPIRV::AddrSpaceMap *Spaces);

} // namespace llvm

#pragma GCC visibility pop

#endif
