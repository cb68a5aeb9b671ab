// Makes the calls of the projects that link libLLVMSPIRVLib. Its argument is how many more calls to
// make, from several threads, in search of a leak.
#undef NDEBUG
#define _SPIRV_SUPPORT_TEXT_FMT
#include <LLVMSPIRVLib/LLVMSPIRVLib.h>

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

#include <malloc.h>
#include <sstream>
#include <thread>

using namespace llvm;
using namespace SPIRV;

static const char Kernel[] = R"(
target triple = "spir64"
define spir_kernel void @fill(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %value = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 5, i32 7)
  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
)";

static const char Indirect[] = R"(
target triple = "spir64"
define spir_func void @apply(ptr %callee) {
  call spir_func void %callee()
  ret void
}
)";

static const char Unknown[] = R"(
target triple = "spir64"
define spir_func void @ask() {
  call void @llvm.genx.question()
  ret void
}
declare void @llvm.genx.question()
)";

static bool has(const std::string &Text, const char *Part) { return Text.find(Part) != Text.npos; }

static std::unique_ptr<Module> parse(const char *Source, LLVMContext &Context) {
  SMDiagnostic Problem;
  auto Parsed = parseAssemblyString(Source, Problem, Context);
  assert(Parsed);
  return Parsed;
}

// The SPIR-V, or the reason why there is none.
static std::string forward(const char *Source, const TranslatorOpts &Options, bool Succeeds = true) {
  LLVMContext Context;
  std::ostringstream Out;
  std::string Error;
  assert(writeSpirv(parse(Source, Context).get(), Options, Out, Error) == Succeeds);
  return Succeeds ? Out.str() : Error;
}

// The text of a module that this LLVM has verified, or the reason why there is none.
static std::string back(const std::string &Spirv, const TranslatorOpts &Options, bool Succeeds = true) {
  LLVMContext Context;
  std::istringstream In(Spirv);
  std::string Text;
  Module *Made = nullptr;
  assert(readSpirv(Context, Options, In, Made, Text) == Succeeds);
  if (std::unique_ptr<Module> Owned{Made}) {
    assert(!verifyModule(*Owned, &errs()));
    raw_string_ostream(Text) << *Owned;
  }
  return Text;
}

static TranslatorOpts everything() {
  TranslatorOpts Options;
  Options.enableAllExtensions();
  return Options;
}

static void likeMesa() {
  TranslatorOpts::ExtensionsStatusMap Extensions;
  assert(has(forward(Indirect, {VersionNumber::SPIRV_1_2, Extensions}, false), "SPV_INTEL_function_pointers"));
  Extensions[ExtensionID::SPV_INTEL_function_pointers] = true;
  TranslatorOpts Options(VersionNumber::SPIRV_1_2, Extensions);
  Options.setPreserveOCLKernelArgTypeMetadataThroughString(true);
  std::string Spirv = forward(Indirect, Options);
  assert(isSpirvBinary(Spirv) && Spirv[5] <= 2);
  assert(has(back(Spirv, Options), "@apply"));
  assert(has(back(Spirv, TranslatorOpts(), false), "SPV_INTEL_function_pointers"));
}

static void likeOpenClClang() {
  TranslatorOpts Options = everything();
  Options.setMemToRegEnabled(true);
  assert(has(forward(Kernel, Options), "fill"));
}

static void likeTriton() {
  TranslatorOpts Options;
  Options.setAllowedToUseExtension(ExtensionID::SPV_KHR_non_semantic_info);
  Options.setPreserveAuxData(true);
  assert(has(forward(Unknown, Options, false), "llvm.genx.question"));
  Options.setSPIRVAllowUnknownIntrinsics({"llvm.genx."});
  assert(has(forward(Unknown, Options), "llvm.genx.question"));
  assert(Options.getMaxVersion() == VersionNumber::MaximumVersion);
}

static void likePocl(const std::string &Spirv) {
  std::istringstream In(Spirv);
  std::vector<SpecConstInfoTy> Constants;
  assert(getSpecConstInfo(In, Constants) && Constants.size() == 1);
#if LLVM_VERSION_MAJOR < 16
  assert(Constants[0] == SpecConstInfoTy(5, 4));
#else
  assert(Constants[0].ID == 5 && Constants[0].Size == 4 && Constants[0].Type == "i32");
#endif
  TranslatorOpts Options = everything();
  Options.setDesiredBIsRepresentation(BIsRepresentation::OpenCL20);
  assert(has(back(Spirv, Options), "store i32 7"));
  Options.setSpecConst(5, 41);
  std::string Text = back(Spirv, Options);
  assert(has(Text, "store i32 41") && has(Text, "@_Z13get_global_idj"));
}

static void likeIgc(const std::string &Spirv) {
  std::istringstream In(Spirv), Empty;
  SPIRVModuleTextReport Report = formatSpirvReport(getSpirvReport(In).value());
  assert(Report.AddrModel == "Physical64" && is_contained(Report.Capabilities, "Kernel"));
  int Status = 0;
  assert(!getSpirvReport(Empty, Status) && !getErrorMessage(Status).empty());
  TranslatorOpts Options = everything();
  Options.enableGenArgNameMD();
  Options.setFPContractMode(FPContractMode::Fast);
  Options.setEmitFunctionPtrAddrSpace(true);
  assert(has(back(Spirv, Options), "!kernel_arg_name"));
}

static void likeComgr(const std::string &Spirv) {
  TranslatorOpts Options = everything();
  Options.setDesiredBIsRepresentation(BIsRepresentation::SPIRVFriendlyIR);
  Options.setPreserveAuxData(true);
  assert(has(back(Spirv, Options), "__spirv_BuiltInGlobalInvocationId"));
}

// An extension is accepted under either of its names.
static void withFormerName() {
  const char *Source = "target triple = \"spir64\"\n@odd = addrspace(1) global i7 1";
  for (ExtensionID Name : {ExtensionID::SPV_INTEL_arbitrary_precision_integers,
                           ExtensionID::SPV_ALTERA_arbitrary_precision_integers}) {
    TranslatorOpts Options;
    Options.setAllowedToUseExtension(Name);
    assert(has(back(forward(Source, Options), Options), "i7 1"));
  }
}

static void otherFunctions(std::string Spirv) {
  std::string Text, Again, Error, Mangled;
  assert(convertSpirv(Spirv, Text, Error, true) && isSpirvText(Text));
  assert(convertSpirv(Text, Again, Error, false) && Again == Spirv);

  LLVMContext Context;
  std::istringstream In(Spirv);
  assert(convertSpirvToLLVM(Context, *readSpirvModule(In, Error), Error)->getFunction("fill"));
  auto Subject = parse(Kernel, Context);
  assert(regularizeLlvmForSpirv(Subject.get(), Error) && !verifyModule(*Subject, &errs()));
  assert(!Subject->getFunction("fill")->isDeclaration());
  mangleOpenClBuiltin("sin", {Type::getFloatTy(Context)}, Mangled);
  assert(Mangled == "_Z3sinf");
}

// Returns how many bytes are allocated afterwards.
static size_t inParallel(const std::string &Spirv, int Calls) {
  const TranslatorOpts Options;
  auto Work = [&] {
    for (int Done = 0; Done < Calls / 4; Done += 4) {
      assert(forward(Kernel, Options) == Spirv);
      back(Spirv, Options);
      forward(Indirect, Options, false);
      back(Spirv.substr(0, Spirv.size() - 8), Options, false);
    }
  };
  std::thread Threads[] = {std::thread(Work), std::thread(Work), std::thread(Work), std::thread(Work)};
  for (std::thread &Each : Threads)
    Each.join();
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}

int main(int, char **Arguments) {
  const std::string Spirv = forward(Kernel, TranslatorOpts());
  likeMesa();
  likeOpenClClang();
  likeTriton();
  likePocl(Spirv);
  likeIgc(Spirv);
  likeComgr(Spirv);
  withFormerName();
  otherFunctions(Spirv);

  // The smallest block is 32 bytes, so a leak in any one kind of call is well past this bound.
  size_t Before = inParallel(Spirv, 160);
  if (int Calls = atoi(Arguments[1]))
    assert(inParallel(Spirv, Calls) < Before + Calls);
}
