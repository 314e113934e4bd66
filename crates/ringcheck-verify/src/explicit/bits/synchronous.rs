//! The step in which all privileged processes move, as a sum of a few table entries.
//!
//! Each process adds to the code what its own move does. For most low processes that depends only on
//! the bit, and for most high ones only on the block. At most four see both.

use super::space::Space;
use ringcheck_base::Limit;

/// What a process adds where its rules lead to different states. Codes are far below it, and the sum
/// over all processes is far from overflowing.
const CHOICE: i64 = 1 << 55;

/// What one process adds, by its context and its pattern.
struct Changes {
    position: usize,
    by_view: Vec<i64>,
    /// The pattern at each bit of a block, where there is more than one.
    patterns: Vec<u32>,
}

pub(in crate::explicit) struct SynchronousStep<'a> {
    space: &'a Space<'a>,
    /// What the processes that see only low ones add together, by bit.
    by_bit: Vec<i64>,
    others: Vec<Changes>,
}

impl<'a> SynchronousStep<'a> {
    pub fn new(space: &'a Space<'a>) -> Result<Self, Limit> {
        let layout = &space.layout;
        space
            .budget
            .admit(space.view_count() * size_of::<i64>() as u64)?;
        let (mut by_bit, mut others) = (vec![0; layout.block_bits], Vec::new());
        for (position, site) in space.sites.iter().enumerate() {
            space.budget.check()?;
            let views = (0..site.contexts).flat_map(|context| space.views(position, context));
            let by_view = Vec::from_iter(views.map(|([_, own, _], outcome)| {
                let mut states = outcome.next_states();
                let change = i64::from(states.next().unwrap_or(own)) - i64::from(own);
                states
                    .next()
                    .map_or(change * layout.radix.weight(position) as i64, |_| CHOICE)
            }));
            let mut patterns = vec![0; layout.block_bits];
            for (pattern, (_, bits)) in (0..).zip(&site.patterns) {
                bits.iter()
                    .for_each(|&bit| patterns[bit as usize] = pattern);
            }
            if site.contexts == 1 {
                (by_bit.iter_mut().zip(patterns)).for_each(|(sum, p)| *sum += by_view[p as usize]);
                continue;
            } else if site.patterns.len() == 1 {
                patterns.clear();
            }
            others.push(Changes {
                position,
                by_view,
                patterns,
            });
        }
        Ok(Self {
            space,
            by_bit,
            others,
        })
    }

    /// Visits the configuration at each of these `bits` of a block, with its successor unless it has
    /// a choice of them. One in which nobody is privileged counts as its own.
    #[inline]
    pub fn each(
        &self,
        block: usize,
        bits: impl Iterator<Item = usize>,
        mut visit: impl FnMut(u64, Option<u64>),
    ) {
        let base = self.space.layout.base(block);
        let digits = self.space.layout.digits(base);
        let (mut common, mut mixed) = (0, smallvec::SmallVec::<[_; 4]>::new());
        for changes in &self.others {
            let site = &self.space.sites[changes.position];
            let by_pattern = &changes.by_view[site.context.at(&digits) * site.patterns.len()..];
            match changes.patterns.is_empty() {
                true => common += by_pattern[0],
                false => mixed.push((by_pattern, &changes.patterns[..])),
            }
        }
        let mixed = &mixed[..];
        for bit in bits {
            let varying = mixed
                .iter()
                .map(|(changes, patterns)| changes[patterns[bit] as usize]);
            let code = base + bit as u64;
            let next = code as i64 + common + self.by_bit[bit] + varying.sum::<i64>();
            visit(code, (next < CHOICE / 2).then_some(next as u64));
        }
    }
}
