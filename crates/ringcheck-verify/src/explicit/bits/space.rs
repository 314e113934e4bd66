//! How each process's view is spread over the blocks, and the masks that follow from that.

use super::layout::{BlockLayout, Digits};
use super::tile::Tile;
use crate::Undecided;
use hashbrown::HashMap;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Local, Outcome, Process, Tables, View};

/// All configurations of one ring, laid out in bits.
pub(in crate::explicit) struct Space<'a> {
    pub layout: BlockLayout,
    pub(super) budget: &'a Budget,
    pub(super) sites: Vec<ProcessBits>,
    /// The bits of a block that are not padding.
    pub(super) valid: Vec<Tile>,
    pub(super) tables: &'a Tables,
}

/// The three states that one process sees. Those of high processes are the same all over a block
/// and make up its *context*; those of low processes vary within it and make up a *pattern*.
pub(super) struct ProcessBits {
    pub context: Context,
    pub contexts: usize,
    /// What a unit of the own state adds to the number of the context, and to that of the pattern.
    pub own_weights: (usize, usize),
    /// For each pattern, the three states (0 for a high process) and the bits that show it.
    pub patterns: Vec<(View, Vec<u32>)>,
}

/// How a process's context is numbered.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The left, own and right positions.
    view: [u8; 3],
    /// What each of the three adds to the number, per unit.
    weights: [usize; 3],
}

impl Context {
    /// The number of the context in the block with these digits.
    #[inline(always)]
    pub fn at(&self, digits: &Digits) -> usize {
        let digit = |side: usize| digits[usize::from(self.view[side]) % digits.len()];
        let part = |side: usize| digit(side).index() * self.weights[side];
        part(0) + part(1) + part(2)
    }
}

impl ProcessBits {
    fn new(layout: &BlockLayout, process: Process) -> Self {
        let n = layout.sizes.len();
        let view = process.neighbourhood(n);
        let (mut context_weights, mut pattern_weights) = ([0; 3], [0; 3]);
        let (mut contexts, mut patterns) = (1, 1);
        // In a ring of two, the right neighbour is the left one and adds nothing.
        for side in 0..n.min(3) {
            let (weights, count) = if view[side].index() < layout.low {
                (&mut pattern_weights, &mut patterns)
            } else {
                (&mut context_weights, &mut contexts)
            };
            weights[side] = *count;
            *count *= layout.sizes[view[side]];
        }
        let mut patterns = vec![(View::default(), Vec::new()); patterns];
        for bit in 0..layout.block_bits as u32 {
            let state = |at: Process| match at.index() < layout.low {
                true => {
                    Local((bit / layout.radix.weight(at) as u32 % layout.sizes[at] as u32) as u16)
                }
                false => Local(0),
            };
            let states = view.map(state);
            let number: usize = (0..3)
                .map(|side| states[side].index() * pattern_weights[side])
                .sum();
            patterns[number].0 = states;
            patterns[number].1.push(bit);
        }
        Self {
            context: Context {
                view: view.map(|at| at.index() as u8),
                weights: context_weights,
            },
            own_weights: (context_weights[1], pattern_weights[1]),
            contexts,
            patterns,
        }
    }
}

impl<'a> Space<'a> {
    pub fn new(layout: BlockLayout, tables: &'a Tables, budget: &'a Budget) -> Self {
        let sites = tables
            .processes()
            .map(|process| ProcessBits::new(&layout, process))
            .collect();
        let mut valid = vec![Tile::EMPTY; layout.tiles];
        (0..layout.block_bits).for_each(|bit| valid[bit / Tile::BITS].flip(bit % Tile::BITS));
        Self {
            layout,
            budget,
            sites,
            valid,
            tables,
        }
    }

    /// The number of views of all processes together.
    pub fn view_count(&self) -> u64 {
        let views = |site: &ProcessBits| (site.contexts * site.patterns.len()) as u64;
        self.sites.iter().map(views).sum()
    }

    /// The view and the outcome of `process`, for each pattern of a context.
    #[inline]
    pub(super) fn views(
        &self,
        process: Process,
        context: usize,
    ) -> impl Iterator<Item = (View, &'a Outcome)> {
        let site = &self.sites[process];
        let Context { view, weights } = site.context;
        let mut high = [0, 1, 2].map(|side| match weights[side] {
            0 => 0,
            weight => context / weight % self.layout.sizes[usize::from(view[side])],
        });
        if view[2] == view[0] {
            high[2] = high[0];
        }
        let table = self.tables.at(process);
        site.patterns.iter().map(move |(low, _)| {
            let view = [0, 1, 2].map(|side| Local::new(low[side].index() + high[side]));
            (view, &table[view])
        })
    }
}

/// A block-sized mask in a [`Masks`]: the index of its first tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MaskId(u32);

impl MaskId {
    /// No bits. This mask has no tiles.
    pub const EMPTY: Self = Self(u32::MAX);
    pub const FULL: Self = Self(0);
}

/// Block-sized masks, each stored once.
pub(super) struct Masks<'a> {
    space: &'a Space<'a>,
    tiles: Vec<Tile>,
    known: HashMap<(Process, Vec<u32>), MaskId>,
}

impl<'a> Masks<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self {
            space,
            tiles: space.valid.clone(),
            known: HashMap::new(),
        }
    }

    /// The mask of the bits at which `process` sees one of `patterns`.
    pub fn of(&mut self, process: Process, patterns: Vec<u32>) -> Result<MaskId, Limit> {
        let all = &self.space.sites[process].patterns;
        if patterns.is_empty() {
            return Ok(MaskId::EMPTY);
        } else if patterns.len() == all.len() {
            return Ok(MaskId::FULL);
        }
        let key = (process, patterns);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let (start, length) = (self.tiles.len(), self.space.layout.tiles);
        self.tiles.resize(start + length, Tile::EMPTY);
        for &bit in key.1.iter().flat_map(|&pattern| &all[pattern as usize].1) {
            self.tiles[start + bit as usize / Tile::BITS].flip(bit as usize % Tile::BITS);
        }
        let id = MaskId(index(start)?);
        self.known.insert(key, id);
        Ok(id)
    }

    #[inline(always)]
    pub fn get(&self, id: MaskId) -> &[Tile] {
        let length = self.space.layout.tiles;
        &self.tiles[id.0 as usize..][..length]
    }
}

/// An index in the 32 bits that the masks and moves use.
pub(super) fn index(value: usize) -> Result<u32, Limit> {
    Ok(u32::try_from(value).or(Err(Undecided::Masks))?)
}
