// `caller BITCODE OURS STOCK` loads two builds of libLLVMSPIRVLib, and prints the shortest of three
// times of each one's writeSpirv and readSpirv, in ms. Both read the SPIR-V that the first wrote.
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <chrono>
#include <cmath>
#include <dlfcn.h>
#include <iostream>
#include <sstream>

using namespace llvm;
using Clock = std::chrono::steady_clock;

#define STRING "RNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

template <typename Call> static void keepShortest(double &Shortest, std::string &Error, Call Work) {
  Clock::time_point Start = Clock::now();
  if (!Work()) {
    std::cerr << Error << "\n";
    exit(1);
  }
  Shortest = std::min(Shortest, std::chrono::duration<double, std::milli>(Clock::now() - Start).count());
}

static void measure(const char *Name, const char *Path, const char *Input, std::string &Spirv) {
  void *Library = dlopen(Path, RTLD_NOW | RTLD_LOCAL);
  if (!Library) {
    std::cerr << dlerror() << "\n";
    exit(1);
  }
  auto Write = (bool (*)(Module *, std::ostream &, std::string &))dlsym(
      Library, "_ZN4llvm10writeSpirvEPNS_6ModuleERSo" STRING);
  auto Read = (bool (*)(LLVMContext &, std::istream &, Module *&, std::string &))dlsym(
      Library, "_ZN4llvm9readSpirvERNS_11LLVMContextERSiRPNS_6ModuleE" STRING);
  double Forward = INFINITY, Reverse = INFINITY;
  for (int Run = 0; Run < 3; ++Run) {
    LLVMContext Before, After;
    SMDiagnostic Problem;
    std::unique_ptr<Module> Source = parseIRFile(Input, Problem, Before);
    std::ostringstream Out;
    std::string Error;
    keepShortest(Forward, Error, [&] { return Source && Write(Source.get(), Out, Error); });
    if (Spirv.empty())
      Spirv = Out.str();
    std::istringstream In(Spirv);
    Module *Made = nullptr;
    keepShortest(Reverse, Error, [&] { return Read(After, In, Made, Error); });
  }
  std::cerr << Name << "-writeSpirv " << Forward << "\n" << Name << "-readSpirv " << Reverse << "\n";
}

int main(int, char **Arguments) {
  std::string Spirv;
  measure("ours", Arguments[2], Arguments[1], Spirv);
  measure("stock", Arguments[3], Arguments[1], Spirv);
}
