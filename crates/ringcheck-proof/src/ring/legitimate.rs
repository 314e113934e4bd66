//! Decides what exists and what is legitimate, whether L is declared or inferred.

use super::check_listed;
use super::walk::{CentralRing, Judge, OutcomeTest, Sums, Wanted};
use crate::Rejection;
use hashbrown::HashSet;
use ringcheck_model::{Local, RingCondition};

/// A part of the configurations that exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Portion {
    All,
    InsideL,
    OutsideL,
    /// Those that miss the target. Of those that reach nothing else, they are the ones outside L.
    OffTarget,
}

pub(super) struct Legitimate<'a> {
    ring: &'a CentralRing<'a>,
    /// Configurations that are known to be in an inferred L. No step leaves them.
    closed: HashSet<Vec<Local>>,
}

impl<'a> Legitimate<'a> {
    pub fn new(ring: &'a CentralRing<'a>) -> Self {
        let closed = HashSet::new();
        Self { ring, closed }
    }

    /// A configuration is in an inferred L if all that it reaches meets the target. The caller sees
    /// to it that no step leaves the assumption.
    pub fn contains(&mut self, x: &[Local]) -> Result<bool, Rejection> {
        let (ring, tables) = (self.ring, self.ring.tables);
        let on_target = |x: &[Local]| tables.meets(x, &tables.conditions().target);
        if tables.spec().declared_legitimate {
            return Ok(on_target(x));
        }
        let mut reached = HashSet::new();
        let mut open = vec![x.to_vec()];
        while let Some(y) = open.pop() {
            if self.closed.contains(&y) || reached.contains(&y) {
                continue;
            }
            if !on_target(&y) {
                return Ok(false);
            }
            open.extend(ring.steps(&y).map(|(_, next)| next));
            reached.insert(y);
            ring.budget.check()?;
            check_listed(self.closed.len() + reached.len())?;
        }
        self.closed.extend(reached);
        Ok(true)
    }

    /// Visits each configuration of `part` in which every process passes `every`, one passes
    /// `some`, and the sums pass `also`.
    pub fn each(
        &mut self,
        part: Portion,
        (every, some, also): (OutcomeTest, OutcomeTest, Judge),
        mut visit: impl FnMut(&mut Self, &[Local]) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        let (ring, tables) = (self.ring, self.ring.tables);
        let conditions = tables.conditions();
        let on_target = match part {
            Portion::InsideL => Some(true),
            Portion::OffTarget => Some(false),
            Portion::OutsideL if tables.spec().declared_legitimate => Some(false),
            Portion::OutsideL | Portion::All => None,
        };
        let assumed = conditions.assumption.iter().map(|all| (all, true));
        let demands: Vec<(&RingCondition, bool)> = assumed
            .chain(on_target.map(|wanted| (&conditions.target, wanted)))
            .collect();
        // The walk can follow the conditions that count single views. All are tested at its end.
        let followed = demands.iter();
        let followed = followed.filter_map(|&(all, wanted)| Some((all, all.bits()?, wanted)));
        let followed: Vec<_> = followed.collect();
        let judge = |sums: &Sums, rest: usize| {
            let mut settled = true;
            let answers = followed.iter().map(|(condition, bits, wanted)| {
                let (mut low, mut high) = ([0; 32], [0; 32]);
                for (term, &bit) in bits.iter().enumerate() {
                    low[term] = u32::from(sums.bits[usize::from(bit)]);
                    high[term] = low[term] + rest as u32;
                }
                let holds = condition.decide(&low[..bits.len()], &high[..bits.len()]);
                holds.map(|holds| holds == *wanted)
            });
            for answer in answers.chain([also(sums, rest)]) {
                match answer {
                    Some(false) => return answer,
                    _ => settled &= answer.is_some(),
                }
            }
            settled.then_some(true)
        };
        let wanted = Wanted {
            every,
            some,
            judge: &judge,
        };
        ring.each(&wanted, &mut |x| {
            let met = |&(condition, wanted): &(_, bool)| tables.meets(x, condition) == wanted;
            let belongs = demands.iter().all(met)
                && match part {
                    Portion::All | Portion::OffTarget => true,
                    _ => self.contains(x)? == (part == Portion::InsideL),
                };
            if belongs { visit(self, x) } else { Ok(()) }
        })
    }
}
