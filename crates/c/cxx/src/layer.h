// What the files of the layer share.
//
// They are compiled against rspv's headers or against any llvm-spirv's, so they use only public
// members. The build defines HAS_name for each optional name that it finds in the headers.
#pragma once

#define _SPIRV_SUPPORT_TEXT_FMT
#include <LLVMSPIRVLib.h>
#include <rspv.h>

#include <memory>
#include <string>
#include <vector>

#ifndef RSPV_CXX_HEADERS
// llvm-spirv's public headers leave this class undefined.
class SPIRV::SPIRVModule {
public:
  virtual ~SPIRVModule() = default;
  std::string Bytes;
  TranslatorOpts Options;
};
#endif

#pragma GCC visibility push(hidden)

namespace rspv {

using Arguments = std::vector<std::string>;
using Result = std::unique_ptr<rspv_result, decltype(&rspv_result_free)>;
using Report = std::unique_ptr<rspv_report, decltype(&rspv_report_free)>;

inline Result own(rspv_result *Made) { return {Made, rspv_result_free}; }

inline Report report(llvm::StringRef Spirv) {
  return {rspv_report_of(Spirv.data(), Spirv.size()), rspv_report_free};
}

inline llvm::StringRef output(const Result &Done) {
  return {reinterpret_cast<const char *>(Done->data), Done->size};
}

/// Runs rspv. Gives nothing, and sets `Error`, if that fails.
Result translate(llvm::StringRef Input, const Arguments &Options, std::string &Error);

/// The rest of a stream.
std::string contents(std::istream &In);

const SPIRV::TranslatorOpts &withAllExtensions();
Arguments forwardArguments(const SPIRV::TranslatorOpts &Options, llvm::Module &Input);
Arguments reverseArguments(const SPIRV::TranslatorOpts &Options, llvm::StringRef Spirv);
/// What tells rspv the release of the LLVM that this is built against.
std::string hostArgument();

} // namespace rspv

#pragma GCC visibility pop
