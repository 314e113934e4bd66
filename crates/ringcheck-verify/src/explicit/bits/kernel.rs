//! The inner loops, compiled once for each vector instruction set and chosen at run time.

use super::layout::BlockLayout;
use super::moves::BlockMoves;
use super::tile::Tile;
use multiversion::multiversion;

/// Adds the bits of `mask` to binary counters, which are stored in `planes`, highest digit first.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add(planes: &mut [Tile], mask: &[Tile]) {
    for (index, &bits) in mask.iter().enumerate() {
        let mut carry = bits;
        let mut end = planes.len();
        while end > 0 {
            end -= mask.len();
            let digit = &mut planes[end + index];
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }
}

/// Makes `half` the bits of `part` at which `plane` is `set`, and says whether there are any.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn select(half: &mut [Tile], part: &[Tile], plane: &[Tile], set: bool) -> bool {
    let flip = if set { Tile::EMPTY } else { !Tile::EMPTY };
    let mut any = Tile::EMPTY;
    for ((half, &part), &plane) in half.iter_mut().zip(part).zip(plane) {
        *half = part & (plane ^ flip);
        any = any | *half;
    }
    !any.is_empty()
}

/// What [`update`] does with a block of the target set, the set that the moves should lead to.
#[derive(Clone, Copy)]
pub(super) enum BlockUpdate<'a> {
    /// Takes out the members with no move to a member, and so on, but for any that are spared.
    Trim(Option<&'a [Tile]>),
    /// Adds the configurations among these that have a move to a member, and so on.
    Grow(&'a [Tile]),
    /// Keeps those among these that have a move to a member.
    Once(&'a [Tile]),
}

/// The moves from one block.
pub(super) struct Exits<'a> {
    /// For each jump, the target set's block at its end, and its mask.
    pub jumps: &'a [(&'a [Tile], &'a [Tile])],
    /// The first list of each program of shifts.
    pub programs: [Option<usize>; 3],
}

/// The words of the longest block, with a tile of slack before it and two after, rounded up so
/// that a mask on an index can stand in for a bounds check.
const WORDS: usize = ((BlockLayout::MOST_BLOCK_BITS + 3 * Tile::BITS) / 64).next_power_of_two();

#[repr(align(64))]
struct Words([u64; WORDS + Tile::WORDS]);

impl Words {
    #[inline(always)]
    fn store(&mut self, index: usize, tile: Tile) {
        self.0[(index + 1) * Tile::WORDS % WORDS..][..Tile::WORDS].copy_from_slice(&tile.0);
    }

    /// The bits that start at `from`.
    #[inline(always)]
    fn load(&self, from: u32) -> Tile {
        let (window, by) = (
            &self.0[from as usize / 64 % WORDS..][..=Tile::WORDS],
            from % 64,
        );
        Tile::from_fn(|word| window[word] >> by | window[word + 1] << 1 << (63 - by))
    }
}

/// Scratch space for [`update`].
pub(super) struct BlockScratch {
    /// The target set's block.
    words: Box<Words>,
    /// The result.
    pub block: Vec<Tile>,
    /// The configurations in question that have no jump to the target set.
    doubtful: Vec<Tile>,
}

impl BlockScratch {
    pub fn new(tiles: usize) -> Self {
        let block = vec![Tile::EMPTY; tiles];
        Self {
            words: Box::new(Words([0; _])),
            doubtful: block.clone(),
            block,
        }
    }
}

/// What an [`update`] did.
pub(super) struct Updated {
    /// The configurations that it took out or added.
    pub changed: u64,
    /// Whether the result has no members.
    pub empty: bool,
    /// Whether no later update can change the block.
    pub settled: bool,
}

/// How often a trim goes over a block while it has it in the cache. More passes mean fewer sweeps.
const TRIM_PASSES: usize = 2;

/// Updates `own`, a block of the target set, into `scratch.block`.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn update(
    how: BlockUpdate<'_>,
    moves: &BlockMoves<'_>,
    exits: &Exits<'_>,
    own: &[Tile],
    scratch: &mut BlockScratch,
) -> Updated {
    let tiles = own.len();
    let (block, doubtful) = (&mut scratch.block[..tiles], &mut scratch.doubtful[..tiles]);
    let words = &mut *scratch.words;
    for index in 0..tiles {
        (block[index], doubtful[index]) = match how {
            BlockUpdate::Trim(None) => (own[index], own[index]),
            BlockUpdate::Trim(Some(spared)) => (own[index], own[index] & !spared[index]),
            BlockUpdate::Grow(among) => (own[index] | among[index], among[index] & !own[index]),
            BlockUpdate::Once(among) => (among[index], among[index]),
        };
        words.store(index, own[index]);
    }
    for &(target, mask) in exits.jumps {
        for ((doubtful, &target), &mask) in doubtful.iter_mut().zip(target).zip(mask) {
            *doubtful = *doubtful & !(target & mask);
        }
    }
    for _ in 0..if matches!(how, BlockUpdate::Trim(_)) {
        TRIM_PASSES
    } else {
        1
    } {
        let mut lost = Tile::EMPTY;
        for step in 0..tiles {
            let index = if moves.lead_upwards() {
                tiles - 1 - step
            } else {
                step
            };
            let mut stuck = doubtful[index];
            if stuck.is_empty() {
                continue;
            }
            for program in exits.programs.into_iter().flatten() {
                for shift in &moves.shifts[program + index] {
                    stuck =
                        stuck & !(words.load(shift.from) & moves.shift_masks[shift.mask as usize]);
                }
            }
            block[index] = block[index] & !stuck;
            doubtful[index] = doubtful[index] & !stuck;
            lost = lost | stuck;
            if !matches!(how, BlockUpdate::Once(_)) {
                words.store(index, block[index]);
            }
        }
        if lost.is_empty() {
            break;
        }
    }
    let (mut members, mut open, mut changed) = (Tile::EMPTY, Tile::EMPTY, 0);
    for index in 0..tiles {
        let (before, undecided) = match how {
            BlockUpdate::Trim(_) => (own[index], block[index]),
            BlockUpdate::Grow(among) => (own[index], among[index] & !block[index]),
            BlockUpdate::Once(among) => (among[index], block[index]),
        };
        changed += (before ^ block[index]).count();
        (members, open) = (members | block[index], open | undecided);
    }
    Updated {
        changed,
        empty: members.is_empty(),
        settled: open.is_empty(),
    }
}
