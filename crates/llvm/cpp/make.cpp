// Makes types, constants, globals, attributes and plain metadata. What LLVM would assert is checked,
// and gives null or false.
#include "ffi.h"
#include "versions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

// Modules.

RSPV bool rspv_set_target(Module *M, Bytes NewTriple, Bytes Layout) {
  auto Parsed = expectedToOptional(DataLayout::parse(text(Layout)));
  if (!Parsed)
    return false;
  versions::setTriple(M, text(NewTriple));
  M->setDataLayout(*Parsed);
  return true;
}

// Types.

RSPV Type *rspv_make_int_type(Module *M, unsigned Bits) {
  bool Valid = Bits >= IntegerType::MIN_INT_BITS && Bits <= IntegerType::MAX_INT_BITS;
  return Valid ? IntegerType::get(M->getContext(), Bits) : nullptr;
}

RSPV Type *rspv_make_pointer_type(Module *M, unsigned AddressSpace) {
  return isUInt<24>(AddressSpace) ? PointerType::get(M->getContext(), AddressSpace) : nullptr;
}

RSPV Type *rspv_make_vector_type(Type *Element, unsigned Length) {
  bool Valid = Length && VectorType::isValidElementType(Element);
  return Valid ? FixedVectorType::get(Element, Length) : nullptr;
}

RSPV Type *rspv_make_array_type(Type *Element, uint64_t Length) {
  return ArrayType::isValidElementType(Element) ? ArrayType::get(Element, Length) : nullptr;
}

RSPV Type *rspv_make_struct_type(Module *M, Bytes Name, Slice<Type *> Members, bool Packed) {
  if (!all_of(Members.ref(), StructType::isValidElementType))
    return nullptr;
  return Name.Size ? StructType::create(M->getContext(), Members.ref(), text(Name), Packed)
                   : StructType::get(M->getContext(), Members.ref(), Packed);
}

RSPV Type *rspv_make_opaque_type(Module *M, Bytes Name) {
  return StructType::create(M->getContext(), text(Name));
}

RSPV Type *rspv_make_function_type(Type *Result, Slice<Type *> Parameters, bool Variadic) {
  bool Valid = FunctionType::isValidReturnType(Result) &&
               all_of(Parameters.ref(), FunctionType::isValidArgumentType);
  return Valid ? FunctionType::get(Result, Parameters.ref(), Variadic) : nullptr;
}

RSPV Type *rspv_make_target_type(Module *M, Bytes Name, Slice<Type *> Types, Slice<unsigned> Ints) {
  return versions::targetType(M->getContext(), text(Name), Types.ref(), Ints.ref());
}

// Constants.

RSPV Value *rspv_make_number(Type *T, Slice<uint64_t> Words) {
  Type *Scalar = T->getScalarType();
  if (!Words.Size || !(Scalar->isIntegerTy() || Scalar->isFloatingPointTy()))
    return nullptr;
  APInt Bits(Scalar->getScalarSizeInBits(), Words.ref());
  return Scalar->isIntegerTy() ? ConstantInt::get(T, Bits)
                               : ConstantFP::get(T, APFloat(Scalar->getFltSemantics(), Bits));
}

static bool holdsValues(Type *T) {
  return T->isFirstClassType() && !T->isLabelTy() && !T->isMetadataTy() && !T->isX86_AMXTy();
}

RSPV Value *rspv_make_null(Type *T) {
  auto *Target = dyn_cast<TargetExtType>(T);
  bool Valid = holdsValues(T) && (!Target || Target->hasProperty(TargetExtType::HasZeroInit));
  return Valid ? Constant::getNullValue(T) : nullptr;
}

RSPV Value *rspv_make_all_ones(Type *T) {
  return T->isIntOrIntVectorTy() ? Constant::getAllOnesValue(T) : nullptr;
}
RSPV Value *rspv_make_undef(Type *T) { return holdsValues(T) ? UndefValue::get(T) : nullptr; }
RSPV Value *rspv_make_poison(Type *T) { return holdsValues(T) ? PoisonValue::get(T) : nullptr; }

RSPV Value *rspv_make_string(Module *M, Bytes Text) {
  return ConstantDataArray::getString(M->getContext(), text(Text));
}

RSPV uint64_t rspv_type_length(Type *T);

RSPV Value *rspv_make_aggregate(Type *T, Slice<Value *> Elements) {
  if (!(T->isAggregateType() || isa<FixedVectorType>(T)) || rspv_type_length(T) != Elements.Size)
    return nullptr;
  SmallVector<Constant *, 16> Constants;
  for (Value *Element : Elements.ref()) {
    Type *Wanted = T->getContainedType(T->isStructTy() ? Constants.size() : 0);
    if (!isa<Constant>(Element) || Element->getType() != Wanted)
      return nullptr;
    Constants.push_back(cast<Constant>(Element));
  }
  if (auto *Struct = dyn_cast<StructType>(T))
    return ConstantStruct::get(Struct, Constants);
  if (auto *Array = dyn_cast<ArrayType>(T))
    return ConstantArray::get(Array, Constants);
  return ConstantVector::get(Constants);
}

RSPV Value *rspv_make_asm(Type *T, Bytes Text, Bytes Constraints, bool SideEffects) {
  auto *Signature = dyn_cast<FunctionType>(T);
  if (!Signature || errorToBool(InlineAsm::verify(Signature, text(Constraints))))
    return nullptr;
  return InlineAsm::get(Signature, text(Text), text(Constraints), SideEffects);
}

// Globals.

RSPV Value *rspv_make_variable(Module *M, Type *T, unsigned AddressSpace, Bytes Name, bool Const) {
  // An imported variable may be of an opaque struct.
  if (!(holdsValues(T) || T->isStructTy()) || T->isTokenTy() || !isUInt<24>(AddressSpace))
    return nullptr;
  return new GlobalVariable(*M, T, Const, GlobalValue::ExternalLinkage, nullptr, text(Name),
                            nullptr, GlobalValue::NotThreadLocal, AddressSpace);
}

RSPV Value *rspv_make_function(Module *M, Type *T, Bytes Name, unsigned Convention,
                               unsigned Space) {
  auto *Signature = dyn_cast<FunctionType>(T);
  if (!Signature || Convention > CallingConv::MaxID || !isUInt<24>(Space))
    return nullptr;
  Function *F = Function::Create(Signature, GlobalValue::ExternalLinkage, Space, text(Name), M);
  if (!F->isIntrinsic())
    F->setCallingConv(Convention);
  return F;
}

RSPV Value *rspv_make_intrinsic(Module *M, Bytes Name, Type *T) {
  auto *Signature = dyn_cast<FunctionType>(T);
  if (!Signature || !text(Name).starts_with("llvm."))
    return nullptr;
  Intrinsic::ID ID = versions::intrinsicID(text(Name));
  SmallVector<Type *, 4> Overloads;
  if (!ID || !Intrinsic::getIntrinsicSignature(ID, Signature, Overloads))
    return nullptr;
  return versions::intrinsic(M, ID, Overloads);
}

RSPV bool rspv_set_initialiser(Value *V, Value *Initialiser) {
  auto *Variable = dyn_cast<GlobalVariable>(V);
  if (!Variable || !isa<Constant>(Initialiser) || Initialiser->getType() != Variable->getValueType())
    return false;
  Variable->setInitializer(cast<Constant>(Initialiser));
  return true;
}

RSPV void rspv_set_linkage(Value *V, GlobalValue::LinkageTypes Linkage) {
  if (auto *Global = dyn_cast<GlobalValue>(V)) {
    Global->setDSOLocal(false);
    Global->setLinkage(Linkage);
  }
}

RSPV void rspv_set_unnamed_addr(Value *V) {
  if (auto *Global = dyn_cast<GlobalValue>(V))
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
}

RSPV void rspv_set_externally_initialised(Value *V) {
  if (auto *Variable = dyn_cast<GlobalVariable>(V))
    Variable->setExternallyInitialized(true);
}

RSPV void rspv_set_section(Value *V, Bytes Name) {
  if (auto *Global = dyn_cast<GlobalObject>(V))
    Global->setSection(text(Name));
}

// A view may borrow the name that a value has, so that one stays.
RSPV void rspv_set_name(Value *V, Bytes Name) {
  if (!V->hasName() && !V->getType()->isVoidTy() && !isa<InlineAsm, MetadataAsValue>(V))
    V->setName(text(Name));
}

static bool isAlignment(uint64_t Size) {
  return isPowerOf2_64(Size) && Size <= Value::MaximumAlignment;
}

RSPV bool rspv_set_alignment(Value *V, uint64_t Size) {
  if (!isAlignment(Size))
    return false;
  if (auto *Load = dyn_cast<LoadInst>(V))
    Load->setAlignment(Align(Size));
  else if (auto *Store = dyn_cast<StoreInst>(V))
    Store->setAlignment(Align(Size));
  else if (auto *Alloca = dyn_cast<AllocaInst>(V))
    Alloca->setAlignment(Align(Size));
  else if (auto *Variable = dyn_cast<GlobalVariable>(V))
    Variable->setAlignment(Align(Size));
  return true;
}

// Attributes.

// In the order of `NewAttribute`.
enum class Form : unsigned { Flag, Int, Typed, Text, NoCapture, ReadsNothing, OnlyReads };

static Attribute makeAttribute(LLVMContext &C, Form Which, StringRef Name, StringRef Text,
                               uint64_t Int, Type *T) {
  Attribute::AttrKind Kind = Attribute::getAttrKindFromName(Name);
  switch (Which) {
  case Form::Flag:
    return Attribute::isEnumAttrKind(Kind) ? Attribute::get(C, Kind) : Attribute();
  case Form::Int: {
    bool IsAlignment = Kind == Attribute::Alignment || Kind == Attribute::StackAlignment;
    bool Valid = Attribute::isIntAttrKind(Kind) && (!IsAlignment || isAlignment(Int));
    return Valid ? Attribute::get(C, Kind, Int) : Attribute();
  }
  case Form::Typed:
    return Attribute::isTypeAttrKind(Kind) ? Attribute::get(C, Kind, T) : Attribute();
  case Form::Text:
    return Name.empty() ? Attribute() : Attribute::get(C, Name, Text);
  case Form::NoCapture:
    return versions::noCapture(C);
  case Form::ReadsNothing:
    return Attribute::getWithMemoryEffects(C, MemoryEffects::none());
  case Form::OnlyReads:
    return Attribute::getWithMemoryEffects(C, MemoryEffects::readOnly());
  }
  return {};
}

// Whether `A` may describe the part `Index` of a function or call with these operands.
static bool suits(Attribute A, unsigned Index, Type *Result, Type *Parameter) {
  bool OnFunction = Index == AttributeList::FunctionIndex;
  Type *Described = Index == AttributeList::ReturnIndex ? Result : Parameter;
  if (A.isStringAttribute())
    return OnFunction || Described;
  Attribute::AttrKind Kind = A.getKindAsEnum();
  if (OnFunction)
    return Attribute::canUseAsFnAttr(Kind);
  return Described && !versions::unsuitedTo(Described).contains(Kind) &&
         (Index ? Attribute::canUseAsParamAttr(Kind) : Attribute::canUseAsRetAttr(Kind));
}

RSPV bool rspv_add_attribute(Value *V, unsigned Index, Form Which, Bytes Name, Bytes Text,
                             uint64_t Int, Type *T) {
  Attribute A = makeAttribute(V->getContext(), Which, text(Name), text(Text), Int, T);
  if (!A.isValid())
    return false;
  unsigned Place = Index - AttributeList::FirstArgIndex;
  if (auto *F = dyn_cast<Function>(V)) {
    Type *Parameter = Place < F->arg_size() ? F->getFunctionType()->getParamType(Place) : nullptr;
    if (!suits(A, Index, F->getReturnType(), Parameter))
      return false;
    F->addAttributeAtIndex(Index, A);
  } else if (auto *Call = dyn_cast<CallBase>(V)) {
    Type *Argument = Place < Call->arg_size() ? Call->getArgOperand(Place)->getType() : nullptr;
    if (!suits(A, Index, Call->getType(), Argument))
      return false;
    Call->addAttributeAtIndex(Index, A);
  } else if (auto *Variable = dyn_cast<GlobalVariable>(V); Variable && Which == Form::Text) {
    Variable->addAttribute(text(Name), text(Text));
  } else {
    return false;
  }
  return true;
}

// Metadata.

RSPV Metadata *rspv_make_metadata_string(Module *M, Bytes Text) {
  return MDString::get(M->getContext(), text(Text));
}

RSPV Metadata *rspv_make_metadata_value(Value *V) {
  return isa<Constant>(V) ? ValueAsMetadata::get(V) : nullptr;
}

RSPV Metadata *rspv_make_node(Module *M, Slice<Metadata *> Operands) {
  return MDTuple::get(M->getContext(), Operands.ref());
}

RSPV Metadata *rspv_make_unique_node(Module *M, Slice<Metadata *> Operands, bool NamesItself) {
  SmallVector<Metadata *, 8> All(NamesItself, nullptr);
  append_range(All, Operands.ref());
  MDTuple *Node = MDTuple::getDistinct(M->getContext(), All);
  if (NamesItself)
    Node->replaceOperandWith(0, Node);
  return Node;
}

RSPV void rspv_attach(Value *V, unsigned Kind, Metadata *Attached) {
  auto *Node = dyn_cast<MDTuple>(Attached);
  if (!Node || Kind == LLVMContext::MD_dbg || Kind == LLVMContext::MD_DIAssignID)
    return;
  if (auto *I = dyn_cast<Instruction>(V))
    I->setMetadata(Kind, Node);
  else if (auto *Global = dyn_cast<GlobalObject>(V))
    Global->setMetadata(Kind, Node);
}

RSPV void rspv_add_named_metadata(Module *M, Bytes Name, Slice<Metadata *> Nodes) {
  NamedMDNode *List = M->getOrInsertNamedMetadata(text(Name));
  for (Metadata *Each : Nodes.ref())
    if (auto *Node = dyn_cast<MDNode>(Each))
      List->addOperand(Node);
}
