//! A set of configurations.

use super::space::Space;
use super::tile::{Tile, ones};
use multiversion::multiversion;
use rayon::prelude::*;
use ringcheck_base::{Limit, Reservation};

/// The fewest tiles that are worth a thread of their own.
const GRAIN: usize = 1024;

/// One bit for each configuration. The padding of each block is always 0.
pub(in crate::explicit) struct Set<'a> {
    pub(super) space: &'a Space<'a>,
    pub(super) tiles: Vec<Tile>,
    _memory: Reservation,
}

impl<'a> Set<'a> {
    /// All configurations.
    pub fn full(space: &'a Space<'a>) -> Result<Self, Limit> {
        Self::build(space, |_, valid| valid)
    }

    pub fn copy(&self) -> Result<Self, Limit> {
        Self::build(self.space, |index, _| self.tiles[index])
    }

    pub fn complement(&self) -> Result<Self, Limit> {
        Self::build(self.space, |index, valid| valid & !self.tiles[index])
    }

    /// The set whose tiles `tile` makes from their index and their valid bits.
    fn build(
        space: &'a Space<'a>,
        tile: impl Fn(usize, Tile) -> Tile + Sync,
    ) -> Result<Self, Limit> {
        let layout = &space.layout;
        let memory = space.budget.reserve(layout.set_bytes())?;
        space.budget.check()?;
        let indices = (0..layout.blocks * layout.tiles)
            .into_par_iter()
            .with_min_len(GRAIN);
        let tiles = indices
            .map(|index| tile(index, space.valid[index % layout.tiles]))
            .collect();
        Ok(Self {
            space,
            tiles,
            _memory: memory,
        })
    }

    /// Turns the set into its complement.
    pub fn invert(&mut self) {
        let valid = &self.space.valid;
        self.tiles
            .par_chunks_mut(valid.len())
            .with_min_len(GRAIN.div_ceil(valid.len()))
            .for_each(|block| {
                block
                    .iter_mut()
                    .zip(valid)
                    .for_each(|(tile, &valid)| *tile = *tile ^ valid);
            });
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

    /// Keeps the members that pass `test`, which is asked about each in turn.
    pub fn retain(&mut self, test: impl Fn(u64) -> bool + Sync) -> Result<(), Limit> {
        let (layout, budget) = (&self.space.layout, self.space.budget);
        self.tiles
            .par_chunks_mut(layout.tiles)
            .enumerate()
            .try_for_each(|(number, block)| {
                for bit in ones(block).collect::<Vec<usize>>() {
                    budget.check()?;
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
