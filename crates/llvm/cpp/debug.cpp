// Reads and makes debug metadata as flat lists of fields, one call for each node.
#include "ffi.h"
#include "versions.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rspv {

// `Kind` and `Field` in `rspv_ir::debug`.
enum class Kind : uint8_t {
  Unknown, Unit, File, Basic, Derived, Composite, Signature, String, Subrange, Enumerator,
  Parameter, Global, Placement, Local, Function, Block, BlockFile, Namespace, Module, Import,
  Expression
};
enum Field : uint8_t {
  Tag, Name, Linkage, File, Line, Column, Scope, Type, Size, Offset, Flags, Encoding, AddressSpace,
  Value, Elements, Templates, Unit, Declaration, ScopeLine, Argument, Discriminator, Count, Lower,
  Upper, Stride, Data, Associated, Allocated, Rank, Expression, Entity, Language, LanguageLiteral,
  Producer, Options, Path, BuildId, Directory, Checksum, ChecksumKind, Text, Target, Enums, Globals,
  Imports, FieldCount
};

// `Item`, `Entry` and `Description` in `src/debug.rs`.
struct Item {
  enum : uint8_t { IsNumber, IsText, IsNode, IsList, IsWords, IsGlobal } Form;
  union {
    uint64_t Number;
    Bytes Text;
    Metadata *Node;
    Slice<Metadata *> List;
    Slice<uint64_t> Words;
    llvm::Value *Global;
  };
};
struct Entry {
  Field Name;
  Item Content;
};

constexpr uint64_t high(DISubprogram::DISPFlags Bits) { return uint64_t(Bits) << 32; }
constexpr uint64_t IsLocal = high(DISubprogram::SPFlagLocalToUnit);
constexpr uint64_t IsDefinition = high(DISubprogram::SPFlagDefinition);

class Description {
  size_t Length;
  Entry Entries[24];

  Item &add(Field F, decltype(Item::Form) Form) {
    Entries[Length] = {F, {Form, {}}};
    return Entries[Length++].Content;
  }
  void put(Field F, uint64_t Number) {
    if (Number)
      add(F, Item::IsNumber).Number = Number;
  }
  void put(Field F, StringRef Text) {
    if (!Text.empty())
      add(F, Item::IsText).Text = bytes(Text);
  }
  void put(Field F, const APInt &Bits, bool Signed) {
    if (Signed ? Bits.isSignedIntN(64) : Bits.isIntN(64))
      add(F, Item::IsNumber).Number = (Signed ? Bits.sextOrTrunc(64) : Bits.zextOrTrunc(64)).getZExtValue();
  }
  void put(Field F, Constant *C) {
    if (auto *Int = dyn_cast<ConstantInt>(C)) {
      put(F, Int->getValue(), Int->getBitWidth() > 1);
    } else if (auto *Float = dyn_cast<ConstantFP>(C)) {
      put(F, Float->getValueAPF().bitcastToAPInt(), false);
    } else if (C->isNullValue()) {
      add(F, Item::IsNumber).Number = 0;
    } else if (auto *Global = dyn_cast<GlobalObject>(C->stripPointerCasts())) {
      add(F, Item::IsGlobal).Global = Global;
    }
  }
  // Strings come this way too, from the raw getters: damaged bitcode can put any node in their
  // place, and neither LLVM's reader nor its verifier objects.
  void put(Field F, Metadata *M) {
    if (auto *String = dyn_cast_or_null<MDString>(M))
      put(F, String->getString());
    else if (auto *Constant = dyn_cast_or_null<ConstantAsMetadata>(M))
      put(F, Constant->getValue());
    else if (auto *List = dyn_cast_or_null<MDTuple>(M))
      add(F, Item::IsList).List = {reinterpret_cast<Metadata *const *>(List->op_begin()), List->getNumOperands()};
    else if (isa_and_nonnull<MDNode>(M))
      add(F, Item::IsNode).Node = M;
  }
  template <typename T> void declared(T *X) {
    put(Name, X->getRawName()), put(File, X->getRawFile()), put(Line, X->getLine());
  }
  void type(DIType *X) {
    declared(X), put(Tag, X->getTag()), put(Size, X->getSizeInBits()), put(Flags, X->getFlags());
  }
  template <typename T> Kind subrange(T *X) {
    put(Lower, X->getRawLowerBound()), put(Upper, X->getRawUpperBound());
    put(Count, X->getRawCountNode()), put(Stride, X->getRawStride());
    return Kind::Subrange;
  }

public:
  Kind describe(Metadata *M);
};

uint64_t dwarfLanguage(unsigned Code) { return Code; }
SINCE_22(uint64_t dwarfLanguage(DISourceLanguageName Source) {
  if (!Source.hasVersionedName())
    return Source.getName();
  auto Name = dwarf::SourceLanguageName(Source.getName());
  return dwarf::toDW_LANG(Name, Source.getVersion()).value_or(dwarf::SourceLanguage(0));
})

#define CASE(Class) if (auto *X = dyn_cast<Class>(M))

Kind Description::describe(Metadata *M) {
  Length = 0;
  CASE(DILocalVariable) {
    declared(X), put(Type, X->getRawType()), put(Scope, X->getRawScope());
    put(Argument, X->getArg()), put(Flags, X->getFlags());
    return Kind::Local;
  }
  CASE(DIExpression) {
    add(Elements, Item::IsWords).Words = slice(X->getElements());
    return Kind::Expression;
  }
  CASE(DILexicalBlock) {
    put(File, X->getRawFile()), put(Line, X->getLine()), put(Column, X->getColumn());
    put(Scope, X->getRawScope());
    return Kind::Block;
  }
  CASE(DILexicalBlockFile) {
    put(File, X->getRawFile()), put(Scope, X->getRawScope());
    put(Discriminator, X->getDiscriminator());
    return Kind::BlockFile;
  }
  CASE(DIDerivedType) {
    type(X), put(Type, X->getRawBaseType()), put(Scope, X->getRawScope());
    put(Offset, X->getOffsetInBits()), put(AddressSpace, X->getDWARFAddressSpace().value_or(0));
    if (X->getTag() == dwarf::DW_TAG_ptr_to_member_type)
      put(Entity, X->getRawExtraData());
    else if (X->isStaticMember())
      put(Value, X->getRawExtraData());
    return Kind::Derived;
  }
  CASE(DICompositeType) {
    type(X), put(Type, X->getRawBaseType()), put(Scope, X->getRawScope());
    put(Linkage, X->getRawIdentifier()), put(Data, X->getRawDataLocation());
    put(Associated, X->getRawAssociated()), put(Allocated, X->getRawAllocated());
    put(Rank, X->getRawRank()), put(Discriminator, X->getRawDiscriminator());
    put(Elements, X->getRawElements()), put(Templates, X->getRawTemplateParams());
    return Kind::Composite;
  }
  CASE(DIBasicType) {
    type(X), put(Encoding, X->getEncoding());
    return Kind::Basic;
  }
  CASE(DISubroutineType) {
    put(Flags, X->getFlags()), put(Elements, X->getRawTypeArray());
    return Kind::Signature;
  }
  CASE(DIStringType) {
    Metadata *Variable = X->getRawStringLength();
    type(X), put(Data, X->getRawStringLocationExp());
    put(Count, Variable ? Variable : X->getRawStringLengthExp());
    return Kind::String;
  }
  SINCE_22(CASE(DISubrangeType) {
    type(X), put(Type, X->getRawBaseType()), put(Scope, X->getRawScope());
    return Kind::Derived;
  })
  CASE(DISubprogram) {
    declared(X), put(Type, X->getRawType()), put(Scope, X->getRawScope());
    put(Linkage, X->getRawLinkageName()), put(ScopeLine, X->getScopeLine());
    put(Flags, uint64_t(X->getFlags()) | high(X->getSPFlags())), put(Unit, X->getRawUnit());
    put(Declaration, X->getRawDeclaration()), put(Target, X->getRawTargetFuncName());
    put(Elements, X->getRawRetainedNodes()), put(Templates, X->getRawTemplateParams());
    return Kind::Function;
  }
  CASE(DISubrange) return subrange(X);
  CASE(DIGenericSubrange) return subrange(X);
  CASE(DIEnumerator) {
    put(Name, X->getRawName()), put(Value, X->getValue(), !X->isUnsigned());
    return Kind::Enumerator;
  }
  CASE(DITemplateParameter) {
    put(Tag, X->getTag()), put(Name, X->getRawName()), put(Type, X->getRawType());
    if (auto *WithValue = dyn_cast<DITemplateValueParameter>(X))
      put(isa_and_nonnull<MDTuple>(WithValue->getValue()) ? Elements : Value, WithValue->getValue());
    return Kind::Parameter;
  }
  CASE(DIGlobalVariable) {
    declared(X), put(Type, X->getRawType()), put(Scope, X->getRawScope());
    put(Linkage, X->getRawLinkageName()), put(Declaration, X->getRawStaticDataMemberDeclaration());
    put(Flags, X->isLocalToUnit() * IsLocal | X->isDefinition() * IsDefinition);
    return Kind::Global;
  }
  CASE(DIGlobalVariableExpression) {
    put(Entity, X->getRawVariable()), put(Expression, X->getRawExpression());
    return Kind::Placement;
  }
  CASE(DINamespace) {
    put(Name, X->getRawName()), put(Scope, X->getRawScope());
    put(Flags, X->getExportSymbols() ? DINode::FlagExportSymbols : DINode::FlagZero);
    return Kind::Namespace;
  }
  CASE(DICommonBlock) {
    put(Name, X->getRawName()), put(Scope, X->getRawScope());
    return Kind::Namespace;
  }
  CASE(DIModule) {
    put(Name, X->getRawName()), put(File, X->getRawFile()), put(Line, X->getLineNo());
    put(Scope, X->getRawScope()), put(Options, X->getRawConfigurationMacros());
    put(Path, X->getRawIncludePath()), put(Text, X->getRawAPINotesFile());
    put(Flags, X->getIsDecl() ? DINode::FlagFwdDecl : DINode::FlagZero);
    return Kind::Module;
  }
  CASE(DIImportedEntity) {
    declared(X), put(Tag, X->getTag()), put(Scope, X->getRawScope()), put(Entity, X->getRawEntity());
    return Kind::Import;
  }
  CASE(DIFile) {
    put(Name, X->getRawFilename()), put(Directory, X->getRawDirectory()), put(Text, X->getRawSource());
    if (auto Sum = X->getRawChecksum())
      put(Checksum, Sum->Value), put(ChecksumKind, Sum->Kind - DIFile::CSK_MD5);
    return Kind::File;
  }
  CASE(DICompileUnit) {
    put(Language, dwarfLanguage(X->getSourceLanguage()));
    put(File, X->getRawFile()), put(Producer, X->getRawProducer()), put(Options, X->getRawFlags());
    put(Path, X->getRawSplitDebugFilename()), put(BuildId, X->getDWOId());
    put(Enums, X->getRawEnumTypes()), put(Elements, X->getRawRetainedTypes());
    put(Globals, X->getRawGlobalVariables()), put(Imports, X->getRawImportedEntities());
    return Kind::Unit;
  }
  return Kind::Unknown;
}

// The fields of a node that is to be made.
class Maker {
  LLVMContext &C;
  const Item *Items[FieldCount] = {};

  bool is(Field F, decltype(Item::Form) Form) { return Items[F] && Items[F]->Form == Form; }
  uint64_t number(Field F) { return is(F, Item::IsNumber) ? Items[F]->Number : 0; }
  MDString *string(Field F) {
    return is(F, Item::IsText) && Items[F]->Text.Size ? MDString::get(C, text(Items[F]->Text)) : nullptr;
  }
  Metadata *constant(uint64_t Number) {
    return ConstantAsMetadata::get(ConstantInt::get(llvm::Type::getInt64Ty(C), Number));
  }
  Metadata *ref(Field F) {
    if (is(F, Item::IsNumber))
      return constant(number(F));
    if (is(F, Item::IsList))
      return MDTuple::get(C, Items[F]->List.ref());
    return is(F, Item::IsNode) ? Items[F]->Node : string(F);
  }
  auto bits(Field F) { return SINCE_22(constant)(number(F)); }
  DINode::DIFlags flags() { return DINode::DIFlags(uint32_t(number(Flags))); }
  Metadata *file();

public:
  Maker(LLVMContext &C, ArrayRef<Entry> Entries) : C(C) {
    for (const Entry &E : Entries)
      Items[E.Name] = &E.Content;
  }
  Metadata *make(Kind K, bool Distinct);
};

Metadata *Maker::file() {
  std::optional<DIFile::ChecksumInfo<MDString *>> Sum;
  if (string(Checksum) && number(ChecksumKind) < DIFile::CSK_Last)
    Sum.emplace(DIFile::ChecksumKind(number(ChecksumKind) + DIFile::CSK_MD5), string(Checksum));
  return DIFile::get(C, string(Name), string(Directory), Sum, string(Text));
}

#define MAKE(Class, ...) return Distinct ? Class::getDistinct(C, __VA_ARGS__) : Class::get(C, __VA_ARGS__)

Metadata *Maker::make(Kind K, bool Distinct) {
  Metadata *const None = nullptr;
  switch (K) {
  case Kind::Unknown:
    return nullptr;
  case Kind::Unit:
    return DICompileUnit::getDistinct(
        C, uint16_t(number(Language)), ref(File), string(Producer), false, string(Options), 0,
        string(Path), DICompileUnit::FullDebug, ref(Enums), ref(Elements), ref(Globals), ref(Imports), None,
        number(BuildId), true, false, 0, false, nullptr, nullptr);
  case Kind::File:
    return file();
  case Kind::Basic:
    MAKE(DIBasicType, number(Tag), string(Name), bits(Size), 0, number(Encoding), SINCE_22(0, 0, ) DINode::FlagZero);
  case Kind::Derived: {
    auto Space = Items[AddressSpace] ? std::optional<unsigned>(number(AddressSpace)) : std::nullopt;
    MAKE(DIDerivedType, number(Tag), string(Name), ref(File), number(Line), ref(Scope), ref(Type), bits(Size), 0,
         bits(Offset), Space, std::nullopt, flags(), ref(Items[Entity] ? Entity : Value), None);
  }
  case Kind::Composite:
    MAKE(DICompositeType, number(Tag), string(Name), ref(File), number(Line), ref(Scope), ref(Type), bits(Size), 0,
         bits(Offset), flags(), ref(Elements), 0, SINCE_22(std::nullopt, ) None, ref(Templates), string(Linkage), None,
         ref(Data), ref(Associated), ref(Allocated), ref(Rank), None SINCE_22(, None, 0, None));
  case Kind::Signature:
    MAKE(DISubroutineType, flags(), 0, ref(Elements));
  case Kind::String: {
    bool Computed = isa_and_nonnull<DIExpression>(ref(Count));
    MAKE(DIStringType, dwarf::DW_TAG_string_type, string(Name), Computed ? None : ref(Count),
         Computed ? ref(Count) : None, ref(Data), bits(Size), 0, 0);
  }
  case Kind::Subrange:
    MAKE(DISubrange, ref(Count), ref(Lower), ref(Upper), ref(Stride));
  case Kind::Enumerator:
    MAKE(DIEnumerator, APInt(64, number(Value)), number(Encoding) == dwarf::DW_ATE_unsigned, string(Name));
  case Kind::Parameter:
    if (number(Tag) == dwarf::DW_TAG_template_type_parameter)
      MAKE(DITemplateTypeParameter, string(Name), ref(Type), false);
    MAKE(DITemplateValueParameter, number(Tag), string(Name), ref(Type), false, ref(Items[Elements] ? Elements : Value));
  case Kind::Global:
    MAKE(DIGlobalVariable, ref(Scope), string(Name), string(Linkage), ref(File), number(Line), ref(Type),
         number(Flags) & IsLocal, number(Flags) & IsDefinition, ref(Declaration), None, 0, None);
  case Kind::Placement:
    MAKE(DIGlobalVariableExpression, ref(Entity), Items[Expression] ? ref(Expression) : DIExpression::get(C, {}));
  case Kind::Local:
    MAKE(DILocalVariable, ref(Scope), string(Name), ref(File), number(Line), ref(Type), uint16_t(number(Argument)),
         flags(), 0, None);
  case Kind::Function:
    MAKE(DISubprogram, ref(Scope), string(Name), string(Linkage), ref(File), number(Line), ref(Type),
         number(ScopeLine), None, 0, 0, flags(), DISubprogram::DISPFlags(number(Flags) >> 32), ref(Unit),
         ref(Templates), ref(Declaration), ref(Elements), None, None, string(Target));
  case Kind::Block:
    MAKE(DILexicalBlock, ref(Scope), ref(File), number(Line), number(Column));
  case Kind::BlockFile:
    MAKE(DILexicalBlockFile, ref(Scope), ref(File), number(Discriminator));
  case Kind::Namespace:
    MAKE(DINamespace, ref(Scope), string(Name), number(Flags) != 0);
  case Kind::Module:
    MAKE(DIModule, ref(File), ref(Scope), string(Name), string(Options), string(Path), string(Text), number(Line),
         number(Flags) != 0);
  case Kind::Import:
    MAKE(DIImportedEntity, number(Tag), ref(Scope), ref(Entity), ref(File), number(Line), string(Name), None);
  case Kind::Expression: {
    auto *Made = DIExpression::get(C, is(Elements, Item::IsWords) ? Items[Elements]->Words.ref() : ArrayRef<uint64_t>());
    return Made->isValid() ? Made : nullptr;
  }
  }
  return nullptr;
}

} // namespace rspv

// Nodes.

RSPV rspv::Kind rspv_debug_describe(Metadata *Node, rspv::Description *Out) { return Out->describe(Node); }

RSPV Metadata *rspv_debug_make(Module *M, rspv::Kind K, bool Distinct, Slice<rspv::Entry> Fields) {
  return rspv::Maker(M->getContext(), Fields.ref()).make(K, Distinct);
}

RSPV Metadata *rspv_debug_list(Module *M, Slice<Metadata *> Items) {
  return MDTuple::get(M->getContext(), Items.ref());
}

RSPV Metadata *rspv_debug_placeholder(Module *M) {
  return MDTuple::getTemporary(M->getContext(), {}).release();
}

RSPV void rspv_debug_resolve(MDNode *Placeholder, Metadata *Real) {
  Placeholder->replaceAllUsesWith(Real);
  MDNode::deleteTemporary(Placeholder);
}

RSPV void rspv_debug_attach(Value *To, Metadata *Node) {
  if (isa<Function>(To) && isa<DISubprogram>(Node))
    cast<Function>(To)->setSubprogram(cast<DISubprogram>(Node));
  else if (isa<GlobalVariable>(To) && isa<DIGlobalVariableExpression>(Node))
    cast<GlobalVariable>(To)->addDebugInfo(cast<DIGlobalVariableExpression>(Node));
}

// Locations.

struct Place {
  uint32_t Line, Column;
  Metadata *Scope, *InlinedAt;
};

RSPV void rspv_debug_place(Metadata *Location, Place *Out) {
  if (auto *X = dyn_cast<DILocation>(Location))
    *Out = {X->getLine(), X->getColumn(), X->getRawScope(), X->getRawInlinedAt()};
}

RSPV Metadata *rspv_debug_make_location(Module *M, const Place *P, bool Distinct) {
  LLVMContext &C = M->getContext();
  if (!isa_and_nonnull<DILocalScope>(P->Scope))
    return nullptr;
  MAKE(DILocation, P->Line, P->Column, P->Scope, dyn_cast_or_null<DILocation>(P->InlinedAt));
}

// Records.

struct Site {
  Metadata *Location;
  DbgRecord *First;
};

RSPV Site rspv_debug_site(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return {};
  return {I->getDebugLoc().getAsMDNode(), I->hasDbgRecords() ? &*I->getDbgRecordRange().begin() : nullptr};
}

struct Record {
  Metadata *Variable, *Expression, *Location;
  Value *Operand;
  bool IsAddress, IsList;
};

// Returns the record after it.
RSPV DbgRecord *rspv_debug_record(DbgRecord *R, Record *Out) {
  if (auto *X = dyn_cast<DbgVariableRecord>(R)) {
    bool Single = X->getNumVariableLocationOps() == 1 && !X->isKillLocation();
    *Out = {X->getRawVariable(), X->getRawExpression(), X->getDebugLoc().getAsMDNode(),
            Single ? X->getVariableLocationOp(0) : nullptr, X->isDbgDeclare(), X->hasArgList()};
  }
  auto Next = std::next(R->getIterator());
  return Next == R->getMarker()->getDbgRecordRange().end() ? nullptr : &*Next;
}

RSPV void rspv_debug_add_record(BasicBlock *Block, const Record *R) {
  auto *Variable = dyn_cast_or_null<DILocalVariable>(R->Variable);
  auto *Expression = dyn_cast_or_null<DIExpression>(R->Expression);
  auto *Location = dyn_cast_or_null<DILocation>(R->Location);
  if (!Variable || !Expression || !Location || !R->Operand)
    return;
  ValueAsMetadata *Operand = ValueAsMetadata::get(R->Operand);
  Metadata *Operands = R->IsList ? DIArgList::get(Block->getContext(), Operand) : static_cast<Metadata *>(Operand);
  using Type = DbgVariableRecord::LocationType;
  auto *Made = new DbgVariableRecord(Operands, Variable, Expression, Location, R->IsAddress ? Type::Declare : Type::Value);
  Block->insertDbgRecordBefore(Made, Block->end());
}
