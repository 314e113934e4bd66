//! An allocator that counts the bytes in use, so that no path can escape a memory limit.
//!
//! Each thread keeps a balance of its own and adds it to the shared count only now and then, so
//! threads that allocate a lot do not contend. Past a ceiling, a thread that would really take the
//! process over it stops where it is, and leaves the rest to the backstop.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The most by which one thread's balance keeps the shared count out of date.
const BATCH: i64 = 32 << 10;
/// How many large vectors a thread may grow past the ceiling after one look at its budget. One
/// vector that grows unwatched has used these up before it reaches 4 MiB.
const CREDITS: u8 = 6;

static ALLOCATED: AtomicI64 = AtomicI64::new(0);
static CEILING: OnceLock<Usage> = OnceLock::new();
/// The latest reading of [`resident`].
static RESIDENT: AtomicU64 = AtomicU64::new(0);
/// The resident bytes that a stopped thread would have brought about, or 0.
static REFUSED: AtomicU64 = AtomicU64::new(0);

thread_local! {
    // These need neither set-up nor a destructor, so to use them allocates nothing.
    static BALANCE: Cell<i64> = const { Cell::new(0) };
    static CREDIT: Cell<u8> = const { Cell::new(0) };
    static EXEMPT: Cell<bool> = const { Cell::new(false) };
}

/// The system's allocator, counted. With it, a [`Budget`](crate::Budget) sees all that Rust
/// allocates. The `ringcheck` crate installs it; a program without that crate does it so:
///
/// ```
/// use ringcheck_base::{Budget, CountingAllocator};
///
/// #[global_allocator]
/// static ALLOCATOR: CountingAllocator = CountingAllocator;
///
/// # fn main() {
/// let budget = Budget::new(1 << 20, None);
/// let large = std::hint::black_box(vec![1_u8; 2 << 20]);
/// assert!(budget.check().is_err());
/// drop(large);
/// assert!(budget.check().is_ok());
/// # }
/// ```
pub struct CountingAllocator;

// SAFETY: each method hands its arguments to `System` and returns its answer, and none unwinds.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()), layout.size());
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()), layout.size());
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // A vector that doubles fills its new half bit by bit. If its owner is watching the budget,
        // it will give up in time, and the job can go on some other way.
        let growth = footprint(size) - footprint(layout.size());
        let watched = growth >= BATCH && CREDIT.replace(CREDIT.get().saturating_sub(1)) > 0;
        count(growth, if watched { 0 } else { growth.max(0) as usize });
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-footprint(layout.size()), 0);
        unsafe { System.dealloc(block, layout) }
    }
}

/// What a block takes in the usual `malloc`: a word more, in units of two words, and at least four.
#[inline]
fn footprint(size: usize) -> i64 {
    // No machine has 2^56 bytes, and the cap keeps sums from overflowing.
    (size.clamp(24, 1 << 56) + 8).next_multiple_of(16) as i64
}

/// Notes `change` more bytes, of which `fresh` may be written at once.
#[inline]
fn count(change: i64, fresh: usize) {
    let balance = BALANCE.get() + change;
    if balance.abs() < BATCH {
        BALANCE.set(balance);
    } else {
        settle(balance, fresh);
    }
}

#[cold]
fn settle(balance: i64, fresh: usize) {
    BALANCE.set(0);
    ALLOCATED.fetch_add(balance, Relaxed);
    // To read the resident size allocates, so the thread is exempt meanwhile.
    if let Some(ceiling) = CEILING.get()
        && balance > 0
        && allocated() > ceiling.allocated
        && !EXEMPT.replace(true)
    {
        resident();
        if let Some(needed) = exceeds(fresh as u64, ceiling.resident) {
            stop(needed);
        }
        EXEMPT.set(false);
    }
}

/// Under a backstop, a refusal by the system is a limit like any other, and no abort.
#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && CEILING.get().is_some() && !EXEMPT.get() {
        stop(allocated().max(size as u64));
    }
    block
}

#[cold]
fn stop(needed: u64) -> ! {
    REFUSED.store(needed, Relaxed);
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// The process's memory, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub allocated: u64,
    pub resident: u64,
}

/// The bytes in use, or 0 if [`CountingAllocator`] is not installed.
pub(crate) fn allocated() -> u64 {
    ALLOCATED.load(Relaxed).max(0) as u64
}

/// The bytes that the system holds for this process, or 0 if it does not tell.
pub(crate) fn resident() -> u64 {
    let bytes = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
    RESIDENT.store(bytes, Relaxed);
    bytes
}

/// The resident bytes with `more` added, if that is above `most` even after `malloc` has given back
/// what it can. While the latest reading leaves room, this asks the system nothing.
pub(crate) fn exceeds(more: u64, most: u64) -> Option<u64> {
    let above = |bytes: u64| Some(bytes.saturating_add(more)).filter(|&sum| sum > most);
    above(RESIDENT.load(Relaxed))?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: any thread may call it at any time, and it touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
    above(resident())
}

/// The resident bytes at which threads are stopped, if there is a backstop.
pub(crate) fn ceiling() -> Option<u64> {
    CEILING.get().map(|ceiling| ceiling.resident)
}

/// From now on, stops any thread that would take both figures past `ceiling`.
pub(crate) fn set_ceiling(ceiling: Usage) {
    assert!(CEILING.set(ceiling).is_ok(), "a process has one backstop");
}

/// Notes that this thread has just looked at its budget.
pub(crate) fn note_watching() {
    CREDIT.set(CREDITS);
}

/// Lets this thread allocate past the ceiling.
pub(crate) fn exempt_this_thread() {
    EXEMPT.set(true);
}

/// What the process would have held, if a thread has been stopped.
pub(crate) fn refused() -> Option<u64> {
    Some(REFUSED.load(Relaxed)).filter(|&needed| needed > 0)
}
