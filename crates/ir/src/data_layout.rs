//! The sizes and alignments that an LLVM module's `target datalayout` states.

use crate::{SizeAlign, StorageClass, address_space_of};

/// Alignments in bytes, each for a width in bits, with the narrowest first.
type Alignments = Vec<(u64, u64)>;

/// A data layout, with LLVM's defaults for what its text leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    ints: Alignments,
    floats: Alignments,
    vectors: Alignments,
    /// By address space. The first is for any that is not listed.
    pointers: Vec<(u32, SizeAlign)>,
    /// The least alignment of a struct that is not packed.
    pub(crate) structs: u64,
    /// The address space of allocas. If that is not 0, as for AMD's GPUs, then 0 is the generic one.
    pub stack_space: u32,
}

impl DataLayout {
    /// Reads a layout's text. None if that is empty, and so states nothing.
    pub fn parse(text: &str) -> Option<DataLayout> {
        let mut layout = DataLayout {
            ints: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)],
            floats: Vec::new(),
            vectors: Vec::new(),
            pointers: vec![(0, SizeAlign { size: 8, align: 8 })],
            structs: 1,
            stack_space: 0,
        };
        text.split('-').for_each(|rule| _ = layout.add_rule(rule));
        (!text.is_empty()).then_some(layout)
    }

    /// Rules about anything but sizes and alignments are passed over.
    fn add_rule(&mut self, rule: &str) -> Option<()> {
        let (kind, fields) = rule.split_at_checked(1)?;
        let mut fields = fields.split(':');
        let subject = fields.next().filter(|it| !it.is_empty()).map_or(Ok(0), str::parse).ok()?;
        let mut bytes = || Some(fields.next()?.parse::<u64>().ok()?.div_ceil(8).max(1));
        match kind {
            "i" => set(&mut self.ints, subject.into(), bytes()?),
            "f" => set(&mut self.floats, subject.into(), bytes()?),
            "v" => set(&mut self.vectors, subject.into(), bytes()?),
            "p" => set(&mut self.pointers, subject, SizeAlign { size: bytes()?, align: bytes()? }),
            "a" => self.structs = bytes()?,
            _ => {}
        }
        Some(())
    }

    /// An integer is aligned as the next listed width is, or else as the widest.
    pub(crate) fn int(&self, bits: u64) -> Option<u64> {
        let wider = self.ints.iter().find(|&&(listed, _)| listed >= bits);
        Some(wider.or(self.ints.last())?.1)
    }

    pub(crate) fn float(&self, bits: u64) -> Option<u64> {
        get(&self.floats, bits)
    }

    pub(crate) fn vector(&self, bits: u64) -> Option<u64> {
        get(&self.vectors, bits)
    }

    pub(crate) fn pointer(&self, class: StorageClass) -> Option<SizeAlign> {
        let address_space = match class {
            StorageClass::Function => self.stack_space,
            StorageClass::Generic if self.stack_space != 0 => 0,
            _ => address_space_of(class)?,
        };
        get(&self.pointers, address_space).or(get(&self.pointers, 0))
    }
}

fn set<K: Ord + Copy, V>(table: &mut Vec<(K, V)>, key: K, value: V) {
    match table.binary_search_by_key(&key, |entry| entry.0) {
        Ok(at) => table[at].1 = value,
        Err(at) => table.insert(at, (key, value)),
    }
}

fn get<K: PartialEq, V: Copy>(table: &[(K, V)], key: K) -> Option<V> {
    Some(table.iter().find(|entry| entry.0 == key)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_stated_has_llvms_default() {
        let layout =
            DataLayout::parse("e-m:e-p:32:32-p3:16:16-f64:32:64-v96:32-a:0:32-n8:16").unwrap();
        assert_eq!([17, 64, 200].map(|bits| layout.int(bits)), [Some(4); 3]);
        assert_eq!(
            (layout.float(64), layout.vector(96), layout.vector(64)),
            (Some(4), Some(4), None)
        );
        let classes = [StorageClass::CrossWorkgroup, StorageClass::Workgroup];
        assert_eq!(classes.map(|class| layout.pointer(class).unwrap().size), [4, 2]);
        assert_eq!(layout.structs, 1);
        assert_eq!(DataLayout::parse(""), None);
    }
}
