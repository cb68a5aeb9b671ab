// Keeps LLVM's analyses out of the program, whose every start their static constructors would slow.
//
// The bitcode writer reads three of their options, for the summaries of link-time optimisation,
// which rspv never writes. These are the options' defaults. They are weak, so that a program that
// does link the analyses gets the real ones.
#include "llvm/IR/ModuleSummaryIndex.h"

namespace llvm {

[[gnu::weak]] auto ForceSummaryEdgesCold = FunctionSummary::FSHT_None;

namespace memprof {
[[gnu::weak]] bool metadataIncludesAllContextSizeInfo() { return false; }
[[gnu::weak]] bool metadataMayIncludeContextSizeInfo() { return false; }
} // namespace memprof

} // namespace llvm
