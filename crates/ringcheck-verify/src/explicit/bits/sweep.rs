//! Fixpoints of the central daemon's moves, by sweeps over the blocks.
//!
//! Each block has a [`Stamp`], so a sweep skips the blocks that are settled and those whose targets
//! have not changed. A sweep in place takes the groups one colour at a time: groups of one colour
//! never read each other, so the threads need no locks. Both fixpoints are unique, whatever the order.

use super::kernel::{BlockScratch, BlockUpdate, Exits, Updated, update};
use super::layout::Digits;
use super::moves::{BlockMoves, Jump};
use super::set::BitSet;
use super::tile::Tile;
use crate::Undecided;
use rayon::prelude::*;
use ringcheck_base::Limit;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The last sweep that changed a block, above two flags.
#[derive(Clone, Copy)]
struct Stamp(u32);

impl Stamp {
    const EMPTY: u32 = 1;
    const SETTLED: u32 = 2;
    const LAST_SWEEP: u32 = u32::MAX >> 2;

    fn sweep(self) -> u32 {
        self.0 >> 2
    }

    fn is(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// The stamps of all blocks. Before sweep 1, every block counts as changed in sweep 0.
struct Stamps {
    stamps: Vec<AtomicU32>,
    sweep: u32,
}

impl Stamps {
    fn new(moves: &BlockMoves<'_>) -> Result<Self, Limit> {
        let blocks = moves.space.layout.blocks;
        moves
            .space
            .budget
            .admit((blocks * size_of::<Stamp>()) as u64)?;
        Ok(Self {
            stamps: (0..blocks).map(|_| AtomicU32::new(0)).collect(),
            sweep: 0,
        })
    }

    fn next_sweep(&mut self) -> Result<(), Limit> {
        self.sweep += 1;
        match self.sweep {
            Stamp::LAST_SWEEP => Err(Undecided::Sweeps.into()),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn get(&self, block: usize) -> Stamp {
        Stamp(self.stamps[block].load(Relaxed))
    }

    #[inline(always)]
    fn is_recent(&self, stamp: Stamp) -> bool {
        stamp.sweep() + 1 >= self.sweep
    }

    #[inline(always)]
    fn record(&self, block: usize, updated: &Updated) {
        let sweep = if updated.changed > 0 {
            self.sweep
        } else {
            self.get(block).sweep()
        };
        let flags =
            u32::from(updated.empty) * Stamp::EMPTY + u32::from(updated.settled) * Stamp::SETTLED;
        self.stamps[block].store(sweep << 2 | flags, Relaxed);
    }
}

/// The configurations changed and the blocks updated.
#[derive(Clone, Copy, Default)]
struct Done {
    changed: u64,
    updates: u64,
}

impl Done {
    fn and(self, other: Self) -> Self {
        Self {
            changed: self.changed + other.changed,
            updates: self.updates + other.updates,
        }
    }
}

impl<'a> BlockMoves<'a> {
    /// Takes out of `set` configurations from which no infinite path of real moves stays in it,
    /// nor any leads to one that is `spared`.
    /// It takes them all, unless the paths are so long that a depth-first search is faster.
    pub fn trim(&self, set: &mut BitSet<'a>, spared: Option<&BitSet<'a>>) -> Result<(), Limit> {
        let updates = (1 << 16) + 8 * set.count() / self.space.layout.tiles as u64;
        let how = |block| BlockUpdate::Trim(spared.map(|spared| spared.block(block)));
        self.settle(set, &how, updates)
    }

    /// Adds to `set` every configuration that can reach it, among all or `among` these.
    pub fn grow(&self, set: &mut BitSet<'a>, among: Option<&BitSet<'a>>) -> Result<(), Limit> {
        self.settle(
            set,
            &|block| BlockUpdate::Grow(among.map_or(&self.space.valid, |among| among.block(block))),
            u64::MAX,
        )
    }

    /// Keeps the members of `set` that have a real move to `target`.
    pub fn retain_predecessors(
        &self,
        set: &mut BitSet<'a>,
        target: &BitSet<'a>,
    ) -> Result<(), Limit> {
        let mut stamps = Stamps::new(self)?;
        stamps.next_sweep()?;
        self.sweep_into(set, target, &stamps, false).map(drop)
    }

    /// Starts to peel `set`.
    pub fn peeler(&'a self, set: BitSet<'a>) -> Result<Peeler<'a>, Limit> {
        Ok(Peeler {
            moves: self,
            older: set.copy()?,
            set,
            stamps: Stamps::new(self)?,
        })
    }

    /// Sweeps `set` in place until nothing changes, or about `most_updates` are done.
    fn settle<'b>(
        &self,
        set: &mut BitSet<'a>,
        how: &(dyn Fn(usize) -> BlockUpdate<'b> + Sync),
        most_updates: u64,
    ) -> Result<(), Limit> {
        let layout = &self.space.layout;
        let mut colours = layout.colours();
        if self.lead_upwards() {
            colours.reverse();
        }
        let mut stamps = Stamps::new(self)?;
        let mut groups: Vec<&mut [Tile]> = set
            .tiles
            .chunks_mut(layout.group_blocks * layout.tiles)
            .collect();
        let mut updates = 0;
        loop {
            stamps.next_sweep()?;
            let mut changed = 0;
            for colour in &colours {
                let mut taken: Vec<(usize, &mut [Tile])> = colour
                    .iter()
                    .map(|&group| (group, std::mem::take(&mut groups[group])))
                    .collect();
                let sweep = |scratch: &mut BlockScratch,
                             (group, own): &mut (usize, &mut [Tile])| {
                    self.sweep_group(*group, own, &groups, how, &stamps, scratch)
                };
                let done = taken
                    .par_iter_mut()
                    .map_init(|| BlockScratch::new(layout.tiles), sweep);
                let done = done.reduce(Done::default, Done::and);
                taken
                    .into_iter()
                    .for_each(|(group, own)| groups[group] = own);
                self.space.budget.advance(done.changed)?;
                changed += done.changed;
                updates += done.updates;
            }
            updates += layout.blocks as u64 / 64;
            if changed == 0 || updates > most_updates {
                return Ok(());
            }
        }
    }

    fn sweep_group<'b>(
        &self,
        group: usize,
        own: &mut [Tile],
        others: &[&mut [Tile]],
        how: &(dyn Fn(usize) -> BlockUpdate<'b> + Sync),
        stamps: &Stamps,
        scratch: &mut BlockScratch,
    ) -> Done {
        let layout = &self.space.layout;
        let (first, tiles) = (group * layout.group_blocks, layout.tiles);
        let (descending, last) = (self.lead_upwards(), layout.group_blocks - 1);
        let mut done = Done::default();
        if (first..=first + last).all(|block| stamps.get(block).is(Stamp::SETTLED)) {
            return done;
        }
        let mut digits = layout.digits(layout.base(if descending { first + last } else { first }));
        for step in 0..=last {
            let offset = if descending { last - step } else { step };
            let block = first + offset;
            if !stamps.get(block).is(Stamp::SETTLED) {
                let target = |jump: &Jump| match jump.groups {
                    0 => &own[offset.wrapping_add_signed(jump.blocks) * tiles..][..tiles],
                    by => &others[group.wrapping_add_signed(by)][offset * tiles..][..tiles],
                };
                let old = &own[offset * tiles..][..tiles];
                if let Some(updated) =
                    self.update_block(block, &digits, how(block), old, target, stamps, scratch)
                {
                    stamps.record(block, &updated);
                    if updated.changed > 0 {
                        own[offset * tiles..][..tiles].copy_from_slice(&scratch.block);
                    }
                    done = done.and(Done {
                        changed: updated.changed,
                        updates: 1,
                    });
                }
            }
            if descending {
                layout.previous_block(&mut digits)
            } else {
                layout.next_block(&mut digits)
            }
        }
        done
    }

    /// One sweep that reads `target` and writes `set`: the members of `set`, or those of `target`
    /// if `peeling`, that have a real move to `target`.
    fn sweep_into(
        &self,
        set: &mut BitSet<'a>,
        target: &BitSet<'a>,
        stamps: &Stamps,
        peeling: bool,
    ) -> Result<u64, Limit> {
        let layout = &self.space.layout;
        let sweep = |scratch: &mut BlockScratch, (group, blocks): (usize, &mut [Tile])| {
            let first = group * layout.group_blocks;
            let mut digits = layout.digits(layout.base(first));
            let mut changed = 0;
            for (block, new) in (first..).zip(blocks.chunks_mut(layout.tiles)) {
                // When peeling, `set` is one sweep behind, so it is right where nothing is recent.
                let stamp = stamps.get(block);
                if stamps.is_recent(stamp) || !stamp.is(Stamp::SETTLED) {
                    let old = target.block(block);
                    let how = BlockUpdate::Once(if peeling { old } else { new });
                    let end = |jump: &Jump| target.block(block.wrapping_add_signed(jump.blocks));
                    if let Some(updated) =
                        self.update_block(block, &digits, how, old, end, stamps, scratch)
                    {
                        new.copy_from_slice(&scratch.block);
                        changed += updated.changed;
                        if peeling {
                            stamps.record(block, &updated);
                        }
                    }
                }
                layout.next_block(&mut digits);
            }
            self.space.budget.check().map(|()| changed)
        };
        let groups = set
            .tiles
            .par_chunks_mut(layout.group_blocks * layout.tiles)
            .enumerate();
        groups
            .map_init(|| BlockScratch::new(layout.tiles), sweep)
            .sum()
    }

    /// Updates a block into `scratch`, unless neither it nor the end of a jump changed lately.
    #[inline(always)]
    #[expect(clippy::too_many_arguments)]
    fn update_block<'t>(
        &self,
        block: usize,
        digits: &Digits,
        how: BlockUpdate<'_>,
        old: &[Tile],
        end: impl Fn(&Jump) -> &'t [Tile],
        stamps: &Stamps,
        scratch: &mut BlockScratch,
    ) -> Option<Updated> {
        let mut stale = stamps.is_recent(stamps.get(block));
        let mut jumps = SmallVec::<[(&[Tile], &[Tile]); 64]>::new();
        self.each_jump(digits, |jump| {
            let stamp = stamps.get(block.wrapping_add_signed(jump.blocks));
            stale |= stamps.is_recent(stamp);
            // A block that this very sweep emptied still has members in the set that a peel reads.
            if !stamp.is(Stamp::EMPTY) || stamp.sweep() == stamps.sweep {
                jumps.push((end(jump), self.jump_masks.get(jump.mask)));
            }
        });
        stale.then(|| {
            update(
                how,
                self,
                &Exits {
                    jumps: &jumps,
                    programs: self.programs(digits),
                },
                old,
                scratch,
            )
        })
    }
}

/// Takes a set apart in layers, by the length of the longest path of real moves within it.
pub(in crate::explicit) struct Peeler<'a> {
    moves: &'a BlockMoves<'a>,
    set: BitSet<'a>,
    /// The set before the last peel.
    older: BitSet<'a>,
    stamps: Stamps,
}

impl<'a> Peeler<'a> {
    /// What is left.
    pub fn set(&self) -> &BitSet<'a> {
        &self.set
    }

    /// Takes out exactly the members with no real move to a member, and says how many they were.
    pub fn peel(&mut self) -> Result<u64, Limit> {
        self.stamps.next_sweep()?;
        let peeled = self
            .moves
            .sweep_into(&mut self.older, &self.set, &self.stamps, true)?;
        std::mem::swap(&mut self.set, &mut self.older);
        self.moves.space.budget.advance(peeled)?;
        Ok(peeled)
    }
}
