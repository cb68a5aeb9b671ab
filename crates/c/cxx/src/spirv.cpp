// The functions that look only at SPIR-V, and the one call of rspv.
#include "layer.h"

#include <algorithm>

using namespace llvm;
using namespace SPIRV;

rspv::Result rspv::translate(StringRef Input, const Arguments &Options, std::string &Error) {
  std::vector<const char *> Pointers;
  for (const std::string &Option : Options)
    Pointers.push_back(Option.c_str());
  Result Done = own(rspv_translate(Input.data(), Input.size(), Pointers.data(), Pointers.size()));
  if (Done->status == 0)
    return Done;
  Error = Done->message;
  return own(nullptr);
}

// It reads the buffer, as the stream itself may be set to throw at its end.
std::string rspv::contents(std::istream &In) {
  std::string Bytes;
  std::streambuf *Source = In ? In.rdbuf() : nullptr;
  while (Source && Source->sgetc() != std::char_traits<char>::eof()) {
    size_t Start = Bytes.size(), More = std::max<std::streamsize>({Source->in_avail(), std::streamsize(Start), 1});
    Bytes.resize(Start + More);
    Bytes.resize(Start + Source->sgetn(&Bytes[Start], More));
  }
  return Bytes;
}

bool SPIRV::isSpirvBinary(const std::string &Bytes) { return StringRef(Bytes).take_front(4) == "\x03\x02\x23\x07"; }

static bool isText(StringRef Bytes) { return Bytes.ltrim().take_front(9) == "119734787"; }

#ifdef HAS_MUTABLE_isSpirvText
bool SPIRV::isSpirvText(std::string &Bytes) { return isText(Bytes); }
#else
bool SPIRV::isSpirvText(const std::string &Bytes) { return isText(Bytes); }
#endif

bool SPIRV::convertSpirv(std::string &In, std::string &Out, std::string &Error, bool ToText) {
  rspv::Result Done = rspv::translate(In, {ToText ? "-to-text" : "-to-binary"}, Error);
  if (Done)
    Out = rspv::output(Done).str();
  return bool(Done);
}

bool SPIRV::convertSpirv(std::istream &In, std::ostream &Out, std::string &Error, bool, bool ToText) {
  std::string Bytes = rspv::contents(In);
  return convertSpirv(Bytes, Bytes, Error, ToText) && Out.write(Bytes.data(), Bytes.size());
}

std::unique_ptr<SPIRVModule> SPIRV::readSpirvModule(std::istream &In, std::string &Error) {
  return readSpirvModule(In, rspv::withAllExtensions(), Error);
}

std::unique_ptr<SPIRVModule> SPIRV::readSpirvModule(std::istream &In, const TranslatorOpts &Options,
                                                    std::string &Error) {
  auto Read = std::make_unique<SPIRVModule>();
  Read->Bytes = rspv::contents(In);
  Read->Options = Options;
  rspv::Report Found = rspv::report(Read->Bytes);
  if (Found->status == 0)
    return Read;
  Error = Found->message;
  return nullptr;
}

bool llvm::getSpecConstInfo(std::istream &In, std::vector<SpecConstInfoTy> &Constants) {
  rspv::Report Found = rspv::report(rspv::contents(In));
  for (size_t I = 0; I < Found->spec_constant_count; ++I) {
    const rspv_spec_constant &Constant = Found->spec_constants[I];
#if LLVM_VERSION_MAJOR < 16
    Constants.push_back({Constant.id, Constant.size});
#else
    Constants.push_back({Constant.id, Constant.size, Constant.type});
#endif
  }
  return Found->status == 0;
}

#ifdef HAS_getSpirvReport
static std::string nameOf(rspv_numbering Numbering, uint32_t Number) {
  return rspv::output(rspv::own(rspv_name(Numbering, Number))).str();
}

std::optional<SPIRVModuleReport> SPIRV::getSpirvReport(std::istream &In) {
  int Status;
  return getSpirvReport(In, Status);
}

std::optional<SPIRVModuleReport> SPIRV::getSpirvReport(std::istream &In, int &Status) {
  rspv::Report Found = rspv::report(rspv::contents(In));
  if ((Status = Found->status) != 0)
    return std::nullopt;
  return SPIRVModuleReport{VersionNumber(Found->version),
                           Found->memory_model,
                           Found->addressing_model,
                           {Found->extensions, Found->extensions + Found->extension_count},
                           {Found->instruction_sets, Found->instruction_sets + Found->instruction_set_count},
                           {Found->capabilities, Found->capabilities + Found->capability_count}};
}

SPIRVModuleTextReport SPIRV::formatSpirvReport(const SPIRVModuleReport &Report) {
  SPIRVModuleTextReport Text = {nameOf(RSPV_VERSIONS, uint32_t(Report.Version)),
                                nameOf(RSPV_MEMORY_MODELS, Report.MemoryModel),
                                nameOf(RSPV_ADDRESSING_MODELS, Report.AddrModel),
                                Report.Extensions,
                                Report.ExtendedInstructionSets,
                                {}};
  for (uint32_t Capability : Report.Capabilities)
    Text.Capabilities.push_back(nameOf(RSPV_CAPABILITIES, Capability));
  return Text;
}

#ifdef HAS_getErrorMessage
std::string SPIRV::getErrorMessage(int Status) { return nameOf(RSPV_STATUSES, Status); }
#endif
#endif
