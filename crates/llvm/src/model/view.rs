//! An id together with its module.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Module;

/// A look at one thing in a module. It compares and hashes as its id does.
///
/// An accessor may be called on any view. Where it does not apply, it gives `None`, `false`, zero or
/// nothing.
#[derive(Clone, Copy)]
pub struct View<'a, Id> {
    pub(crate) module: &'a Module,
    pub(crate) id: Id,
}

impl<'a, Id: Copy> View<'a, Id> {
    /// What it looks at.
    #[inline]
    pub fn id(self) -> Id {
        self.id
    }

    #[inline]
    pub(crate) fn at<Other>(self, id: Other) -> View<'a, Other> {
        View { module: self.module, id }
    }
}

impl<Id: PartialEq> PartialEq for View<'_, Id> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<Id: Eq> Eq for View<'_, Id> {}

impl<Id: Hash> Hash for View<'_, Id> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<Id: fmt::Debug> fmt::Debug for View<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

/// An iterator over views, which can also be indexed.
#[derive(Clone)]
pub struct List<'a, Id> {
    module: &'a Module,
    ids: std::slice::Iter<'a, Id>,
}

impl<'a, Id: Copy> List<'a, Id> {
    /// The item at `index` among those that remain.
    #[inline]
    pub fn get(&self, index: usize) -> Option<View<'a, Id>> {
        Some(self.module.view(*self.ids().get(index)?))
    }

    /// The ids of the items that remain.
    #[inline]
    pub fn ids(&self) -> &'a [Id] {
        self.ids.as_slice()
    }
}

impl<'a, Id: Copy> Iterator for List<'a, Id> {
    type Item = View<'a, Id>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.module.view(*self.ids.next()?))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl<Id: Copy> DoubleEndedIterator for List<'_, Id> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Some(self.module.view(*self.ids.next_back()?))
    }
}

impl<Id: Copy> ExactSizeIterator for List<'_, Id> {}

impl Module {
    /// Looks at what `id` stands for.
    #[inline]
    pub fn view<Id>(&self, id: Id) -> View<'_, Id> {
        View { module: self, id }
    }

    #[inline]
    pub(crate) fn list<'a, Id>(&'a self, ids: &'a [Id]) -> List<'a, Id> {
        List { module: self, ids: ids.iter() }
    }
}
