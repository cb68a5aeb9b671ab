//! What a translation tells the program around it.

/// The program around a translation. `()` is one that asks for nothing special.
pub trait Host {
    /// A step or a pass begins, and the one before it has ended.
    fn begin(&mut self, _step: &'static str) {}

    /// The IR after a pass that [`Inspection::print_after`](crate::Inspection) names.
    fn show(&mut self, _listing: &str) {}

    /// Takes a large value that is no longer needed. A process about to exit may leak it.
    fn discard<T>(&mut self, value: T) {
        drop(value);
    }
}

impl Host for () {}
