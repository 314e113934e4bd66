//! The memory and the time that a job may use, and where it reports its progress.

use crate::Limit;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Receives news of long work, from any thread.
pub trait Progress: Send + Sync {
    /// A new phase begins, of `total` units where that is known.
    fn phase(&self, name: &str, total: Option<u64>);
    /// The current phase has done this many more units.
    fn advance(&self, units: u64);
}

/// The limits of one job. Clones draw on the same memory and share the deadline.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    used: Arc<AtomicU64>,
    started: Instant,
    timeout: Option<Duration>,
    progress: Option<Arc<dyn Progress>>,
}

impl Budget {
    /// A budget of `memory` bytes, whose clock starts now.
    pub fn new(memory: u64, timeout: Option<Duration>) -> Self {
        Self {
            memory,
            used: Arc::default(),
            started: Instant::now(),
            timeout,
            progress: None,
        }
    }

    /// The same budget, reporting to `progress`.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }

    /// Fails once a limit is met. It reads the clock, so call it every few thousand steps.
    pub fn check(&self) -> Result<(), Limit> {
        match self.timeout {
            Some(timeout) if self.started.elapsed() >= timeout => Err(Limit::Time(timeout)),
            _ => Ok(()),
        }
    }

    /// The time that remains, if there is a limit.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.timeout?.saturating_sub(self.started.elapsed()))
    }

    /// The bytes that are not reserved.
    pub fn free_memory(&self) -> u64 {
        self.memory.saturating_sub(self.used.load(Relaxed))
    }

    /// Fails unless `bytes` more would fit. It turns down, before the work starts, an allocation
    /// whose size is known.
    pub fn admit(&self, bytes: u64) -> Result<(), Limit> {
        self.reserve(bytes).map(drop)
    }

    /// Sets `bytes` aside until the reservation is dropped. Call it before allocating them.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Limit> {
        let mut reservation = Reservation {
            allowed: self.memory,
            used: self.used.clone(),
            bytes: 0,
        };
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Announces a phase of `total` units.
    pub fn phase(&self, name: &str, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress.phase(name, total);
        }
    }

    /// Reports `units` of work done, and fails once the time is up.
    pub fn advance(&self, units: u64) -> Result<(), Limit> {
        if let Some(progress) = &self.progress {
            progress.advance(units);
        }
        self.check()
    }
}

/// 4 GiB and no time limit.
impl Default for Budget {
    fn default() -> Self {
        Self::new(4 << 30, None)
    }
}

/// Memory set aside in a [`Budget`], and given back on drop.
#[derive(Debug)]
pub struct Reservation {
    allowed: u64,
    used: Arc<AtomicU64>,
    bytes: u64,
}

impl Reservation {
    /// Makes this reservation `bytes` large, or fails and leaves it as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Limit> {
        let total = |used: u64| (used - self.bytes).saturating_add(bytes);
        let fits = |used: u64| Some(total(used)).filter(|&t| t <= self.allowed && t < u64::MAX);
        self.used
            .fetch_update(Relaxed, Relaxed, fits)
            .map_err(|used| Limit::Memory {
                needed: total(used),
                allowed: self.allowed,
            })?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_the_memory_and_give_it_back() {
        let budget = Budget::new(100, None);
        let mut first = budget.reserve(60).unwrap();
        let refused = Limit::Memory {
            needed: 110,
            allowed: 100,
        };
        assert_eq!(budget.clone().reserve(50).unwrap_err(), refused);
        assert_eq!(first.resize(110), Err(refused));
        assert_eq!(budget.free_memory(), 40);
        drop(first);
        assert_eq!(budget.free_memory(), 100);
        assert!(budget.reserve(u64::MAX).is_err());
    }

    #[test]
    fn a_spent_timeout_stops_the_work() {
        let budget = Budget::new(0, Some(Duration::ZERO));
        assert_eq!(budget.advance(1), Err(Limit::Time(Duration::ZERO)));
        assert_eq!(Budget::default().advance(1), Ok(()));
    }
}
