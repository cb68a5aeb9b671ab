//! Random modules come back from the bitcode of each release as they went in, and pass its verifier.

use rspv_ir::LlvmVersion;
use rspv_llvm::{
    AttributePlace, BlockId, Builder, Built, Module, NewAttribute, Opcode, Predicate, TypeId,
    TypeKind, ValueId,
};
use rspv_testkit::{Random, Sandbox};

struct Generator {
    llvm: Builder,
    random: Random,
    /// What the next instruction can use.
    values: Vec<ValueId>,
    functions: Vec<ValueId>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    fn number_type(&mut self) -> Built<TypeId> {
        let (bits, lanes) = (self.pick(&[1, 7, 8, 32, 64, 65, 200]), self.pick(&[1, 1, 3, 16]));
        let scalar =
            match self.pick(&[TypeKind::Int, TypeKind::Int, TypeKind::Half, TypeKind::Double]) {
                TypeKind::Int => self.llvm.int_type(bits)?,
                float => self.llvm.plain_type(float)?,
            };
        if lanes == 1 { Ok(scalar) } else { self.llvm.vector_type(scalar, lanes) }
    }

    fn any_type(&mut self) -> Built<TypeId> {
        match self.random.below(8) {
            0 => self.llvm.pointer_type(self.random.below(4) as u32),
            1 => {
                self.any_type().and_then(|it| self.llvm.array_type(it, self.random.below(4) as u64))
            }
            2 => {
                let (members, name) =
                    ([self.any_type()?, self.any_type()?], self.pick(&["", "pair"]));
                self.llvm.struct_type(name, &members, self.random.below(2) == 0)
            }
            _ => self.number_type(),
        }
    }

    fn constant(&mut self, ty: TypeId) -> Built<ValueId> {
        let view = self.llvm.view(ty);
        let parts: Vec<_> =
            (0..view.length()).filter_map(|at| Some(view.member(at)?.id())).collect();
        match (self.random.below(6), view.kind()) {
            (0, _) => self.llvm.poison(ty),
            (1, _) | (_, TypeKind::Pointer) => self.llvm.null(ty),
            (_, TypeKind::Array | TypeKind::Struct | TypeKind::Vector) => {
                let parts = parts.into_iter().map(|part| self.constant(part));
                parts.collect::<Built<Vec<_>>>().and_then(|parts| self.llvm.aggregate(ty, &parts))
            }
            _ => {
                let words =
                    [0; 4].map(|_| (self.random.below(usize::MAX) >> self.random.below(64)) as u64);
                self.llvm.number(ty, &words)
            }
        }
    }

    fn value(&mut self, ty: TypeId) -> Built<ValueId> {
        let known: Vec<_> =
            self.values.iter().copied().filter(|&it| self.llvm.type_of(it) == ty).collect();
        if known.is_empty() || self.random.below(4) == 0 {
            self.constant(ty)
        } else {
            Ok(self.pick(&known))
        }
    }

    fn arithmetic(&mut self) -> Built<ValueId> {
        let ty = self.number_type()?;
        let (left, right, is_int) = (self.value(ty)?, self.value(ty)?, self.llvm.view(ty).is_int());
        let opcode = match is_int {
            true => self.pick(&[Opcode::Add, Opcode::Shl, Opcode::SDiv, Opcode::Xor]),
            false => self.pick(&[Opcode::FAdd, Opcode::FRem]),
        };
        let made = self.llvm.operation(opcode, &[left, right])?;
        self.llvm.add_wrap_flags(made, self.random.below(2) == 0, self.random.below(2) == 0);
        let test =
            self.llvm.compare(if is_int { Predicate::Slt } else { Predicate::FUno }, made, left)?;
        self.llvm.operation(Opcode::Select, &[test, made, right])
    }

    fn access(&mut self) -> Built<ValueId> {
        let (ty, index) = (self.any_type()?, self.llvm.int_type(64)?);
        let operands = [self.llvm.alloca(ty, None, 0)?, self.value(index)?];
        let (pointer, stored) =
            (self.llvm.gep(ty, &operands, self.random.below(2) == 0)?, self.value(ty)?);
        self.llvm.store(stored, pointer, self.random.below(2) == 0)?;
        self.llvm.load(ty, pointer, false)
    }

    fn call(&mut self) -> Built<ValueId> {
        let callee = self.functions[self.random.below(self.functions.len())];
        let types: Vec<_> = self
            .llvm
            .view(callee)
            .inner_type()
            .unwrap()
            .signature()
            .unwrap()
            .1
            .map(|it| it.id())
            .collect();
        let arguments = types.into_iter().map(|ty| self.value(ty)).collect::<Built<Vec<_>>>()?;
        self.llvm.call(callee, &arguments)
    }

    /// A block that may repeat, with a phi that names a later value.
    fn block(&mut self, previous: BlockId, own: BlockId, next: BlockId) -> Built<()> {
        let ty = self.any_type()?;
        let (first, phi) = (self.value(ty)?, self.llvm.phi(ty)?);
        self.values.push(phi);
        for _ in 0..self.random.below(12) {
            let made =
                self.pick::<fn(&mut Self) -> _>(&[Self::arithmetic, Self::access, Self::call])(
                    self,
                )?;
            let stem = self.pick(&["", "x.", "nä me "]);
            let name =
                if stem.is_empty() { String::new() } else { format!("{stem}{}", made.position()) };
            self.llvm.set_name(made, &name);
            self.values.push(made);
        }
        let (again, repeats) = (self.value(ty)?, self.value(self.llvm.bool_type())?);
        self.llvm.set_incoming(phi, &[(first, previous), (again, own)])?;
        self.llvm.branch_if(repeats, own, next).map(drop)
    }

    fn function(&mut self) -> Built<()> {
        let (result, parameters) = (self.any_type()?, [self.any_type()?, self.any_type()?]);
        let ty = self.llvm.function_type(result, &parameters[..self.random.below(3)], false)?;
        let function = self.llvm.function(ty, 0, "f")?;
        let attribute = self.pick(&["nounwind", "convergent", "noinline"]);
        self.llvm.add_attribute(function, AttributePlace::Function, NewAttribute::Flag(attribute));
        self.functions.push(function);
        self.llvm.define(function, 2 + self.random.below(4))?;
        let blocks: Vec<_> = self.llvm.view(function).blocks().map(|it| it.id()).collect();
        self.values = self.llvm.view(function).parameters().map(|it| it.id()).collect();
        self.llvm.branch(blocks[1])?;
        blocks
            .array_windows()
            .try_for_each(|&[previous, own, next]| self.block(previous, own, next))?;
        let returned = self.value(result)?;
        self.llvm.operation(Opcode::Ret, &[returned]).map(drop)
    }
}

fn module(seed: u64, version: LlvmVersion) -> Built<Module> {
    let (llvm, random) = (Builder::new("spir64", "e", version)?, Random::new(seed));
    let mut generator = Generator { llvm, random, values: Vec::new(), functions: Vec::new() };
    for _ in 0..4 {
        let ty = generator.any_type()?;
        let (variable, contents) = (generator.llvm.variable(ty, 1, "g")?, generator.constant(ty)?);
        generator.llvm.set_initialiser(variable, contents)?;
        generator.function()?;
    }
    Ok(generator.llvm.finish())
}

fn listing(module: &Module) -> Vec<String> {
    let variables =
        module.variables().map(|it| format!("{} {}", it.definition(), it.initialiser().unwrap()));
    let code = module.functions().flat_map(|it| it.instructions().map(move |own| it.text_of(own)));
    variables.chain(code).collect()
}

#[test]
fn each_release_gives_back_what_was_written() {
    for version in (LlvmVersion::OLDEST_WRITTEN.0..=LlvmVersion::NEWEST.0).map(LlvmVersion) {
        for seed in 0..40 {
            let mut made = module(seed, version).unwrap();
            let before = listing(&made);
            let read = rspv_llvm::decode(&rspv_llvm::encode(&mut made, version).unwrap()).unwrap();
            rspv_llvm::verify(&read).unwrap();
            assert_eq!(listing(&read), before, "seed {seed}, {version}");
        }
    }
}

#[test]
fn llvm_accepts_them_and_its_own_copy_reads_the_same() {
    let sandbox = Sandbox::new(env!("CARGO_TARGET_TMPDIR"), "random-modules");
    for (seed, major) in (100..130).zip([15, 19, 22].into_iter().cycle()) {
        let mut made = module(seed, LlvmVersion(major)).unwrap();
        let before = listing(&made);
        sandbox.write("ours.bc", rspv_llvm::encode(&mut made, LlvmVersion(major)).unwrap());
        sandbox.run(&format!("opt-{major} ours.bc -o theirs.bc"));
        let read = rspv_llvm::decode(&sandbox.read("theirs.bc")).unwrap();
        assert_eq!(listing(&read), before, "seed {seed}, LLVM {major}");
    }
}
