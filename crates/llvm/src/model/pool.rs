//! Short lists and strings, stored end to end.

use std::ops::{Index, IndexMut, Range};

use super::Module;

/// A run of items in a [`Pool`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn between(start: usize, end: usize) -> Span {
        Span { start: start as u32, len: (end - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

pub(crate) struct Pool<T>(pub Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Vec::new())
    }
}

impl<T> Pool<T> {
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> Span {
        let start = self.0.len();
        self.0.extend(items);
        self.since(start)
    }

    /// What has been added since the pool had `start` items.
    #[inline]
    pub fn since(&self, start: usize) -> Span {
        Span::between(start, self.0.len())
    }
}

impl<T> Index<Span> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, span: Span) -> &[T] {
        &self.0[span.range()]
    }
}

impl<T> IndexMut<Span> for Pool<T> {
    fn index_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.0[span.range()]
    }
}

/// A string of the module. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(Span);

impl Module {
    pub(crate) fn add_text(&mut self, text: &str) -> Text {
        self.texts.push_str(text);
        Text(Span::between(self.texts.len() - text.len(), self.texts.len()))
    }

    #[inline]
    pub(crate) fn text(&self, text: Text) -> &str {
        &self.texts[text.0.range()]
    }
}
