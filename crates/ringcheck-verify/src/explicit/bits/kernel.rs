//! The inner loops, compiled once for each vector instruction set and chosen at run time.

use super::moves::Moves;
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
pub(super) enum Update<'a> {
    /// Takes out the members with no move to a member, and so on.
    Trim,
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
    pub programs: &'a [usize],
}

/// Scratch space for [`update`].
pub(super) struct Scratch {
    /// The target set's block, with a tile of slack before it and two after.
    words: Vec<u64>,
    /// The result.
    pub block: Vec<Tile>,
    /// The configurations in question that have no jump to the target set.
    doubtful: Vec<Tile>,
}

impl Scratch {
    pub fn new(tiles: usize) -> Self {
        let block = vec![Tile::EMPTY; tiles];
        Self {
            words: vec![0; (tiles + 3) * Tile::WORDS],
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

/// Updates `own`, a block of the target set, into `scratch.block`.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn update(
    how: Update<'_>,
    moves: &Moves<'_>,
    exits: &Exits<'_>,
    own: &[Tile],
    scratch: &mut Scratch,
) -> Updated {
    let tiles = own.len();
    let (block, doubtful) = (&mut scratch.block[..tiles], &mut scratch.doubtful[..tiles]);
    let words = &mut scratch.words[..];
    for index in 0..tiles {
        let (start, mut open) = match how {
            Update::Trim => (own[index], own[index]),
            Update::Grow(among) => (own[index] | among[index], among[index] & !own[index]),
            Update::Once(among) => (among[index], among[index]),
        };
        if !open.is_empty() {
            for &(target, mask) in exits.jumps {
                open = open & !(target[index] & mask[index]);
            }
        }
        (block[index], doubtful[index]) = (start, open);
        words[(index + 1) * Tile::WORDS..][..Tile::WORDS].copy_from_slice(&own[index].0);
    }
    let passes = if matches!(how, Update::Trim) { 2 } else { 1 };
    let mut changed = 0;
    for _ in 0..passes {
        let mut again = false;
        for index in (0..tiles).rev() {
            let mut stuck = doubtful[index];
            if stuck.is_empty() {
                continue;
            }
            for &program in exits.programs {
                for shift in moves.shifts.get(program + index) {
                    let (first, by) = (shift.from as usize / 64, shift.from % 64);
                    let window = &words[first..][..Tile::WORDS + 1];
                    let target = Tile::from_fn(|word| {
                        window[word] >> by | window[word + 1] << 1 << (63 - by)
                    });
                    stuck = stuck & !(target & moves.shift_masks[shift.mask as usize]);
                }
            }
            block[index] = block[index] & !stuck;
            if !matches!(how, Update::Once(_)) {
                words[(index + 1) * Tile::WORDS..][..Tile::WORDS].copy_from_slice(&block[index].0);
            }
            doubtful[index] = doubtful[index] & !stuck;
            again |= !stuck.is_empty();
        }
        if !again {
            break;
        }
    }
    let (mut members, mut open) = (Tile::EMPTY, Tile::EMPTY);
    for index in 0..tiles {
        let (before, undecided) = match how {
            Update::Trim => (own[index], block[index]),
            Update::Grow(among) => (own[index], among[index] & !block[index]),
            Update::Once(among) => (among[index], block[index]),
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
