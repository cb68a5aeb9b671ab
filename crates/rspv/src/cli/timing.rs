//! `--time-report`: where a run's time went.

use std::fmt;
use std::time::{Duration, Instant};

/// The moment at which each part of a run began.
#[derive(Default)]
pub struct Timeline {
    parts: Vec<Part>,
}

struct Part {
    name: &'static str,
    inside_llvm: bool,
    start: Instant,
}

impl Timeline {
    /// Ends the last part and begins the next.
    pub fn begin(&mut self, name: &'static str, inside_llvm: bool) {
        self.parts.push(Part { name, inside_llvm, start: Instant::now() });
    }
}

/// A table in which the last part runs until now.
impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = Instant::now();
        let total = self.parts.first().map_or(Duration::ZERO, |first| now - first.start);
        let mut row = |name: &str, time: Duration| {
            let share = 100.0 * time.div_duration_f64(total);
            writeln!(f, "{name:24}{:10.3} ms{share:6.1}%", time.as_secs_f64() * 1e3)
        };
        let ends = self.parts.iter().skip(1).map(|next| next.start).chain([now]);
        let mut inside_llvm = Duration::ZERO;
        for (part, end) in self.parts.iter().zip(ends) {
            row(part.name, end - part.start)?;
            if part.inside_llvm {
                inside_llvm += end - part.start;
            }
        }
        row("inside LLVM", inside_llvm)?;
        row("total", total)
    }
}
