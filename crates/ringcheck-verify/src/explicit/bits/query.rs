//! Conditions on how many processes pass some tests, decided for a block at a time.
//!
//! Most tests of high processes come out the same all over a block, and often settle it. Otherwise
//! the rest are added up in binary, one bit plane for each digit of each count, and the block is
//! split on those digits until the condition is decided for every part.

use super::layout::Digits;
use super::set::Set;
use super::space::{MaskId, Masks, Space};
use super::tile::{Tile, ones};
use rayon::prelude::*;
use ringcheck_base::Limit;
use ringcheck_model::{Local, Outcome};

/// A test of a process, given its position, its state and its outcome.
pub(in crate::explicit) type Test<'a> = &'a (dyn Fn(usize, Local, &Outcome) -> bool + Sync);

/// Given the least and the greatest count for each test, the answer if all between agree on it.
type Decide<'a> = Box<dyn Fn(&[u32], &[u32]) -> Option<bool> + Sync + 'a>;

/// The blocks that one thread takes in one go.
const RUN: usize = 64;
/// The views that one thread tests in one go.
const VIEWS: usize = 4096;

/// A condition on configurations.
pub(in crate::explicit) struct Query<'a> {
    space: &'a Space<'a>,
    masks: Masks<'a>,
    counters: Vec<Counter>,
    decide: Decide<'a>,
}

/// One test, for each position that can pass it: where it passes in each context.
type Counter = Vec<(usize, Vec<MaskId>)>;

/// Scratch space for one block.
#[derive(Default)]
struct Work {
    low: Vec<u32>,
    high: Vec<u32>,
    /// The test and the digit of each plane, the highest digit of a test first.
    digits: Vec<(usize, u32)>,
    planes: Vec<Tile>,
    /// The part of the block that is being split, at each depth.
    parts: Vec<Tile>,
}

impl<'a> Query<'a> {
    /// The condition that `decide` puts on the numbers of processes that pass each of `tests`.
    pub fn new(
        space: &'a Space<'a>,
        tests: &[Test<'_>],
        decide: impl Fn(&[u32], &[u32]) -> Option<bool> + Sync + 'a,
    ) -> Result<Self, Limit> {
        let mut masks = Masks::new(space)?;
        let mut counters = vec![Counter::new(); tests.len()];
        for (test, counter) in tests.iter().zip(&mut counters) {
            for (position, site) in space.sites.iter().enumerate() {
                let passing = |context| {
                    let mut patterns = Vec::new();
                    for (pattern, (own, outcome)) in space.views(position, context).enumerate() {
                        if test(position, own, outcome) {
                            patterns.push(pattern as u32);
                        }
                    }
                    patterns
                };
                let grain = VIEWS.div_ceil(site.patterns.len());
                let mut by_context = Vec::with_capacity(site.contexts);
                for first in (0..site.contexts).step_by(RUN * grain) {
                    let batch = (first..site.contexts).into_par_iter().take(RUN * grain);
                    for patterns in batch.with_min_len(grain).map(passing).collect::<Vec<_>>() {
                        by_context.push(masks.of(position, patterns)?);
                    }
                    space.budget.check()?;
                }
                if by_context.iter().any(|&mask| mask != MaskId::EMPTY) {
                    counter.push((position, by_context));
                }
            }
        }
        Ok(Self {
            space,
            masks,
            counters,
            decide: Box::new(decide),
        })
    }

    /// The condition that exactly `count` processes pass `test`, or its negation if not `wanted`.
    pub fn count_is(
        space: &'a Space<'a>,
        test: Test<'_>,
        count: u32,
        wanted: bool,
    ) -> Result<Self, Limit> {
        Self::new(space, &[test], move |low, high| {
            if !(low[0]..=high[0]).contains(&count) {
                return Some(!wanted);
            }
            (low == high).then_some(wanted)
        })
    }

    /// Takes the configurations that fail the condition out of `set`.
    pub fn retain(&self, set: &mut Set<'_>) -> Result<(), Limit> {
        let layout = &self.space.layout;
        set.tiles
            .par_chunks_mut(RUN * layout.tiles)
            .enumerate()
            .try_for_each(|(run, blocks)| {
                let (mut work, mut digits) =
                    (Work::default(), layout.digits(layout.base(run * RUN)));
                for block in blocks.chunks_mut(layout.tiles) {
                    match self.bound(&digits, &mut work) {
                        Some(true) => {}
                        Some(false) => block.fill(Tile::EMPTY),
                        None => self.sift(&digits, block, &mut work),
                    }
                    layout.next_block(&mut digits);
                }
                self.space.budget.check()
            })
    }

    /// The least configuration that meets the condition, among all or `among` these.
    pub fn first(&self, among: Option<&Set<'_>>) -> Result<Option<u64>, Limit> {
        let layout = &self.space.layout;
        let in_run = |run: usize| {
            let (mut work, mut digits) = (Work::default(), layout.digits(layout.base(run * RUN)));
            let mut block = self.space.valid.clone();
            for number in (run * RUN..layout.blocks).take(RUN) {
                let settled = self.bound(&digits, &mut work);
                if settled != Some(false) {
                    block.copy_from_slice(among.map_or(&self.space.valid, |set| set.block(number)));
                    if settled.is_none() {
                        self.sift(&digits, &mut block, &mut work);
                    }
                    if let Some(bit) = ones(&block).next() {
                        return Some(Ok(layout.base(number) + bit as u64));
                    }
                }
                layout.next_block(&mut digits);
            }
            self.space.budget.check().err().map(Err)
        };
        (0..layout.blocks.div_ceil(RUN))
            .into_par_iter()
            .find_map_first(in_run)
            .transpose()
    }

    fn masks_in(&self, counter: &Counter, digits: &Digits) -> impl Iterator<Item = MaskId> {
        counter.iter().map(|(position, by_context)| {
            by_context[self.space.sites[*position].context.at(digits)]
        })
    }

    /// Bounds the counts in a block, and gives the answer if that settles it.
    fn bound(&self, digits: &Digits, work: &mut Work) -> Option<bool> {
        work.low.clear();
        work.high.clear();
        for counter in &self.counters {
            let (mut low, mut high) = (0, 0);
            for mask in self.masks_in(counter, digits) {
                low += u32::from(mask == MaskId::FULL);
                high += u32::from(mask != MaskId::EMPTY);
            }
            work.low.push(low);
            work.high.push(high);
        }
        (self.decide)(&work.low, &work.high)
    }

    /// Clears the bits of `block` that fail, after [`Self::bound`] has left it open.
    fn sift(&self, digits: &Digits, block: &mut [Tile], work: &mut Work) {
        if block.iter().all(|tile| tile.is_empty()) {
            return;
        }
        let length = block.len();
        work.digits.clear();
        work.planes.clear();
        for (test, counter) in self.counters.iter().enumerate() {
            let width = u32::BITS - (work.high[test] - work.low[test]).leading_zeros();
            work.digits
                .extend((0..width).rev().map(|digit| (test, digit)));
            let start = work.planes.len();
            work.planes
                .resize(start + width as usize * length, Tile::EMPTY);
            let partial = |&mask: &MaskId| mask != MaskId::EMPTY && mask != MaskId::FULL;
            for mask in self.masks_in(counter, digits).filter(partial) {
                super::kernel::add(&mut work.planes[start..], self.masks.get(mask));
            }
        }
        work.parts
            .resize((work.digits.len() + 1) * length, Tile::EMPTY);
        work.parts[..length].copy_from_slice(block);
        self.split(0, block, work);
    }

    /// Splits the part at `depth` on the next digit. The depth is at most eight for each test.
    fn split(&self, depth: usize, block: &mut [Tile], work: &mut Work) {
        let length = block.len();
        let (test, digit) = work.digits[depth];
        let (low, high) = (work.low[test], work.high[test]);
        let middle = low + (1 << digit);
        for (set, bounds) in [(false, (low, high.min(middle - 1))), (true, (middle, high))] {
            let (part, half) = work.parts[depth * length..].split_at_mut(length);
            let half = &mut half[..length];
            if !super::kernel::select(half, part, &work.planes[depth * length..][..length], set) {
                continue;
            }
            (work.low[test], work.high[test]) = bounds;
            match (self.decide)(&work.low, &work.high) {
                Some(true) => {}
                Some(false) => block
                    .iter_mut()
                    .zip(half)
                    .for_each(|(tile, half)| *tile = *tile & !*half),
                None => self.split(depth + 1, block, work),
            }
        }
        (work.low[test], work.high[test]) = (low, high);
    }
}
