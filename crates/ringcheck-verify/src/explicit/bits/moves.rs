//! The real moves of the central daemon, compiled to operations on blocks. Stutters are left out.

use super::layout::Digits;
use super::space::{Context, MaskId, Masks, Space, index};
use super::tile::Tile;
use ringcheck_base::{Interner, Jagged, Limit};
use ringcheck_model::Process;
use std::ops::Range;

/// Which way moves are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::explicit) enum Heading {
    /// From a configuration to its successors.
    Forward,
    /// From a configuration to its predecessors, as if every move were turned round.
    Backward,
}

/// For each context of a process, its moves in order, as the change of its state and the pattern.
type Changes = Vec<Vec<(i32, u32)>>;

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

/// The moves of some of the processes.
pub(in crate::explicit) struct BlockMoves<'a> {
    pub(super) space: &'a Space<'a>,
    direction: Heading,
    /// The moves that raise a state, less those that lower one.
    upwards: i64,
    /// One list for each context of each high process.
    jumps: Jagged<Jump>,
    /// The context of each high process that moves, with its first list.
    jumpers: Vec<(Context, usize)>,
    pub(super) jump_masks: Masks<'a>,
    /// A *program* is one list for each tile of a block.
    pub(super) shifts: Jagged<Shift>,
    /// For the first low process, the last, and those between: their context and their first list.
    /// They have one program for each context.
    shifters: Vec<(Context, usize)>,
    pub(super) shift_masks: Vec<Tile>,
}

impl<'a> BlockMoves<'a> {
    /// The moves of the processes that `moving` accepts.
    pub fn new(
        space: &'a Space<'a>,
        direction: Heading,
        moving: impl Fn(Process) -> bool,
    ) -> Result<Self, Limit> {
        let mut moves = Self {
            space,
            direction,
            upwards: 0,
            jumps: Jagged::new(),
            jumpers: Vec::new(),
            jump_masks: Masks::new(space),
            shifts: Jagged::new(),
            shifters: Vec::new(),
            shift_masks: Vec::new(),
        };
        let low = space.layout.low;
        for process in (low..space.sites.len())
            .map(Process)
            .filter(|&process| moving(process))
        {
            moves.add_jumps(process)?;
        }
        let mut known = Interner::default();
        let parts: [Range<usize>; 3] = [(low - 1).max(1)..low, 1..low - 1, 0..1];
        for part in parts {
            let processes: Vec<_> = part
                .map(Process)
                .filter(|&process| moving(process))
                .collect();
            if !processes.is_empty() {
                moves.add_shifts(&processes, &mut known)?;
            }
        }
        moves.shift_masks = known.into_keys();
        Ok(moves)
    }

    /// Calls `visit` with each jump from the block with these digits.
    #[inline(always)]
    pub(super) fn each_jump(&self, digits: &Digits, mut visit: impl FnMut(&Jump)) {
        for (context, first) in &self.jumpers {
            self.jumps[first + context.at(digits)]
                .iter()
                .for_each(&mut visit);
        }
    }

    /// The programs for the block with these digits.
    #[inline(always)]
    pub(super) fn programs(&self, digits: &Digits) -> [Option<usize>; 3] {
        let program = |(context, first): &(Context, usize)| {
            first + context.at(digits) * self.space.layout.tiles
        };
        [0, 1, 2].map(|part| self.shifters.get(part).map(program))
    }

    /// Whether most moves lead to higher codes. A sweep then does best to start from the top, as it
    /// has already updated their ends when it comes to them.
    pub(super) fn lead_upwards(&self) -> bool {
        self.upwards > 0
    }

    fn changes(&mut self, process: Process) -> Result<Changes, Limit> {
        let site = &self.space.sites[process];
        let mut changes: Changes = vec![Vec::new(); site.contexts];
        for context in 0..site.contexts {
            for (pattern, ([_, own, _], outcome)) in self.space.views(process, context).enumerate()
            {
                for step in outcome.moves.iter().filter(|step| step.next != own) {
                    let change = i32::from(step.next.0) - i32::from(own.0);
                    let after = |number: usize, weight: usize| {
                        number.strict_add_signed(change as isize * weight as isize)
                    };
                    match self.direction {
                        Heading::Forward => changes[context].push((change, pattern as u32)),
                        Heading::Backward => changes[after(context, site.own_weights.0)]
                            .push((-change, after(pattern, site.own_weights.1) as u32)),
                    }
                }
            }
            self.space.budget.check()?;
        }
        for list in &mut changes {
            list.sort_unstable();
            list.dedup();
            self.upwards += list
                .iter()
                .map(|&(change, _)| i64::from(change.signum()))
                .sum::<i64>();
        }
        Ok(changes)
    }

    fn add_jumps(&mut self, process: Process) -> Result<(), Limit> {
        let layout = &self.space.layout;
        let stride = (layout.radix.weight(process) / layout.base(1)) as isize;
        let group_stride = if process.index() < layout.top {
            0
        } else {
            stride / layout.group_blocks as isize
        };
        self.jumpers
            .push((self.space.sites[process].context, self.jumps.len()));
        let changes = self.changes(process)?;
        for list in &changes {
            for (change, patterns) in by_change(list) {
                let mask = self.jump_masks.of(process, patterns.collect())?;
                self.jumps.push(Jump {
                    blocks: change * stride,
                    groups: change * group_stride,
                    mask,
                });
            }
            self.jumps.end_list();
            self.space.budget.check()?;
        }
        Ok(())
    }

    /// Adds the programs of low processes that share their contexts.
    fn add_shifts(
        &mut self,
        processes: &[Process],
        known: &mut Interner<Tile>,
    ) -> Result<(), Limit> {
        let (layout, sites) = (&self.space.layout, &self.space.sites);
        self.shifters
            .push((sites[processes[0]].context, self.shifts.len()));
        let changes = processes.iter().map(|&process| self.changes(process));
        let changes: Vec<Changes> = changes.collect::<Result<_, _>>()?;
        for context in 0..sites[processes[0]].contexts {
            let mut program: Vec<Vec<(isize, Tile)>> = vec![Vec::new(); layout.tiles];
            for (&process, changes) in processes.iter().zip(&changes).rev() {
                for (change, patterns) in by_change(&changes[context]) {
                    let distance = change * layout.radix.weight(process) as isize;
                    for &bit in
                        patterns.flat_map(|pattern| &sites[process].patterns[pattern as usize].1)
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
                    let mask = known.number(bits);
                    // Some bit of the tile leads into the block, so bit 0 leads less than a tile outside.
                    let from = index(((tile + 1) * Tile::BITS).strict_add_signed(distance))?;
                    self.shifts.push(Shift { from, mask });
                }
                self.shifts.end_list();
            }
            self.space.budget.check()?;
        }
        Ok(())
    }
}

/// Each change in one context, with the patterns that allow it.
fn by_change(list: &[(i32, u32)]) -> impl Iterator<Item = (isize, impl Iterator<Item = u32>)> {
    let runs = list.chunk_by(|first, second| first.0 == second.0);
    runs.map(|run| (run[0].0 as isize, run.iter().map(|&(_, pattern)| pattern)))
}
