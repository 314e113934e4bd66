//! The real moves of the central daemon, compiled to operations on blocks. Stutters are left out.

use super::layout::Digits;
use super::space::{MaskId, Masks, Space, index};
use super::tile::Tile;
use hashbrown::HashMap;
use ringcheck_base::{Limit, Reservation};
use ringcheck_model::Local;
use std::collections::BTreeMap;
use std::ops::Range;

/// The moves of a high process to one state: from the bits of `mask` to those of another block.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    /// How far on that block is.
    pub blocks: isize,
    /// How far on its group is.
    pub groups: isize,
    pub mask: MaskId,
}

/// Moves of low processes that lead equally far from the bits of one tile.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    /// Where the tile's bit 0 would lead, counted from one tile before the block.
    pub from: u32,
    /// The index of the tile of bits that have such a move.
    pub mask: u32,
}

/// Consecutive lists in one array.
pub(super) struct Lists<T> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T> Lists<T> {
    fn new() -> Self {
        Self {
            items: Vec::new(),
            starts: vec![0],
        }
    }

    fn end_list(&mut self) {
        self.starts.push(self.items.len());
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.starts[..])
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

/// The moves of some of the processes.
pub(in crate::explicit) struct Moves<'a> {
    pub(super) space: &'a Space<'a>,
    /// One list for each context of each high process.
    jumps: Lists<Jump>,
    /// Each high process that moves, with its first list.
    jumpers: Vec<(usize, usize)>,
    pub(super) jump_masks: Masks<'a>,
    /// A *program* is one list for each tile of a block.
    pub(super) shifts: Lists<Shift>,
    /// For the first low process, the last, and those between: a position with their context, and
    /// their first list. They have one program for each context.
    shifters: Vec<(usize, usize)>,
    pub(super) shift_masks: Vec<Tile>,
    memory: Reservation,
}

impl<'a> Moves<'a> {
    /// The moves of the processes that `moving` accepts.
    pub fn new(space: &'a Space<'a>, moving: impl Fn(usize) -> bool) -> Result<Self, Limit> {
        let mut moves = Self {
            space,
            jumps: Lists::new(),
            jumpers: Vec::new(),
            jump_masks: Masks::new(space)?,
            shifts: Lists::new(),
            shifters: Vec::new(),
            shift_masks: Vec::new(),
            memory: space.budget.reserve(0)?,
        };
        let low = space.layout.low;
        for position in (low..space.sites.len()).filter(|&position| moving(position)) {
            moves.add_jumps(position)?;
        }
        let mut known = HashMap::new();
        let parts: [Range<usize>; 3] = [(low - 1).max(1)..low, 1..low - 1, 0..1];
        for part in parts {
            let positions: Vec<usize> = part.filter(|&position| moving(position)).collect();
            if !positions.is_empty() {
                moves.add_shifts(&positions, &mut known)?;
            }
        }
        Ok(moves)
    }

    /// Calls `visit` with each jump from the block with these digits.
    #[inline(always)]
    pub(super) fn each_jump(&self, digits: &Digits, mut visit: impl FnMut(Jump)) {
        for &(position, first) in &self.jumpers {
            let jumps = self
                .jumps
                .get(first + self.space.sites[position].context(digits));
            jumps.iter().for_each(|&jump| visit(jump));
        }
    }

    /// The first list of each program for the block with these digits.
    #[inline(always)]
    pub(super) fn programs(&self, digits: &Digits) -> impl Iterator<Item = usize> {
        let tiles = self.space.layout.tiles;
        self.shifters.iter().map(move |&(position, first)| {
            first + self.space.sites[position].context(digits) * tiles
        })
    }

    /// For each amount by which a move changes the state at `position`, the patterns that allow it.
    fn changes(&self, position: usize, context: usize) -> BTreeMap<isize, Vec<u32>> {
        let mut changes = BTreeMap::<isize, Vec<u32>>::new();
        let change = |own: Local, next: Local| next as isize - own as isize;
        for (pattern, (own, outcome)) in (0..).zip(self.space.views(position, context)) {
            for step in outcome.moves.iter().filter(|step| step.next != own) {
                let patterns = changes.entry(change(own, step.next)).or_default();
                if patterns.last() != Some(&pattern) {
                    patterns.push(pattern);
                }
            }
        }
        changes
    }

    fn add_jumps(&mut self, position: usize) -> Result<(), Limit> {
        let layout = &self.space.layout;
        let stride = (layout.radix.weight(position) / layout.base(1)) as isize;
        let group_stride = if position < layout.top {
            0
        } else {
            stride / layout.group_blocks as isize
        };
        self.jumpers.push((position, self.jumps.starts.len() - 1));
        for context in 0..self.space.sites[position].contexts {
            for (change, patterns) in self.changes(position, context) {
                let mask = self.jump_masks.of(position, patterns)?;
                self.jumps.items.push(Jump {
                    blocks: change * stride,
                    groups: change * group_stride,
                    mask,
                });
            }
            self.jumps.end_list();
            self.account()?;
        }
        Ok(())
    }

    /// Adds the programs of low processes that share their contexts.
    fn add_shifts(
        &mut self,
        positions: &[usize],
        known: &mut HashMap<Tile, u32>,
    ) -> Result<(), Limit> {
        let (layout, sites) = (&self.space.layout, &self.space.sites);
        self.shifters
            .push((positions[0], self.shifts.starts.len() - 1));
        for context in 0..sites[positions[0]].contexts {
            let mut program: Vec<Vec<(isize, Tile)>> = vec![Vec::new(); layout.tiles];
            for &position in positions.iter().rev() {
                for (change, patterns) in self.changes(position, context) {
                    let distance = change * layout.radix.weight(position) as isize;
                    for &bit in patterns
                        .iter()
                        .flat_map(|&pattern| &sites[position].patterns[pattern as usize].1)
                    {
                        let list = &mut program[bit as usize / Tile::BITS];
                        // Moves of different processes never lead equally far.
                        if list.last().is_none_or(|last| last.0 != distance) {
                            list.push((distance, Tile::EMPTY));
                        }
                        let last = list.len() - 1;
                        list[last].1.flip(bit as usize % Tile::BITS);
                    }
                }
            }
            for (tile, list) in program.into_iter().enumerate() {
                for (distance, bits) in list {
                    let fresh = index(self.shift_masks.len())?;
                    let mask = *known.entry(bits).or_insert(fresh);
                    if mask == fresh {
                        self.shift_masks.push(bits);
                    }
                    // Some bit of the tile leads into the block, so bit 0 leads less than a tile outside.
                    let from = index(((tile + 1) * Tile::BITS).strict_add_signed(distance))?;
                    self.shifts.items.push(Shift { from, mask });
                }
                self.shifts.end_list();
            }
            self.account()?;
        }
        Ok(())
    }

    fn account(&mut self) -> Result<(), Limit> {
        // Each mask has a second copy in a hash map while the moves are built.
        let bytes =
            self.jumps.bytes() + self.shifts.bytes() + 4 * size_of_val(&self.shift_masks[..]);
        self.memory.resize(2 * bytes as u64)?;
        self.space.budget.check_time()
    }
}
