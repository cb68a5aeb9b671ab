//! Tests of mangling and demangling.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const UINT: CType = CType::Int { bits: 32, signed: false };

fn params(name: &str) -> Vec<CType> {
    demangle(name).unwrap().params
}

#[test]
fn names_from_clang_survive_a_round_trip() {
    for name in [
        "_Z12get_work_dimv",
        "_Z6remquoDv4_fS_PU3AS3Dv4_i",
        "_Z6sincosDv2_dPU3AS4S_",
        "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_",
        "_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_",
        "_Z37atomic_compare_exchange_weak_explicitPU3AS4VU7_AtomiclPU3AS4ll12memory_orderS4_",
        "_Z1fU13block_pointerFvvES0_PU3AS2Kcz",
    ] {
        let signature = demangle(name).unwrap();
        assert_eq!(mangle(signature.name, &signature.params), name);
    }
}

#[test]
fn qualifiers_read_the_same_in_either_order() {
    assert_eq!(params("_Z1fPVU3AS1U7_Atomicj"), params("_Z1fPU8CLglobalVU7_Atomicj"));
    assert_eq!(params("_Z1fPVU3AS1U7_Atomicj")[0].pointee(), Some(&UINT));
}

#[test]
fn template_parameters_resolve_to_their_arguments() {
    let signature = demangle("_Z4readIDv4_jN2ns5ImageILi2EEEET_T0_PS4_").unwrap();
    let texel = CType::Vector(Rc::new(UINT), 4);
    assert_eq!(signature.result.as_ref(), Some(&texel));
    assert_eq!(signature.params[0], CType::Named("Image".into()));
    assert_eq!(signature.params[1].pointee(), Some(&texel));
}

#[test]
fn a_private_pointee_may_count_as_a_substitution() {
    let order = CType::Named("memory_order".into());
    assert_eq!(params("_Z1fPj12memory_orderS0_")[2], order);
    assert_eq!(params("_Z1fPj12memory_orderS1_")[2], order);
}

#[test]
fn an_unreadable_parameter_ends_the_list() {
    assert_eq!(params("_Z1fjS9_j"), [UINT]);
    assert_eq!(params(&format!("_Z1fj{}j", "P".repeat(100_000))), [UINT]);
}

#[test]
fn only_global_functions_are_read() {
    assert_eq!(demangle("_ZN2ns3sinEf"), None);
    assert_eq!(base_name("_Z3sinf"), "sin");
    assert_eq!(base_name("printf"), "printf");
}

fn any_type() -> impl Strategy<Value = CType> {
    let leaf = prop_oneof![
        Just(CType::Float(16)),
        (1..70u32, any::<bool>()).prop_map(|(bits, signed)| CType::Int { bits, signed }),
        (0..40).prop_map(|n| CType::Named(format!("t{n}").into())),
    ];
    leaf.prop_recursive(3, 8, 1, |inner| {
        (inner, 0..3, 0..5u32, any::<(bool, bool)>()).prop_map(
            |(inner, kind, n, (constant, volatile))| match kind {
                0 => CType::Vector(Rc::new(inner), n),
                1 => CType::Atomic(Rc::new(inner)),
                _ => CType::Pointer(
                    Rc::new(inner),
                    Qualifiers { address_space: n, constant, volatile },
                ),
            },
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn demangling_undoes_mangling(types in prop::collection::vec(any_type(), 0..40)) {
        prop_assert_eq!(params(&mangle("f", &types)), types);
    }
}
