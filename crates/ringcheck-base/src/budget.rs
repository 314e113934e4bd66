//! The memory and the time that a job may use, and where it reports its progress.

use crate::allocator::{self, Usage};
use crate::{Limit, available_memory};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How late a job may be before the backstop ends it. Commands promise to end within a second, and
/// the rest of that is for their last words.
const SPARE_TIME: Duration = Duration::from_millis(500);
/// Likewise for memory, where they promise 16 MiB. The program's own code is part of it, and the rest
/// is for the last words and for what a thread fills before it is stopped.
const SPARE_MEMORY: u64 = 8 << 20;
/// The backstop lets any process grow by this much, which it needs to load its code and report.
const LEAST_GROWTH: u64 = 8 << 20;
/// How far below the backstop a job is told to give up, at least.
const LEAST_MARGIN: u64 = 3 << 20;
/// No thread fills memory faster than this, in bytes a second, so the backstop can sleep while the
/// limit is far away.
const FASTEST_GROWTH: f64 = 8e9;

/// Receives news of long work, from any thread.
pub trait Progress: Send + Sync {
    /// A new phase begins, of `total` units where that is known.
    fn phase(&self, name: &str, total: Option<u64>);
    /// The current phase has done this many more units.
    fn advance(&self, units: u64);
}

/// The limits of one job. Clones draw on the same memory and share the deadline.
///
/// The memory in use is what the process has allocated since the budget was made, as
/// [`CountingAllocator`](crate::CountingAllocator) counts it. Without that allocator it is nothing,
/// so only [`admit`](Self::admit) meets the limit, and jobs that run side by side cannot disturb
/// each other.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    before: Usage,
    started: Instant,
    timeout: Option<Duration>,
    grace: Duration,
    /// The longest grace of any clone, in milliseconds.
    longest_grace: Arc<AtomicU64>,
    progress: Option<Arc<dyn Progress>>,
    trial: Option<Arc<Trial>>,
}

/// The terms on which a job runs beside others.
struct Trial {
    jobs: u64,
    /// The most bytes that may be in use, by all of them.
    ceiling: u64,
    void: AtomicBool,
}

impl Budget {
    /// A budget of `memory` bytes, whose clock starts now.
    pub fn new(memory: u64, timeout: Option<Duration>) -> Self {
        Self {
            memory,
            before: Usage {
                allocated: allocator::allocated(),
                resident: allocator::resident(),
            },
            started: Instant::now(),
            timeout,
            grace: Duration::ZERO,
            longest_grace: Arc::default(),
            progress: None,
            trial: None,
        }
    }

    /// A budget that the machine can keep: `memory` lowered to what is available, or by default
    /// four fifths of that. Where the system does not tell, the default is 4 GiB.
    pub fn within_machine(memory: Option<u64>, timeout: Option<Duration>) -> Self {
        let memory = match (memory, available_memory()) {
            (Some(asked), free) => asked.min(free.unwrap_or(u64::MAX)),
            (None, Some(free)) => free / 5 * 4,
            (None, None) => 4 << 30,
        };
        Self::new(memory, timeout)
    }

    /// The same budget, reporting to `progress`.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }

    /// The same budget, but if the time is up, with `grace` more to finish off a result. The
    /// backstop then waits that long too.
    pub fn with_grace(&self, grace: Duration) -> Self {
        let mut longer = self.clone();
        if self.time_left() == Some(Duration::ZERO) {
            longer.grace = grace.max(self.grace);
            (self.longest_grace).fetch_max(grace.as_millis() as u64, Relaxed);
        }
        longer
    }

    /// The budget of one of `jobs` that run side by side, and may have `ceiling` bytes in use
    /// among them. When it lacks memory that it might have had alone, the trial is void: every
    /// check fails from then on, and the job's result must be thrown away.
    pub fn on_trial(&self, jobs: usize, ceiling: u64) -> Self {
        let trial = Trial {
            jobs: jobs as u64,
            ceiling,
            void: AtomicBool::new(false),
        };
        Self {
            trial: Some(Arc::new(trial)),
            ..self.clone()
        }
    }

    /// Makes the trial void, if this is one.
    pub fn void_trial(&self) {
        if let Some(trial) = &self.trial {
            trial.void.store(true, Relaxed);
        }
    }

    /// Whether this is a trial, and void.
    pub fn is_void(&self) -> bool {
        (self.trial.as_ref()).is_some_and(|trial| trial.void.load(Relaxed))
    }

    /// Fails while a limit is met: memory that is freed counts as free again. It reads the clock,
    /// so call it every few thousand steps.
    pub fn check(&self) -> Result<(), Limit> {
        allocator::note_watching();
        self.check_time(self.grace)?;
        self.admit(0)
    }

    /// Fails once the time has been up for `spare`.
    pub fn check_time(&self, spare: Duration) -> Result<(), Limit> {
        match self.timeout {
            Some(timeout) if self.started.elapsed() >= timeout.saturating_add(spare) => {
                Err(Limit::Time(timeout))
            }
            _ => Ok(()),
        }
    }

    /// [`Self::check`], which also sees the heaps of C and C++. It asks the system, and so takes
    /// some microseconds.
    pub fn check_resident(&self) -> Result<(), Limit> {
        self.check()?;
        match allocator::allocated() {
            0 => Ok(()),
            _ => self
                .fits(allocator::resident().saturating_sub(self.before.resident))
                .inspect_err(|_| self.void_trial()),
        }
    }

    /// The time that remains, if there is a limit.
    pub fn time_left(&self) -> Option<Duration> {
        let allowed = self.timeout?.saturating_add(self.grace);
        Some(allowed.saturating_sub(self.started.elapsed()))
    }

    /// The bytes that are not in use.
    pub fn free_memory(&self) -> u64 {
        self.memory.saturating_sub(self.in_use())
    }

    /// Fails unless `bytes` more would fit. It turns down, before the work starts, an allocation
    /// whose size is known.
    pub fn admit(&self, bytes: u64) -> Result<(), Limit> {
        let needed = self.in_use().saturating_add(bytes);
        // What is larger than the whole limit is turned down in the same way when the job is alone.
        if let Some(trial) = self.trial.as_ref().filter(|_| bytes <= self.memory) {
            // Each of the jobs may be about to take as much.
            let by_all = bytes.saturating_mul(trial.jobs);
            if self.is_void() || self.in_use().saturating_add(by_all) > trial.ceiling {
                self.void_trial();
                return Err(self.lacks(needed));
            }
        }
        self.fits(needed)?;
        // Gaps in the heap can bring the backstop near while the count still fits. A job that gives
        // up a little before can make its own report.
        let margin = LEAST_MARGIN + self.memory / 64;
        let most = allocator::ceiling().map(|ceiling| ceiling.saturating_sub(margin));
        match most.and_then(|most| allocator::exceeds(bytes, most)) {
            Some(_) => {
                self.void_trial();
                Err(self.lacks(self.memory.saturating_add(1)))
            }
            None => Ok(()),
        }
    }

    /// The bytes that count against the limit.
    pub fn in_use(&self) -> u64 {
        allocator::allocated().saturating_sub(self.before.allocated)
    }

    fn fits(&self, needed: u64) -> Result<(), Limit> {
        // A size that has saturated fits nowhere.
        let fits = needed <= self.memory && needed < u64::MAX;
        fits.then_some(()).ok_or(self.lacks(needed))
    }

    fn lacks(&self, needed: u64) -> Limit {
        let allowed = self.memory;
        Limit::Memory { needed, allowed }
    }

    /// Watches the whole process from a thread of its own, and calls `end` there if the job goes
    /// well past a limit without noticing. `end` must end the process, as other threads may have
    /// been stopped for good. A process can have one backstop.
    pub fn backstop(&self, end: impl FnOnce(Limit) + Send + 'static) {
        let grown = (self.before.resident).saturating_add(self.memory.max(LEAST_GROWTH));
        let ceiling = Usage {
            // The system holds more than is in use, so the allocator starts to ask it early.
            allocated: self.before.allocated.saturating_add(self.memory / 8 * 7),
            resident: grown.max(self.memory.saturating_add(SPARE_MEMORY)),
        };
        let budget = self.clone();
        std::thread::spawn(move || {
            allocator::exempt_this_thread();
            end(budget.wait_for_overrun(ceiling.resident));
        });
        allocator::set_ceiling(ceiling);
    }

    fn wait_for_overrun(&self, most_resident: u64) -> Limit {
        loop {
            let grace = Duration::from_millis(self.longest_grace.load(Relaxed));
            if let Err(limit) = self.check_time(grace + SPARE_TIME) {
                return limit;
            }
            let resident = allocator::resident();
            if let Some(needed) =
                allocator::refused().or((resident > most_resident).then_some(resident))
            {
                return self.lacks(needed.saturating_sub(self.before.resident));
            }
            let safe = (most_resident - resident) as f64 / FASTEST_GROWTH;
            std::thread::sleep(Duration::from_secs_f64(safe.clamp(0.001, 0.05)));
        }
    }

    /// Announces a phase of `total` units.
    pub fn phase(&self, name: &str, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            // Jobs that run side by side add to one count, of which no total is known.
            progress.phase(name, total.filter(|_| self.trial.is_none()));
        }
    }

    /// Reports `units` of work done, and fails while a limit is met.
    pub fn advance(&self, units: u64) -> Result<(), Limit> {
        if let Some(progress) = &self.progress {
            progress.advance(units);
        }
        self.check()
    }
}

/// The commands' default: four fifths of the available memory, and no time limit.
impl Default for Budget {
    fn default() -> Self {
        Self::within_machine(None, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_the_allocator_only_the_size_that_is_asked_for_counts() {
        let budget = Budget::new(100, None);
        let _held = std::hint::black_box(vec![1_u8; 1 << 20]);
        assert_eq!(
            (budget.check_resident(), budget.admit(100)),
            (Ok(()), Ok(()))
        );
        let (needed, allowed) = (101, 100);
        assert_eq!(budget.admit(101), Err(Limit::Memory { needed, allowed }));
        assert!(Budget::new(u64::MAX, None).admit(u64::MAX).is_err());
    }

    #[test]
    fn a_trial_is_void_once_it_lacks_what_it_might_have_had_alone() {
        let whole = Budget::new(100, None);
        let trial = whole.on_trial(2, 20);
        assert_eq!(trial.admit(101), whole.admit(101));
        assert!(trial.admit(10).is_ok() && !trial.is_void());
        assert!(trial.admit(11).is_err() && trial.is_void());
        assert!(trial.check().is_err() && whole.check().is_ok());
    }

    #[test]
    fn a_spent_timeout_stops_the_work() {
        let budget = Budget::new(0, Some(Duration::ZERO));
        assert_eq!(budget.advance(1), Err(Limit::Time(Duration::ZERO)));
        assert_eq!(Budget::default().advance(1), Ok(()));
        assert_eq!(budget.with_grace(Duration::from_secs(600)).check(), Ok(()));
    }
}
