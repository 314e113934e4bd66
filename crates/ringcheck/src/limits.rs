//! The flags that bound a command's threads, memory and time.

use crate::{backstop, progress};
use bytesize::ByteSize;
use ringcheck_base::Budget;
use ringcheck_jobs::{Error, Result};
use std::time::Duration;

/// Add these to a command with `#[command(flatten)]`, after its other flags.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Memory to use at most, such as 8GiB [default: four fifths of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// Time for the whole command, such as 60s or 5min [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

impl Limits {
    /// Sizes rayon's global pool, and starts the clock and the backstop. Call it once, first of all.
    pub fn start(&self) -> Result<Budget> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(|error| {
                    Error::input(format!("cannot start {threads} threads: {error}"))
                })?;
        }
        let budget = Budget::within_machine(self.memory.map(|size| size.0), self.timeout);
        backstop::start(&budget);
        Ok(match progress::start() {
            Some(progress) => budget.with_progress(progress),
            None => budget,
        })
    }
}

/// A time with its unit, or a number of seconds.
fn duration(text: &str) -> std::result::Result<Duration, humantime::DurationError> {
    let unit = if text.parse::<f64>().is_ok() { "s" } else { "" };
    humantime::parse_duration(&format!("{text}{unit}"))
}
