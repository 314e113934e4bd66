//! The numbers that a ring condition is made of, and their values in a configuration.

use crate::program::{Input, Operation, Value};
use crate::{Labels, RingCondition};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// A number from 0 to n that a configuration has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// How many processes have this bit set in [`Labels::bits`].
    View(u8),
    /// How many processes pass a test that also reads the labels of their neighbours.
    Neighbours(NeighbourTest),
    /// How many different numbers the processes have at this index of [`Labels::values`].
    Different(usize),
}

/// A condition on the [`Labels::values`] of a process and of its neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NeighbourTest(pub(crate) Vec<Operation>);

impl NeighbourTest {
    /// Whether it holds between these left, own and right labels.
    pub fn holds(&self, labels: [&Labels; 3]) -> bool {
        let read = |input: &Input| match *input {
            Input::Label(side, index) => labels[side as usize].values[index],
            _ => unreachable!("all else that it reads has been made a label"),
        };
        let mut registers = SmallVec::<[Value; 16]>::new();
        for operation in &self.0 {
            registers.push(operation.run(|register| registers[register], read));
        }
        registers.last() == Some(&Ok(1))
    }
}

/// The terms of one ring condition, kept up to date as the processes of a configuration change.
#[derive(Clone, Debug)]
pub struct Census<'a> {
    condition: &'a RingCondition,
    pub(crate) counts: SmallVec<[u32; 8]>,
    /// For a [`Term::Different`] and a value, how many processes have it.
    holders: HashMap<(usize, i64), u32>,
}

impl<'a> Census<'a> {
    /// The census of no processes.
    pub fn new(condition: &'a RingCondition) -> Self {
        Self {
            condition,
            counts: SmallVec::from_elem(0, condition.terms().len()),
            holders: HashMap::new(),
        }
    }

    /// Counts a process in, given the labels of its left neighbour, its own, and its right one's.
    #[inline]
    pub fn add(&mut self, labels: [&Labels; 3]) {
        self.change(labels, 1);
    }

    /// Takes back an [`add`](Self::add) of the same labels.
    #[inline]
    pub fn remove(&mut self, labels: [&Labels; 3]) {
        self.change(labels, -1);
    }

    /// Counts a process again whose [`Labels::bits`] have changed, and not its values.
    #[inline]
    pub fn change_bits(&mut self, old: u32, new: u32) {
        for (term, count) in self.condition.terms().iter().zip(&mut self.counts) {
            if let Term::View(bit) = *term {
                *count = *count + (new >> bit & 1) - (old >> bit & 1);
            }
        }
    }

    /// Whether the condition holds, once all n processes are counted.
    #[inline]
    pub fn holds(&self) -> bool {
        self.condition.holds(&self.counts)
    }

    /// 0 if the condition holds. Otherwise it is more, and the further the terms are from making it
    /// hold, as far as the formula shows that.
    pub fn distance(&self) -> u64 {
        self.condition.distance(&self.counts)
    }

    #[inline]
    fn change(&mut self, labels: [&Labels; 3], by: i32) {
        for (term, count) in self.condition.terms().iter().zip(&mut self.counts) {
            let counted = match *term {
                Term::View(bit) => labels[1].bits >> bit & 1 == 1,
                Term::Neighbours(ref test) => test.holds(labels),
                Term::Different(index) => {
                    let holders = self.holders.entry((index, labels[1].values[index]));
                    let holders = holders.or_default();
                    let before = std::mem::replace(holders, holders.strict_add_signed(by));
                    before == 0 || *holders == 0
                }
            };
            *count = count.wrapping_add_signed(by * i32::from(counted));
        }
    }
}
