//! The step in which all privileged processes move, as a sum of a few table entries.
//!
//! Each process adds to the code what its own move does. For most low processes that depends only on
//! the bit, and for most high ones only on the block. At most four see both.

use super::space::Space;
use super::tile::Ones;
use ringcheck_base::{Jagged, Limit};
use ringcheck_explore::{DenseMarks, Marks};
use ringcheck_model::{Local, Process};
use smallvec::SmallVec;

/// What a process adds on top where its rules lead to different states. Codes are far below it, and the sum
/// over all processes is far from overflowing.
const CHOICE: i64 = 1 << 55;

/// What one process adds, by its context and its pattern.
struct Increments {
    process: Process,
    by_view: Vec<i64>,
    /// The pattern at each bit of a block, where there is more than one.
    patterns: Vec<u32>,
}

/// What a process may add beyond its first choice, likewise.
struct Choices {
    process: Process,
    by_view: Jagged<i64>,
    patterns: Vec<u32>,
}

pub(in crate::explicit) struct SynchronousStep<'a> {
    space: &'a Space<'a>,
    /// What the processes that see only low ones add together, by bit.
    by_bit: Vec<i64>,
    others: Vec<Increments>,
    /// Those of the processes that ever have a choice.
    choices: Vec<Choices>,
}

impl<'a> SynchronousStep<'a> {
    pub fn new(space: &'a Space<'a>) -> Result<Self, Limit> {
        let layout = &space.layout;
        space
            .budget
            .admit(space.view_count() * 2 * size_of::<i64>() as u64)?;
        let mut choices = Vec::new();
        let (mut by_bit, mut others) = (vec![0; layout.block_bits], Vec::new());
        for (process, site) in Process::enumerate(&space.sites) {
            space.budget.check()?;
            let views = (0..site.contexts).flat_map(|context| space.views(process, context));
            let (weight, mut beyond) = (layout.radix.weight(process) as i64, Jagged::new());
            let by_view = Vec::from_iter(views.map(|([_, own, _], outcome)| {
                let change = |next: Local| (i64::from(next.0) - i64::from(own.0)) * weight;
                let mut changes = outcome.next_states().map(change);
                let first = changes.next().unwrap_or(0);
                let view = beyond.push_list(changes.map(|change| change - first));
                first + if beyond[view].is_empty() { 0 } else { CHOICE }
            }));
            let mut patterns = vec![0; layout.block_bits];
            for (pattern, (_, bits)) in (0..).zip(&site.patterns) {
                bits.iter()
                    .for_each(|&bit| patterns[bit as usize] = pattern);
            }
            if by_view.iter().any(|&change| change > CHOICE / 2) {
                choices.push(Choices {
                    process,
                    by_view: beyond,
                    patterns: patterns.clone(),
                });
            }
            if site.contexts == 1 {
                (by_bit.iter_mut().zip(patterns)).for_each(|(sum, p)| *sum += by_view[p as usize]);
                continue;
            } else if site.patterns.len() == 1 {
                patterns.clear();
            }
            others.push(Increments {
                process,
                by_view,
                patterns,
            });
        }
        Ok(Self {
            space,
            by_bit,
            others,
            choices,
        })
    }

    /// Marks the successors of the configurations at these `bits` of a block. One in which nobody is
    /// privileged counts as its own.
    pub fn mark_successors(&self, block: usize, bits: Ones, marks: &DenseMarks) {
        let base = self.space.layout.base(block);
        let digits = self.space.layout.digits(base);
        let first_view = |process: Process| {
            let site = &self.space.sites[process];
            site.context.at(&digits) * site.patterns.len()
        };
        let (mut common, mut mixed) = (0, SmallVec::<[_; 4]>::new());
        for changes in &self.others {
            let by_pattern = &changes.by_view[first_view(changes.process)..];
            match changes.patterns.is_empty() {
                true => common += by_pattern[0],
                false => mixed.push((by_pattern, &changes.patterns[..])),
            }
        }
        let choices = Vec::from_iter(self.choices.iter().map(|it| (it, first_view(it.process))));
        let (mixed, mut open) = (&mixed[..], vec![&[][..]; choices.len()]);
        // Configurations that are near have successors that are near, so a word is written whole.
        let (mut index, mut word) = (0, 0);
        for bit in bits {
            let varying = mixed
                .iter()
                .map(|(changes, patterns)| changes[patterns[bit] as usize]);
            let code = base + bit as u64;
            let next = code as i64 + common + self.by_bit[bit] + varying.sum::<i64>();
            if next < CHOICE / 2 {
                if next as usize / 64 != index {
                    marks.insert_word(index, word);
                    (index, word) = (next as usize / 64, 0);
                }
                word |= 1 << (next % 64);
                continue;
            }
            let mut count = 0;
            for (choices, first) in &choices {
                open[count] = &choices.by_view[first + choices.patterns[bit] as usize];
                count += usize::from(!open[count].is_empty());
            }
            mark_sums(next % CHOICE, &open[..count], marks);
        }
        marks.insert_word(index, word);
    }
}

/// Marks `code` with at most one of each of these `choices` added.
fn mark_sums(code: i64, choices: &[&[i64]], marks: &DenseMarks) {
    marks.insert(code as u64);
    for (index, changes) in choices.iter().enumerate() {
        for change in *changes {
            mark_sums(code + change, &choices[index + 1..], marks);
        }
    }
}
