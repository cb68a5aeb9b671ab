//! `--time-report`: where a run's time went.

use std::fmt;
use std::time::{Duration, Instant};

/// The moment at which each step of a run began.
#[derive(Default)]
pub struct Timeline {
    steps: Vec<(&'static str, Instant)>,
}

impl Timeline {
    /// Ends the last step and begins the next.
    pub fn begin(&mut self, name: &'static str) {
        self.steps.push((name, Instant::now()));
    }
}

/// A table in which the last step runs until now.
impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = Instant::now();
        let total = self.steps.first().map_or(Duration::ZERO, |&(_, start)| now - start);
        let mut row = |name: &str, time: Duration| {
            let share = 100.0 * time.div_duration_f64(total);
            writeln!(f, "{name:24}{:10.3} ms{share:6.1}%", time.as_secs_f64() * 1e3)
        };
        let ends = self.steps.iter().skip(1).map(|&(_, start)| start).chain([now]);
        self.steps.iter().zip(ends).try_for_each(|(&(name, start), end)| row(name, end - start))?;
        row("total", total)
    }
}
