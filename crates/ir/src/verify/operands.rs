//! The count and the kinds of operands, by the grammar.

use super::Subject;
use crate::{Op, OpExt, Operand, OperandKind, OperandWalk, Result, Stage, Value};

impl Subject<'_> {
    #[inline]
    pub(super) fn operand_kinds(&self) -> Result<()> {
        let Some(info) = self.op.info() else {
            return self.require(
                self.stage != Stage::Legal || !self.op.is_ir_only(),
                "SPIR-V has no such operation",
            );
        };
        self.require(!info.has_type || self.ty.is_some(), "it has no result type")?;
        // The width of their literals depends on a type, and is checked with it.
        if matches!(self.op, Op::Switch | Op::Constant | Op::SpecConstant) {
            return Ok(());
        }
        if crate::held_operation(self.op, self.operands).0.is_ir_only() {
            return Ok(());
        }
        let mut walk = OperandWalk::new(info.operands());
        for (index, &operand) in self.operands.iter().enumerate() {
            let kind = walk.next().ok_or_else(|| self.fault("it has too many operands"))?;
            let is_right = match operand {
                Operand::Value(value) => kind.is_id() && self.may_use(kind, value),
                Operand::Type(_) => kind == OperandKind::IdRef && takes_types(self.op),
                Operand::Block(_) => kind == OperandKind::IdRef && takes_blocks(self.op),
                Operand::Text(_) => kind == OperandKind::LiteralString,
                Operand::Node(_) => false,
                Operand::Word(word) => {
                    walk.saw(kind, word);
                    !kind.is_id() && kind != OperandKind::LiteralString
                }
            };
            if !is_right {
                return Err(self.fault(&format!("operand {index} is of the wrong kind")));
            }
        }
        self.require(walk.is_complete(), "it has too few operands")
    }

    #[inline]
    fn may_use(&self, kind: OperandKind, value: Value) -> bool {
        let module = self.module;
        if module.as_func(value).is_some() {
            return takes_functions(self.op);
        }
        let type_op = self.body.type_of(module, value).map(|ty| module.type_op(ty));
        match (kind, type_op) {
            (OperandKind::IdScope | OperandKind::IdMemorySemantics, _) => {
                type_op == Some(Op::TypeInt)
            }
            (_, Some(Op::TypeVoid)) => self.op == Op::AsmCallINTEL,
            // Strings and alias scopes have no type.
            (_, None) => value.global().is_some(),
            _ => true,
        }
    }
}

fn takes_types(op: Op) -> bool {
    op.is_type()
        || matches!(
            op,
            Op::Function
                | Op::SpecConstantOp
                | Op::SizeOf
                | Op::AbortKHR
                | Op::AsmINTEL
                | Op::UntypedVariableKHR
                | Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
                | Op::UntypedArrayLengthKHR
                | Op::UntypedImageTexelPointerEXT
                | Op::UntypedVariableLengthArrayINTEL
                | Op::CooperativeMatrixLengthKHR
                | Op::CooperativeMatrixLengthNV
                | Op::ConstantSizeOfEXT
        )
}

fn takes_blocks(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Branch | Op::BranchConditional | Op::LoopMerge | Op::SelectionMerge)
}

fn takes_functions(op: Op) -> bool {
    op.set() == crate::InstSet::AuxData
        || matches!(
            op,
            Op::FunctionCall
                | Op::ConstantFunctionPointerINTEL
                | Op::EnqueueKernel
                | Op::GetKernelNDrangeSubGroupCount
                | Op::GetKernelNDrangeMaxSubGroupSize
                | Op::GetKernelWorkGroupSize
                | Op::GetKernelPreferredWorkGroupSizeMultiple
                | Op::GetKernelLocalSizeForSubgroupCount
                | Op::GetKernelMaxNumSubgroups
                | Op::TaskSequenceCreateINTEL
                | Op::CooperativeMatrixReduceNV
                | Op::CooperativeMatrixPerElementOpNV
                | Op::CooperativeMatrixLoadTensorNV
        )
}
