// Accessors for modules, types, values, attributes and metadata.
#include "ffi.h"
#include "versions.h"

#include "llvm-c/Core.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

// Returns `Result` if `V` is a `Class`, which it calls `X`.
#define WHEN(Class, Result)                                                                        \
  if (auto *X = dyn_cast<Class>(V))                                                                \
  return Result

// Defines an accessor that applies to one class.
#define GET(Returns, Name, Base, Class, Result)                                                    \
  RSPV Returns rspv_##Name(Base *V) {                                                              \
    WHEN(Class, Result);                                                                           \
    return {};                                                                                     \
  }

// Modules.

RSPV Bytes rspv_module_triple(Module *M) { return bytes(versions::triple(M)); }
RSPV Bytes rspv_module_layout(Module *M) { return bytes(M->getDataLayoutStr()); }
RSPV Value *rspv_module_symbol(Module *M, Bytes Name) { return M->getNamedValue(text(Name)); }
RSPV Metadata *rspv_module_flag(Module *M, Bytes Name) { return M->getModuleFlag(text(Name)); }
RSPV unsigned rspv_metadata_kind(Module *M, Bytes Name) { return M->getMDKindID(text(Name)); }

RSPV bool rspv_may_use_metadata_kind(Module *M, Bytes Name) {
  // This kind is built in, but always has the same node, which exists only if something made it.
  if (text(Name) == "nontemporal") {
    auto *One = ConstantAsMetadata::getIfExists(
        ConstantInt::get(Type::getInt32Ty(M->getContext()), 1));
    return One && MDTuple::getIfExists(M->getContext(), {One});
  }
  SmallVector<StringRef, 64> Names;
  M->getMDKindNames(Names);
  return is_contained(Names, text(Name));
}

RSPV Bytes rspv_metadata_kind_name(Module *M, unsigned Kind) {
  SmallVector<StringRef, 64> Names;
  M->getMDKindNames(Names);
  return Kind < Names.size() ? bytes(Names[Kind]) : Bytes{};
}

RSPV Bytes rspv_sync_scope_name(Module *M, uint8_t Scope) {
  SmallVector<StringRef, 16> Names;
  M->getContext().getSyncScopeNames(Names);
  return Scope < Names.size() ? bytes(Names[Scope]) : Bytes{};
}

RSPV NamedMDNode *rspv_named_metadata(Module *M, Bytes Name) {
  return M->getNamedMetadata(text(Name));
}
RSPV MDNode *rspv_named_metadata_operand(NamedMDNode *N, unsigned Index) {
  return Index < N->getNumOperands() ? N->getOperand(Index) : nullptr;
}

// Data layout.

struct TypeLayout {
  uint64_t Bits, StoreSize, AllocSize, Alignment;
};

static bool hasFixedSize(Type *T) { return T->isSized() && !T->isScalableTy(); }

RSPV TypeLayout rspv_type_layout(Module *M, Type *T) {
  if (!hasFixedSize(T))
    return {};
  const DataLayout &DL = M->getDataLayout();
  return {DL.getTypeSizeInBits(T), DL.getTypeStoreSize(T), DL.getTypeAllocSize(T),
          DL.getABITypeAlign(T).value()};
}

RSPV bool rspv_member_offset(Module *M, Type *T, unsigned Index, uint64_t *Offset) {
  auto *Struct = dyn_cast<StructType>(T);
  if (!Struct || !hasFixedSize(T) || Index >= Struct->getNumElements())
    return false;
  *Offset = M->getDataLayout().getStructLayout(Struct)->getElementOffset(Index);
  return true;
}

RSPV unsigned rspv_pointer_bits(Module *M, unsigned AddressSpace) {
  return M->getDataLayout().getPointerSizeInBits(AddressSpace);
}

// Types.

RSPV Slice<Type *> rspv_type_subtypes(Type *T) { return slice(T->subtypes()); }
RSPV void rspv_type_print(Type *T, Sink To) {
  SinkStream Out(To);
  T->print(Out, false, true);
}
GET(unsigned, type_int_width, Type, IntegerType, X->getBitWidth())
GET(bool, type_is_packed, Type, StructType, X->isPacked())
GET(bool, type_is_opaque, Type, StructType, X->isOpaque())
GET(bool, type_is_literal, Type, StructType, X->isLiteral())
GET(bool, type_is_variadic, Type, FunctionType, X->isVarArg())
GET(Slice<unsigned>, type_int_parameters, Type, TargetExtType, slice(X->int_params()))

RSPV unsigned rspv_type_address_space(Type *T) {
  return T->isPtrOrPtrVectorTy() ? T->getPointerAddressSpace() : 0;
}

RSPV uint64_t rspv_type_length(Type *V) {
  WHEN(FixedVectorType, X->getNumElements());
  WHEN(ArrayType, X->getNumElements());
  WHEN(StructType, X->getNumElements());
  return 0;
}

RSPV Bytes rspv_type_name(Type *V) {
  WHEN(StructType, X->hasName() ? bytes(X->getName()) : Bytes{});
  WHEN(TargetExtType, bytes(X->getName()));
  return {};
}

// Values.

// In the order of `ValueKind`.
RSPV unsigned rspv_value_kind(Value *V) {
  if (isa<Instruction>(V))
    return 1;
  switch (V->getValueID()) {
  case Value::ArgumentVal: return 2;
  case Value::BasicBlockVal: return 3;
  case Value::FunctionVal: return 4;
  case Value::GlobalVariableVal: return 5;
  case Value::GlobalAliasVal: return 6;
  case Value::ConstantIntVal: return 7;
  case Value::ConstantFPVal: return 8;
  case Value::ConstantPointerNullVal:
  case Value::ConstantAggregateZeroVal:
  case Value::ConstantTargetNoneVal:
  case Value::ConstantTokenNoneVal: return 9;
  case Value::UndefValueVal: return 10;
  case Value::PoisonValueVal: return 11;
  case Value::ConstantArrayVal:
  case Value::ConstantStructVal:
  case Value::ConstantVectorVal: return 12;
  case Value::ConstantDataArrayVal:
  case Value::ConstantDataVectorVal: return 13;
  case Value::ConstantExprVal: return 14;
  case Value::MetadataAsValueVal: return 15;
  case Value::InlineAsmVal: return 16;
  default: return 0;
  }
}

RSPV unsigned rspv_value_opcode(Value *V) {
  return isa<ConstantExpr>(V) ? LLVMGetConstOpcode(wrap(V)) : LLVMGetInstructionOpcode(wrap(V));
}

RSPV Bytes rspv_value_name(Value *V) { return bytes(V->getName()); }

RSPV void rspv_value_print(Value *V, bool AsOperand, Sink To) {
  SinkStream Out(To);
  AsOperand ? V->printAsOperand(Out) : V->print(Out);
}

static_assert(sizeof(Use) == 4 * sizeof(void *), "`Use` in value.rs mirrors this layout");
GET(Slice<Use>, value_operands, Value, User, (Slice<Use>{X->op_begin(), X->getNumOperands()}))

RSPV Use *rspv_value_first_use(Value *V) { return V->use_empty() ? nullptr : &*V->use_begin(); }

RSPV Value *rspv_value_next(Value *V) {
  WHEN(Instruction, X->getParent() ? X->getNextNode() : nullptr);
  WHEN(Function, unwrap(LLVMGetNextFunction(wrap(X))));
  WHEN(GlobalVariable, unwrap(LLVMGetNextGlobal(wrap(X))));
  WHEN(GlobalAlias, unwrap(LLVMGetNextGlobalAlias(wrap(X))));
  return nullptr;
}

RSPV uint64_t rspv_value_alignment(Value *V) {
  WHEN(LoadInst, X->getAlign().value());
  WHEN(StoreInst, X->getAlign().value());
  WHEN(AllocaInst, X->getAlign().value());
  WHEN(AtomicRMWInst, X->getAlign().value());
  WHEN(AtomicCmpXchgInst, X->getAlign().value());
  WHEN(GlobalVariable, X->getAlign() ? X->getAlign()->value() : 0);
  WHEN(Function, X->getAlign() ? X->getAlign()->value() : 0);
  return 0;
}

RSPV Type *rspv_value_inner_type(Value *V) {
  WHEN(GEPOperator, X->getSourceElementType());
  WHEN(AllocaInst, X->getAllocatedType());
  WHEN(CallBase, X->getFunctionType());
  WHEN(GlobalValue, X->getValueType());
  WHEN(InlineAsm, X->getFunctionType());
  return nullptr;
}

// Constants.

GET(Slice<uint64_t>, int_words, Value, ConstantInt,
    (Slice<uint64_t>{X->getValue().getRawData(), X->getValue().getNumWords()}))
GET(uint64_t, float_bits, Value, ConstantFP, X->getValue().bitcastToAPInt().getRawData()[0])
GET(Bytes, constant_data, Value, ConstantDataSequential, bytes(X->getRawDataValues()))
GET(bool, constant_is_null, Value, Constant, X->isNullValue())

RSPV Value *rspv_constant_element(Value *V, unsigned Index) {
  if (!V->getType()->isAggregateType() && !isa<FixedVectorType>(V->getType()))
    return nullptr;
  WHEN(Constant, X->getAggregateElement(Index));
  return nullptr;
}

GET(Bytes, asm_text, Value, InlineAsm, bytes(X->getAsmString()))
GET(Bytes, asm_constraints, Value, InlineAsm, bytes(X->getConstraintString()))
GET(bool, asm_has_side_effects, Value, InlineAsm, X->hasSideEffects())

// Globals and functions.

GET(unsigned, global_linkage, Value, GlobalValue, X->getLinkage())
GET(bool, global_is_declaration, Value, GlobalValue, X->isDeclaration())
GET(Bytes, global_section, Value, GlobalObject, bytes(X->getSection()))
GET(bool, global_is_constant, Value, GlobalVariable, X->isConstant())
GET(bool, global_is_externally_initialised, Value, GlobalVariable, X->isExternallyInitialized())
GET(bool, global_is_thread_local, Value, GlobalVariable, X->isThreadLocal())
GET(Value *, global_initialiser, Value, GlobalVariable,
    X->hasInitializer() ? X->getInitializer() : nullptr)
GET(Value *, alias_target, Value, GlobalAlias, X->getAliasee())
GET(BasicBlock *, function_entry, Value, Function, X->empty() ? nullptr : &X->front())
GET(unsigned, function_instruction_count, Value, Function, std::distance(inst_begin(X), inst_end(X)))
GET(Bytes, intrinsic_name, Value, Function,
    X->getIntrinsicID() ? bytes(Intrinsic::getBaseName(X->getIntrinsicID())) : Bytes{})

RSPV Value *rspv_function_argument(Value *V, unsigned Index) {
  WHEN(Function, Index < X->arg_size() ? X->getArg(Index) : nullptr);
  return nullptr;
}

RSPV unsigned rspv_calling_convention(Value *V) {
  WHEN(CallBase, X->getCallingConv());
  WHEN(Function, X->getCallingConv());
  return 0;
}

// Instructions.

GET(BasicBlock *, instruction_block, Value, Instruction, X->getParent())
GET(bool, is_volatile, Value, Instruction, X->isVolatile())
GET(bool, is_weak, Value, AtomicCmpXchgInst, X->isWeak())
GET(unsigned, failure_ordering, Value, AtomicCmpXchgInst, unsigned(X->getFailureOrdering()))
GET(uint8_t, sync_scope, Value, Instruction, getAtomicSyncScopeID(X).value_or(SyncScope::System))
GET(unsigned, rmw_operation, Value, AtomicRMWInst, versions::rmwNumber(X->getOperation()) + 1)
GET(unsigned, predicate, Value, CmpInst, X->getPredicate() + 1u)
GET(bool, no_signed_wrap, Value, OverflowingBinaryOperator, X->hasNoSignedWrap())
GET(bool, no_unsigned_wrap, Value, OverflowingBinaryOperator, X->hasNoUnsignedWrap())
GET(bool, is_in_bounds, Value, GEPOperator, X->isInBounds())
GET(unsigned, fast_math, Value, FPMathOperator, X->getRawSubclassOptionalData())
GET(Slice<BasicBlock *>, phi_blocks, Value, PHINode,
    (Slice<BasicBlock *>{X->block_begin(), X->getNumIncomingValues()}))
GET(Slice<int>, shuffle_mask, Value, ShuffleVectorInst, slice(X->getShuffleMask()))
GET(Value *, callee, Value, CallBase, X->getCalledOperand())
GET(Slice<Use>, call_arguments, Value, CallBase, slice(versions::arguments(X)))
GET(unsigned, bundle_count, Value, CallBase, X->getNumOperandBundles())

RSPV unsigned rspv_ordering(Value *V) {
  WHEN(LoadInst, unsigned(X->getOrdering()));
  WHEN(StoreInst, unsigned(X->getOrdering()));
  WHEN(FenceInst, unsigned(X->getOrdering()));
  WHEN(AtomicRMWInst, unsigned(X->getOrdering()));
  WHEN(AtomicCmpXchgInst, unsigned(X->getSuccessOrdering()));
  return 0;
}

RSPV Slice<unsigned> rspv_indices(Value *V) {
  WHEN(ExtractValueInst, slice(X->getIndices()));
  WHEN(InsertValueInst, slice(X->getIndices()));
  return {};
}

RSPV BasicBlock *rspv_successor(Value *V, unsigned Index) {
  WHEN(Instruction,
       X->isTerminator() && Index < X->getNumSuccessors() ? X->getSuccessor(Index) : nullptr);
  return nullptr;
}

RSPV Value *rspv_case_value(Value *V, unsigned Index) {
  WHEN(SwitchInst, Index < X->getNumCases() ? (X->case_begin() + Index)->getCaseValue() : nullptr);
  return nullptr;
}

struct Bundle {
  Bytes Tag;
  Slice<Use> Inputs;
};

RSPV Bundle rspv_bundle(Value *V, unsigned Index) {
  if (Index >= rspv_bundle_count(V))
    return {};
  OperandBundleUse Found = cast<CallBase>(V)->getOperandBundleAt(Index);
  return {bytes(Found.getTagName()), slice(Found.Inputs)};
}

// Attributes.

RSPV Slice<Attribute> rspv_attributes(Value *V, unsigned Index) {
  auto At = [&](AttributeList List) {
    AttributeSet Set = List.getAttributes(Index);
    return Slice<Attribute>{Set.begin(), Set.getNumAttributes()};
  };
  WHEN(CallBase, At(X->getAttributes()));
  WHEN(Function, At(X->getAttributes()));
  WHEN(GlobalVariable, At(X->getAttributesAsList(AttributeList::FunctionIndex)));
  return {};
}

RSPV Bytes rspv_attribute_name(LLVMAttributeRef Raw) {
  Attribute A = unwrap(Raw);
  return bytes(A.isStringAttribute() ? A.getKindAsString()
                                     : Attribute::getNameFromAttrKind(A.getKindAsEnum()));
}
RSPV Bytes rspv_attribute_text(LLVMAttributeRef Raw) {
  return unwrap(Raw).isStringAttribute() ? bytes(unwrap(Raw).getValueAsString()) : Bytes{};
}
RSPV uint64_t rspv_attribute_int(LLVMAttributeRef Raw) {
  return unwrap(Raw).isIntAttribute() ? unwrap(Raw).getValueAsInt() : 0;
}
RSPV Type *rspv_attribute_type(LLVMAttributeRef Raw) {
  return unwrap(Raw).isTypeAttribute() ? unwrap(Raw).getValueAsType() : nullptr;
}
RSPV void rspv_attribute_print(LLVMAttributeRef Raw, Sink To) {
  SinkStream(To) << unwrap(Raw).getAsString();
}

// Metadata.

RSPV bool rspv_has_metadata(Value *V) {
  WHEN(Instruction, X->hasMetadataOtherThanDebugLoc());
  WHEN(GlobalObject, X->hasMetadata());
  return false;
}

RSPV MDNode *rspv_attached_metadata(Value *V, unsigned Kind) {
  WHEN(Instruction, X->getMetadata(Kind));
  WHEN(GlobalObject, X->getMetadata(Kind));
  return nullptr;
}

RSPV void rspv_each_attachment(Value *V, void *State, void (*Visit)(void *, unsigned, MDNode *)) {
  SmallVector<std::pair<unsigned, MDNode *>, 8> All;
  if (auto *I = dyn_cast<Instruction>(V))
    I->getAllMetadataOtherThanDebugLoc(All);
  else if (auto *G = dyn_cast<GlobalObject>(V))
    G->getAllMetadata(All);
  for (auto [Kind, Node] : All)
    Visit(State, Kind, Node);
}

static_assert(sizeof(MDOperand) == sizeof(void *), "Rust reads an operand as a pointer");
GET(Slice<MDOperand>, metadata_operands, Metadata, MDNode, slice(X->operands()))
GET(bool, metadata_is_distinct, Metadata, MDNode, X->isDistinct())
GET(Bytes, metadata_string, Metadata, MDString, bytes(X->getString()))
GET(Value *, metadata_value, Metadata, ValueAsMetadata, X->getValue())
GET(Metadata *, value_as_metadata, Value, MetadataAsValue, X->getMetadata())
RSPV bool rspv_metadata_is_node(Metadata *V) { return isa<MDNode>(V); }
RSPV bool rspv_metadata_is_string(Metadata *V) { return isa<MDString>(V); }
