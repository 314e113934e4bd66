//! A set of configurations.

use super::space::Space;
use super::tile::{Ones, Tile, ones};
use multiversion::multiversion;
use rayon::prelude::*;
use ringcheck_base::Limit;
use ringcheck_explore::DenseMarks;

/// The fewest tiles that are worth a thread of their own.
const GRAIN: usize = 1024;
/// The tiles that are made between two looks at the budget.
const PART: usize = 1 << 20;

/// One bit for each configuration. The padding of each block is always 0.
pub(in crate::explicit) struct BitSet<'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) tiles: Vec<Tile>,
}

impl<'a> BitSet<'a> {
    /// All configurations.
    pub fn full(space: &'a Space<'a>) -> Result<Self, Limit> {
        Self::build(space, |_, valid| valid)
    }

    pub fn copy(&self) -> Result<Self, Limit> {
        Self::build(self.space, |index, _| self.tiles[index])
    }

    /// The other configurations, of all or `among` these.
    pub fn complement(&self, among: Option<&Self>) -> Result<Self, Limit> {
        Self::build(self.space, |index, valid| {
            among.map_or(valid, |among| among.tiles[index]) & !self.tiles[index]
        })
    }

    /// The set whose tiles `tile` makes from their index and their valid bits.
    fn build(
        space: &'a Space<'a>,
        tile: impl Fn(usize, Tile) -> Tile + Sync,
    ) -> Result<Self, Limit> {
        let layout = &space.layout;
        space.budget.admit(layout.set_bytes())?;
        let length = layout.blocks * layout.tiles;
        let mut tiles = Vec::with_capacity(length);
        // Fresh memory is slow to touch, so a large set is made in parts, with an eye on the clock.
        for first in (0..length).step_by(PART) {
            space.budget.check()?;
            let indices = (first..length.min(first + PART)).into_par_iter();
            let part = indices.with_min_len(GRAIN);
            tiles.par_extend(part.map(|index| tile(index, space.valid[index % layout.tiles])));
        }
        Ok(Self { space, tiles })
    }

    /// Combines the set with `other` by a bitwise `operation` that keeps 0 and 0 at 0.
    pub fn combine(&mut self, other: &Self, operation: impl Fn(Tile, Tile) -> Tile + Sync) {
        let pairs = self
            .tiles
            .par_iter_mut()
            .zip(&other.tiles)
            .with_min_len(GRAIN);
        pairs.for_each(|(tile, &other)| *tile = operation(*tile, other));
    }

    /// Makes the set those of `among`, or of its own members, that `each` marks. It is called for every block in which the
    /// set has members, with the block's number and those members.
    pub fn replace_by_image(
        &mut self,
        among: Option<&Self>,
        each: &(dyn Fn(usize, Ones, &DenseMarks) + Sync),
    ) -> Result<(), Limit> {
        let (layout, budget) = (&self.space.layout, self.space.budget);
        let marks = DenseMarks::new(layout.radix.bound(), budget)?;
        let blocks = self.tiles.par_chunks(layout.tiles).enumerate();
        blocks.try_for_each(|(number, block)| {
            if block.iter().all(|tile| tile.is_empty()) {
                return Ok(());
            }
            each(number, ones(block), &marks);
            budget.check()
        })?;
        let tiles = self.tiles.par_iter_mut().enumerate().with_min_len(GRAIN);
        tiles.for_each(|(index, tile)| {
            let marked = Tile::from_fn(|word| marks.word(index * Tile::WORDS + word));
            *tile = marked & among.map_or(*tile, |among| among.tiles[index]);
        });
        Ok(())
    }

    /// Keeps the members that pass `test`, which is asked about each in turn.
    pub fn retain(&mut self, test: impl Fn(u64) -> bool + Sync) -> Result<(), Limit> {
        let (layout, budget) = (&self.space.layout, self.space.budget);
        self.tiles
            .par_chunks_mut(layout.tiles)
            .enumerate()
            .try_for_each(|(number, block)| {
                for (index, bit) in ones(block).collect::<Vec<usize>>().into_iter().enumerate() {
                    if index % 64 == 0 {
                        budget.check()?;
                    }
                    if !test(layout.base(number) + bit as u64) {
                        block[bit / Tile::BITS].flip(bit % Tile::BITS);
                    }
                }
                Ok(())
            })
    }

    #[inline]
    pub fn contains(&self, code: u64) -> bool {
        self.tiles[code as usize / Tile::BITS].get(code as usize % Tile::BITS)
    }

    /// The bits of the 64 codes from 64 `index` on.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.tiles[index / Tile::WORDS].0[index % Tile::WORDS]
    }

    pub fn count(&self) -> u64 {
        self.tiles.par_chunks(GRAIN).map(count).sum()
    }

    /// The least member.
    pub fn first(&self) -> Option<u64> {
        self.members().next()
    }

    /// The members, in order.
    pub fn members(&self) -> impl Iterator<Item = u64> {
        ones(&self.tiles).map(|bit| bit as u64)
    }

    /// The members in one block, in order.
    pub fn members_of(&self, block: usize) -> impl Iterator<Item = u64> {
        let base = self.space.layout.base(block);
        ones(self.block(block)).map(move |bit| base + bit as u64)
    }

    #[inline]
    pub(super) fn block(&self, block: usize) -> &[Tile] {
        let length = self.space.layout.tiles;
        &self.tiles[block * length..][..length]
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count(tiles: &[Tile]) -> u64 {
    tiles.iter().map(|tile| tile.count()).sum()
}
