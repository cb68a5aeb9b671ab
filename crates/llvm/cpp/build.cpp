// Makes instructions, exactly as asked, or constant expressions when there is no block to put them
// in. Operands of the wrong type give null.
#include "ffi.h"

#include "llvm-c/Core.h"
#include "llvm/IR/ConstantFolder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

// `Builder` in `src/build.rs`.
struct Builder {
  Module *M;
  BasicBlock *Block;
  Metadata *Location;
  Instruction *LastAlloca;

  Value *insert(Instruction *I) {
    I->insertInto(Block, Block->end());
    if (Location && Location->getMetadataID() == Metadata::DILocationKind)
      I->setDebugLoc(DebugLoc(cast<MDNode>(Location)));
    return I;
  }
};

#define REQUIRE(Condition)                                                                         \
  if (!(Condition))                                                                                \
  return nullptr

#define FOLD_OR_INSERT(Fold, Create) return B->Block ? B->insert(Create) : ConstantFolder().Fold

static unsigned toOpcode(LLVMOpcode Code) {
  switch (Code) {
#define HANDLE_BINARY_INST(Number, Name, Class) case LLVM##Name: return Number;
#define HANDLE_CAST_INST(Number, Name, Class) case LLVM##Name: return Number;
#include "llvm/IR/Instruction.def"
  default: return 0;
  }
}

static bool isFloatOperation(unsigned Op) {
  return is_contained<unsigned>({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                                 Instruction::FDiv, Instruction::FRem}, Op);
}

// Arithmetic.

RSPV Value *rspv_build_binary(Builder *B, LLVMOpcode Code, Value *L, Value *R) {
  auto Op = Instruction::BinaryOps(toOpcode(Code));
  Type *T = L->getType();
  REQUIRE(Instruction::isBinaryOp(Op) && T == R->getType());
  REQUIRE(isFloatOperation(Op) ? T->isFPOrFPVectorTy() : T->isIntOrIntVectorTy());
  FOLD_OR_INSERT(FoldBinOp(Op, L, R), BinaryOperator::Create(Op, L, R));
}

RSPV Value *rspv_build_fneg(Builder *B, Value *V) {
  REQUIRE(V->getType()->isFPOrFPVectorTy());
  FOLD_OR_INSERT(FoldUnOpFMF(Instruction::FNeg, V, {}), UnaryOperator::CreateFNeg(V));
}

RSPV Value *rspv_build_cast(Builder *B, LLVMOpcode Code, Value *V, Type *To) {
  auto Op = Instruction::CastOps(toOpcode(Code));
  REQUIRE(Instruction::isCast(Op) && CastInst::castIsValid(Op, V->getType(), To));
  REQUIRE(!To->isTargetExtTy() || To == V->getType());
  FOLD_OR_INSERT(FoldCast(Op, V, To), CastInst::Create(Op, V, To));
}

RSPV Value *rspv_build_compare(Builder *B, CmpInst::Predicate P, Value *L, Value *R) {
  Type *T = L->getType();
  bool IsFloat = CmpInst::isFPPredicate(P);
  REQUIRE(T == R->getType());
  REQUIRE(IsFloat ? T->isFPOrFPVectorTy() : T->isIntOrIntVectorTy() || T->isPtrOrPtrVectorTy());
  FOLD_OR_INSERT(FoldCmp(P, L, R),
                 CmpInst::Create(IsFloat ? Instruction::FCmp : Instruction::ICmp, P, L, R));
}

RSPV Value *rspv_build_select(Builder *B, Value *If, Value *Then, Value *Else) {
  REQUIRE(!SelectInst::areInvalidOperands(If, Then, Else));
  FOLD_OR_INSERT(FoldSelect(If, Then, Else), SelectInst::Create(If, Then, Else));
}

RSPV Value *rspv_build_freeze(Builder *B, Value *V) {
  REQUIRE(B->Block && V->getType()->isSized());
  return B->insert(new FreezeInst(V));
}

RSPV void rspv_set_wrap_flags(Value *V, bool NoSignedWrap, bool NoUnsignedWrap) {
  if (auto *I = dyn_cast<BinaryOperator>(V); I && isa<OverflowingBinaryOperator>(I)) {
    I->setHasNoSignedWrap(NoSignedWrap || I->hasNoSignedWrap());
    I->setHasNoUnsignedWrap(NoUnsignedWrap || I->hasNoUnsignedWrap());
  }
}

RSPV void rspv_set_exact(Value *V) {
  if (auto *I = dyn_cast<BinaryOperator>(V); I && isa<PossiblyExactOperator>(I))
    I->setIsExact();
}

RSPV void rspv_set_fast_math(Value *V, unsigned Flags) {
  if (isa<Instruction>(V) && isa<FPMathOperator>(V))
    LLVMSetFastMathFlags(wrap(V), Flags);
}

// Composites.

RSPV Value *rspv_build_extract_element(Builder *B, Value *V, Value *Index) {
  REQUIRE(ExtractElementInst::isValidOperands(V, Index));
  FOLD_OR_INSERT(FoldExtractElement(V, Index), ExtractElementInst::Create(V, Index));
}

RSPV Value *rspv_build_insert_element(Builder *B, Value *V, Value *New, Value *Index) {
  REQUIRE(InsertElementInst::isValidOperands(V, New, Index));
  FOLD_OR_INSERT(FoldInsertElement(V, New, Index), InsertElementInst::Create(V, New, Index));
}

RSPV Value *rspv_build_shuffle(Builder *B, Value *L, Value *R, Slice<int> Mask) {
  REQUIRE(Mask.Size && *min_element(Mask.ref()) >= PoisonMaskElem);
  REQUIRE(ShuffleVectorInst::isValidOperands(L, R, Mask.ref()));
  FOLD_OR_INSERT(FoldShuffleVector(L, R, Mask.ref()), new ShuffleVectorInst(L, R, Mask.ref()));
}

RSPV Value *rspv_build_extract_value(Builder *B, Value *V, Slice<unsigned> Path) {
  REQUIRE(Path.Size && ExtractValueInst::getIndexedType(V->getType(), Path.ref()));
  FOLD_OR_INSERT(FoldExtractValue(V, Path.ref()), ExtractValueInst::Create(V, Path.ref()));
}

RSPV Value *rspv_build_insert_value(Builder *B, Value *V, Value *New, Slice<unsigned> Path) {
  REQUIRE(Path.Size && ExtractValueInst::getIndexedType(V->getType(), Path.ref()) == New->getType());
  FOLD_OR_INSERT(FoldInsertValue(V, New, Path.ref()), InsertValueInst::Create(V, New, Path.ref()));
}

// Memory.

RSPV Value *rspv_build_alloca(Builder *B, Type *T, Value *Count, unsigned AddressSpace, bool Hoist) {
  REQUIRE(B->Block && T->isSized() && isUInt<24>(AddressSpace));
  REQUIRE(!Count || Count->getType()->isIntegerTy());
  auto *Alloca = new AllocaInst(T, AddressSpace, Count, B->M->getDataLayout().getPrefTypeAlign(T));
  BasicBlock *Entry = &B->Block->getParent()->front();
  if (!Hoist || B->Block == Entry)
    B->insert(Alloca);
  else if (B->LastAlloca && B->LastAlloca->getParent() == Entry)
    Alloca->insertAfter(B->LastAlloca);
  else
    Alloca->insertInto(Entry, Entry->begin());
  if (!Count && Alloca->getParent() == Entry)
    B->LastAlloca = Alloca;
  return Alloca;
}

RSPV Value *rspv_build_load(Builder *B, Type *T, Value *From, bool Volatile) {
  REQUIRE(B->Block && T->isSized() && From->getType()->isPointerTy());
  return B->insert(new LoadInst(T, From, "", Volatile, B->M->getDataLayout().getABITypeAlign(T)));
}

RSPV Value *rspv_build_store(Builder *B, Value *V, Value *To, bool Volatile) {
  Type *T = V->getType();
  REQUIRE(B->Block && T->isSized() && To->getType()->isPointerTy());
  return B->insert(new StoreInst(V, To, Volatile, B->M->getDataLayout().getABITypeAlign(T)));
}

RSPV Value *rspv_build_gep(Builder *B, Type *T, Value *Base, Slice<Value *> Path, bool InBounds) {
  REQUIRE(T->isSized() && Base->getType()->isPtrOrPtrVectorTy());
  auto *Shape = dyn_cast<VectorType>(Base->getType());
  for (Value *Index : Path.ref()) {
    REQUIRE(Index->getType()->isIntOrIntVectorTy());
    if (auto *Vector = dyn_cast<VectorType>(Index->getType())) {
      REQUIRE(!Shape || Shape->getElementCount() == Vector->getElementCount());
      Shape = Vector;
    }
  }
  REQUIRE(GetElementPtrInst::getIndexedType(T, Path.ref()));
  auto Flags = InBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none();
  FOLD_OR_INSERT(FoldGEP(T, Base, Path.ref(), Flags),
                 GetElementPtrInst::Create(T, Base, Path.ref(), Flags));
}

// Calls.

RSPV Value *rspv_build_call(Builder *B, Type *T, Value *Callee, Slice<Value *> Arguments,
                            unsigned Convention, Bytes BundleTag, Value *BundleInput) {
  auto *Signature = dyn_cast<FunctionType>(T);
  REQUIRE(B->Block && Signature && Callee->getType()->isPointerTy());
  unsigned Fixed = Signature->getNumParams();
  REQUIRE(Signature->isVarArg() ? Arguments.Size >= Fixed : Arguments.Size == Fixed);
  for (unsigned I = 0; I < Fixed; ++I)
    REQUIRE(Arguments.Data[I]->getType() == Signature->getParamType(I));
  REQUIRE(Convention <= CallingConv::MaxID);

  SmallVector<OperandBundleDef, 1> Bundles;
  if (BundleInput)
    Bundles.emplace_back(std::string(BundleTag.Data, BundleTag.Size), ArrayRef(BundleInput));
  CallInst *Call = CallInst::Create(Signature, Callee, Arguments.ref(), Bundles);
  Call->setCallingConv(Convention);
  if (auto *F = dyn_cast<Function>(Callee); F && !F->isIntrinsic() && F->getValueType() == T)
    Call->setAttributes(F->getAttributes());
  return B->insert(Call);
}

// Control flow.

RSPV BasicBlock *rspv_build_block(Value *V, Bytes Name) {
  auto *F = dyn_cast<Function>(V);
  return F ? BasicBlock::Create(F->getContext(), text(Name), F) : nullptr;
}

RSPV Value *rspv_build_phi(Builder *B, Type *T, unsigned Expected) {
  REQUIRE(B->Block && T->isFirstClassType() && !T->isLabelTy() && !T->isMetadataTy());
  return B->insert(PHINode::Create(T, Expected));
}

// A view may borrow the operands of a phi, so only an empty one is filled.
RSPV bool rspv_set_incoming(Value *V, Slice<Value *> Values, Slice<BasicBlock *> Blocks) {
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || Phi->getNumIncomingValues() || Values.Size != Blocks.Size ||
      any_of(Values.ref(), [&](Value *Each) { return Each->getType() != V->getType(); }))
    return false;
  for (auto [Each, From] : zip(Values.ref(), Blocks.ref()))
    Phi->addIncoming(Each, From);
  return true;
}

RSPV Value *rspv_build_branch(Builder *B, BasicBlock *To) {
  REQUIRE(B->Block);
  return B->insert(BranchInst::Create(To));
}

RSPV Value *rspv_build_branch_if(Builder *B, Value *If, BasicBlock *Then, BasicBlock *Else) {
  REQUIRE(B->Block && If->getType()->isIntegerTy(1));
  return B->insert(BranchInst::Create(Then, Else, If));
}

RSPV Value *rspv_build_switch(Builder *B, Value *On, BasicBlock *Default, Slice<Value *> Cases,
                              Slice<BasicBlock *> Targets) {
  REQUIRE(B->Block && On->getType()->isIntegerTy() && Cases.Size == Targets.Size);
  for (Value *Case : Cases.ref())
    REQUIRE(isa<ConstantInt>(Case) && Case->getType() == On->getType());
  SwitchInst *Switch = SwitchInst::Create(On, Default, Cases.Size);
  for (auto [Case, Target] : zip(Cases.ref(), Targets.ref()))
    Switch->addCase(cast<ConstantInt>(Case), Target);
  return B->insert(Switch);
}

RSPV Value *rspv_build_return(Builder *B, Value *Result) {
  REQUIRE(B->Block);
  Type *Wanted = B->Block->getParent()->getReturnType();
  REQUIRE(Result ? Result->getType() == Wanted && !Wanted->isVoidTy() : Wanted->isVoidTy());
  return B->insert(ReturnInst::Create(B->M->getContext(), Result));
}

RSPV Value *rspv_build_unreachable(Builder *B) {
  REQUIRE(B->Block);
  return B->insert(new UnreachableInst(B->M->getContext()));
}
