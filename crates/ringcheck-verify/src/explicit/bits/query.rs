//! Conditions on how many processes pass some tests, decided for a block at a time.
//!
//! Most tests of high processes come out the same all over a block, and often settle it. Otherwise
//! the rest are added up in binary, one bit plane for each digit of each count, and the block is
//! split on those digits until the condition is decided for every part.

use super::layout::Digits;
use super::set::BitSet;
use super::space::{MaskId, Masks, Space};
use super::tile::{Tile, ones};
use rayon::prelude::*;
use ringcheck_base::Limit;
use ringcheck_model::{Outcome, Process, View};

/// A test of a process, given who it is, its view and its outcome.
pub(in crate::explicit) type ProcessTest<'a> = &'a (dyn Fn(Process, View, &Outcome) -> bool + Sync);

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
    counters: Vec<BitCounter>,
    decide: Decide<'a>,
}

/// A test of one process: who it is, and where it passes in each context.
pub(in crate::explicit) struct Atom(Process, Vec<MaskId>);

impl Atom {
    /// Whether it passes anywhere.
    pub fn is_possible(&self) -> bool {
        self.1.iter().any(|&mask| mask != MaskId::EMPTY)
    }
}

/// A number of a configuration, as a sum of addends that are each 0 or 1.
#[derive(Default)]
pub(in crate::explicit) struct BitCounter {
    atoms: Vec<Atom>,
    /// Each counts if all the atoms of one of its products pass.
    compound: Vec<Vec<Vec<Atom>>>,
}

impl BitCounter {
    /// Adds 1 where all the atoms of one of these `products` pass.
    pub fn add_any(&mut self, mut products: Vec<Vec<Atom>>) {
        products.retain(|atoms| atoms.iter().all(Atom::is_possible));
        self.compound
            .extend((!products.is_empty()).then_some(products));
    }

    /// Whether it is 0 everywhere, by its very form.
    pub fn is_zero(&self) -> bool {
        self.atoms.is_empty() && self.compound.is_empty()
    }
}

/// Compiles the tests of a [`Query`] to masks.
pub(in crate::explicit) struct QueryBuilder<'a> {
    pub(super) space: &'a Space<'a>,
    masks: Masks<'a>,
}

impl<'a> QueryBuilder<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        let masks = Masks::new(space);
        Self { space, masks }
    }

    /// Whether `process` passes `test`.
    pub fn atom(&mut self, process: Process, test: ProcessTest<'_>) -> Result<Atom, Limit> {
        let (space, site) = (self.space, &self.space.sites[process]);
        let passing = |context| {
            let mut patterns = Vec::new();
            for (pattern, (view, outcome)) in space.views(process, context).enumerate() {
                if test(process, view, outcome) {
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
                by_context.push(self.masks.of(process, patterns)?);
            }
            space.budget.check()?;
        }
        Ok(Atom(process, by_context))
    }

    /// The number of processes that pass `test`.
    pub fn processes(&mut self, test: ProcessTest<'_>) -> Result<BitCounter, Limit> {
        let mut counter = BitCounter::default();
        for process in self.space.tables.processes() {
            let atom = self.atom(process, test)?;
            if atom.is_possible() {
                counter.atoms.push(atom);
            }
        }
        Ok(counter)
    }

    /// The condition that `decide` puts on `counters`.
    pub fn finish(
        self,
        counters: Vec<BitCounter>,
        decide: impl Fn(&[u32], &[u32]) -> Option<bool> + Sync + 'a,
    ) -> Query<'a> {
        Query {
            space: self.space,
            masks: self.masks,
            counters,
            decide: Box::new(decide),
        }
    }
}

/// Scratch space for one block.
#[derive(Default)]
struct SiftScratch {
    low: Vec<u32>,
    high: Vec<u32>,
    /// The test and the digit of each plane, the highest digit of a test first.
    digits: Vec<(usize, u32)>,
    planes: Vec<Tile>,
    /// The part of the block that is being split, at each depth.
    parts: Vec<Tile>,
    /// A compound addend, and one of its products.
    sum: Vec<Tile>,
    product: Vec<Tile>,
}

impl<'a> Query<'a> {
    /// The condition that `decide` puts on the numbers of processes that pass each of `tests`.
    pub fn new(
        space: &'a Space<'a>,
        tests: &[ProcessTest<'_>],
        decide: impl Fn(&[u32], &[u32]) -> Option<bool> + Sync + 'a,
    ) -> Result<Self, Limit> {
        let mut builder = QueryBuilder::new(space);
        let counters = tests.iter().map(|&test| builder.processes(test));
        let counters = counters.collect::<Result<_, _>>()?;
        Ok(builder.finish(counters, decide))
    }

    /// The condition that some process passes `test`.
    pub fn any(space: &'a Space<'a>, test: ProcessTest<'_>) -> Result<Self, Limit> {
        Self::new(space, &[test], Self::positive)
    }

    /// Decides whether the first counter is above 0.
    pub fn positive(low: &[u32], high: &[u32]) -> Option<bool> {
        (low[0] > 0 || high[0] == 0).then_some(low[0] > 0)
    }

    /// Takes the configurations that fail the condition out of `set`.
    pub fn retain(&self, set: &mut BitSet<'_>) -> Result<(), Limit> {
        let layout = &self.space.layout;
        set.tiles
            .par_chunks_mut(RUN * layout.tiles)
            .enumerate()
            .try_for_each(|(run, blocks)| {
                let (mut work, mut digits) = (
                    SiftScratch::default(),
                    layout.digits(layout.base(run * RUN)),
                );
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
    pub fn first(&self, among: Option<&BitSet<'_>>) -> Result<Option<u64>, Limit> {
        let layout = &self.space.layout;
        let in_run = |run: usize| {
            let (mut work, mut digits) = (
                SiftScratch::default(),
                layout.digits(layout.base(run * RUN)),
            );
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

    #[inline]
    fn mask(&self, Atom(process, by_context): &Atom, digits: &Digits) -> MaskId {
        by_context[self.space.sites[*process].context.at(digits)]
    }

    /// Whether a compound addend counts all over a block, and whether it may count anywhere in it.
    fn extent(&self, products: &[Vec<Atom>], digits: &Digits) -> (bool, bool) {
        let some_product = |test: fn(MaskId) -> bool| {
            let passes = |atom| test(self.mask(atom, digits));
            products.iter().any(|atoms| atoms.iter().all(passes))
        };
        (
            some_product(|mask| mask == MaskId::FULL),
            some_product(|mask| mask != MaskId::EMPTY),
        )
    }

    /// Makes `work.sum` the bits at which a compound addend counts.
    fn work_out(&self, products: &[Vec<Atom>], digits: &Digits, work: &mut SiftScratch) {
        work.sum.clear();
        work.sum.resize(self.space.layout.tiles, Tile::EMPTY);
        for atoms in products {
            let masks = atoms.iter().map(|atom| self.mask(atom, digits));
            if masks.clone().all(|mask| mask != MaskId::EMPTY) {
                work.product.clone_from(&self.space.valid);
                for mask in masks.filter(|&mask| mask != MaskId::FULL) {
                    let pairs = work.product.iter_mut().zip(self.masks.get(mask));
                    pairs.for_each(|(tile, &mask)| *tile = *tile & mask);
                }
                let pairs = work.sum.iter_mut().zip(&work.product);
                pairs.for_each(|(tile, &product)| *tile = *tile | product);
            }
        }
    }

    /// Bounds the counts in a block, and gives the answer if that settles it.
    fn bound(&self, digits: &Digits, work: &mut SiftScratch) -> Option<bool> {
        work.low.clear();
        work.high.clear();
        for counter in &self.counters {
            let (mut low, mut high) = (0, 0);
            for products in &counter.compound {
                let (surely, possibly) = self.extent(products, digits);
                (low, high) = (low + u32::from(surely), high + u32::from(possibly));
            }
            for mask in counter.atoms.iter().map(|atom| self.mask(atom, digits)) {
                low += u32::from(mask == MaskId::FULL);
                high += u32::from(mask != MaskId::EMPTY);
            }
            work.low.push(low);
            work.high.push(high);
        }
        (self.decide)(&work.low, &work.high)
    }

    /// Clears the bits of `block` that fail, after [`Self::bound`] has left it open.
    fn sift(&self, digits: &Digits, block: &mut [Tile], work: &mut SiftScratch) {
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
            let masks = counter.atoms.iter().map(|atom| self.mask(atom, digits));
            for mask in masks.filter(partial) {
                super::kernel::add(&mut work.planes[start..], self.masks.get(mask));
            }
            for products in &counter.compound {
                if self.extent(products, digits) == (false, true) {
                    self.work_out(products, digits, work);
                    super::kernel::add(&mut work.planes[start..], &work.sum);
                }
            }
        }
        work.parts
            .resize((work.digits.len() + 1) * length, Tile::EMPTY);
        work.parts[..length].copy_from_slice(block);
        self.split(0, block, work);
    }

    /// Splits the part at `depth` on the next digit. The depth is at most sixteen for each test.
    fn split(&self, depth: usize, block: &mut [Tile], work: &mut SiftScratch) {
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
