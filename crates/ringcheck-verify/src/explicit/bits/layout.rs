//! Where each configuration's bit lies.

use super::tile::Tile;
use crate::options::Tuning;
use ringcheck_model::{Local, Process, Processes};
use ringcheck_state::{Encoding, Radix};

/// The states of all processes. Where it names a block, the low ones are 0.
pub(super) type Digits = [Local; Processes::CAPACITY];

/// More groups than this gain no parallelism; larger ones keep more moves in the cache.
const MOST_GROUPS: usize = 2048;

/// The division of a ring's configurations into blocks, and of the blocks into groups.
pub(crate) struct BlockLayout {
    /// A configuration's code is the index of its bit.
    pub radix: Radix,
    /// The number of blocks.
    pub blocks: usize,
    /// The number of states of each process.
    pub(super) sizes: Vec<usize>,
    /// The number of low processes.
    pub(super) low: usize,
    /// The configurations in a block.
    pub(super) block_bits: usize,
    /// The tiles in a block.
    pub(super) tiles: usize,
    /// The blocks of a group agree on the processes from this one on.
    pub(super) top: usize,
    /// The blocks in a group.
    pub(super) group_blocks: usize,
}

impl BlockLayout {
    /// No block is longer. One process has no more states than this.
    pub(super) const MOST_BLOCK_BITS: usize = 1 << u16::BITS;

    /// The layout for processes with these numbers of states, if the codes fit 64 bits.
    pub fn new(sizes: Vec<usize>, tuning: &Tuning) -> Option<Self> {
        let (mut low, mut block_bits) = (1, sizes[0]);
        while let Some(&size) = sizes.get(low) {
            let larger = block_bits.checked_mul(size)?;
            // A block far below the aim wastes more than one far above it.
            if larger > Self::MOST_BLOCK_BITS
                || (larger > tuning.block && block_bits >= tuning.block / 16)
            {
                break;
            }
            (low, block_bits) = (low + 1, larger);
        }
        let radix = Radix::padded(&sizes, low, Tile::BITS as u64)?;
        let blocks = usize::try_from(radix.bound() / radix.weight(Process(low))).ok()?;
        let (mut top, mut group_blocks) = (low, 1);
        // Groups run side by side only if they differ in two processes, so two are left for that.
        while top + 2 < sizes.len()
            && (group_blocks < tuning.group || blocks / group_blocks > MOST_GROUPS)
        {
            (top, group_blocks) = (top + 1, group_blocks * sizes[top]);
        }
        let tiles = block_bits.div_ceil(Tile::BITS);
        Some(Self {
            radix,
            blocks,
            sizes,
            low,
            block_bits,
            tiles,
            top,
            group_blocks,
        })
    }

    /// The memory of one set.
    pub fn set_bytes(&self) -> u64 {
        self.radix.bound() / 8
    }

    /// The code of the first configuration of `block`.
    #[inline]
    pub fn base(&self, block: usize) -> u64 {
        block as u64 * self.radix.weight(Process(self.low))
    }

    /// The states of the configuration with this code.
    pub(super) fn digits(&self, code: u64) -> Digits {
        let mut digits = [Local(0); Processes::CAPACITY];
        self.radix.decode(code, &mut digits[..self.sizes.len()]);
        digits
    }

    /// Turns the digits of one block into those of the next.
    #[inline]
    pub(super) fn next_block(&self, digits: &mut Digits) {
        for (digit, &size) in digits.iter_mut().zip(&self.sizes).skip(self.low) {
            if digit.index() + 1 < size {
                digit.0 += 1;
                return;
            }
            *digit = Local(0);
        }
    }

    /// Turns the digits of one block into those of the one before.
    #[inline]
    pub(super) fn previous_block(&self, digits: &mut Digits) {
        for (digit, &size) in digits.iter_mut().zip(&self.sizes).skip(self.low) {
            if digit.0 > 0 {
                digit.0 -= 1;
                return;
            }
            *digit = Local::new(size - 1);
        }
    }

    /// The groups, in classes such that no move leads from a group to another of its class. A move
    /// changes one digit by less than its size, so it changes their sum modulo the largest size.
    pub(super) fn colours(&self) -> Vec<Vec<usize>> {
        let count = self.sizes[self.top..].iter().copied().max().unwrap_or(1);
        let mut colours = vec![Vec::new(); count];
        for group in 0..self.blocks / self.group_blocks {
            let digits = self.digits(self.base(group * self.group_blocks));
            let sum: usize = digits[self.top..self.sizes.len()]
                .iter()
                .map(|digit| digit.index())
                .sum();
            colours[sum % count].push(group);
        }
        colours
    }
}
