//! The locations of code that has been inlined.

use super::{DebugInfo, Location, Place};
use rustc_hash::FxHashMap;

/// One call that is being inlined. It moves the callee's locations under that of the call.
pub struct CallSite {
    call: Location,
    moved: FxHashMap<Location, Location>,
}

impl CallSite {
    /// Starts inlining a call at `call`.
    pub fn new(debug: &mut DebugInfo, call: Location) -> CallSite {
        // A copy, so that two calls at one place stay two instances of the callee.
        CallSite { call: debug.places.push(debug.places[call]), moved: FxHashMap::default() }
    }

    /// What a location of the callee becomes in the caller.
    pub fn inlined(&mut self, debug: &mut DebugInfo, location: Location) -> Location {
        let chain =
            std::iter::successors(Some(location), |&it| debug.places[it].inlined_at.expand());
        let unmoved: Vec<_> = chain.take_while(|it| !self.moved.contains_key(it)).collect();
        for &old in unmoved.iter().rev() {
            let place = debug.places[old];
            let outer = place.inlined_at.expand().map_or(self.call, |outer| self.moved[&outer]);
            self.moved.insert(old, debug.places.push(Place { inlined_at: outer.into(), ..place }));
        }
        self.moved[&location]
    }
}
