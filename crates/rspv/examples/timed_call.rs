//! `timed_call INPUT OPTION...` runs a job three times, and prints the shortest time in ms.

use std::time::{Duration, Instant};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let input = fs::read(arguments.next().ok_or("name an input")?)?;
    let job = rspv::Job::from_options(arguments)?;
    let mut shortest = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        job.run(&input)?;
        shortest = shortest.min(start.elapsed());
    }
    eprintln!("call {}", shortest.as_secs_f64() * 1e3);
    Ok(())
}
