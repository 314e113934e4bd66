//! The flags that bound a command's threads, memory and time.

use crate::progress;
use crate::status::{Error, Result};
use bytesize::ByteSize;
use ringcheck_base::Budget;
use std::time::Duration;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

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
    /// Sizes rayon's global pool and starts the clock. Call it once.
    pub fn start(&self) -> Result<Budget> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(|error| {
                    Error::input(format!("cannot start {threads} threads: {error}"))
                })?;
        }
        let memory = match (self.memory, free_memory()) {
            // To allow more than is free would only let the kernel end the job.
            (Some(asked), free) => asked.0.min(free.unwrap_or(u64::MAX)),
            (None, Some(free)) => free / 5 * 4,
            (None, None) => Budget::default().free_memory(),
        };
        let budget = Budget::new(memory, self.timeout);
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

/// The bytes that the machine, this process's control group and its own limits allow, if known.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A group's own `free_memory` counts the file cache as used, though the kernel gives it back.
    let in_group = group.map_or(u64::MAX, |group| {
        group.total_memory.saturating_sub(group.rss)
    });
    let free = system.available_memory().min(in_group);
    // Threads and the allocator take address space that holds no data, so only half is counted on.
    #[cfg(target_os = "linux")]
    let free = [rlimit::Resource::AS, rlimit::Resource::DATA]
        .iter()
        .filter_map(|resource| resource.get_soft().ok())
        .fold(free, |free, limit| free.min(limit / 2));
    Some(free)
}
