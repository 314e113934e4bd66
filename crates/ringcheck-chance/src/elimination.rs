//! Takes out of a set the configurations that lie in no fair end component.
//!
//! An end component is a strongly connected set with some of the daemon's choices, which no coin can
//! leave. With probability 1, what an execution sees infinitely often is one. A choice is *safe* if
//! all its outcomes lie in what remains of the set, and an end component has only safe choices. Only
//! which outcomes can happen matters here, so nothing is rounded.

use crate::mdp::ProcessMask;
use crate::step::MeanStep;
use crate::{Code, Mdp, Orbits};
use itertools::{Either, Itertools, izip};
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::Counterexample;

/// The mark of what remains. Below it stand the processes that can be served from there.
pub(crate) const INSIDE: u32 = 1 << 30;
/// The mark of the other configurations. One that is assumed away has no mark, so that a step to it
/// is ignored.
const OUTSIDE: u32 = 1 << 31;

/// Whether a choice whose outcomes have these marks is safe.
#[inline]
pub(crate) fn is_safe(marks: u32) -> bool {
    marks & (INSIDE | OUTSIDE) == INSIDE
}

/// Why some configurations lie in no fair end component of what remained before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// These have no safe choice.
    Unsafe(Vec<Code>),
    /// From each of these, safe choices never let these processes move, nor under weak fairness
    /// make them unprivileged. Those in which one of them is privileged are taken out.
    Starved(Vec<(Code, u32)>),
}

/// Whether the daemon can keep the ring in a set for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It cannot. These stages leave nothing of the set.
    Left(Vec<Stage>),
    /// It can, in this fair end component.
    Kept(Counterexample),
}

pub(crate) struct Eliminator<'a> {
    pub mdp: &'a Mdp<'a>,
    pub remaining: Orbits,
    /// By slot.
    pub marks: Vec<u32>,
    stages: Vec<Stage>,
}

impl Mdp<'_> {
    /// Searches `set` for an end component that `fairness` permits.
    pub fn end_component(&self, set: &Orbits, fairness: Fairness) -> Result<Decision, Limit> {
        // Every end component is fair if each privileged process moves, surely or by chance.
        let owed = self.steps.waiting && !self.random;
        let fairness = if owed { fairness } else { Fairness::Unfair };
        let mut elimination = Eliminator::new(self, set)?;
        loop {
            elimination.drop_unsafe()?;
            if elimination.remaining.codes.is_empty() {
                return Ok(Decision::Left(elimination.stages));
            } else if fairness == Fairness::Unfair || !elimination.drop_starved(fairness)? {
                return elimination.counterexample(fairness).map(Decision::Kept);
            }
        }
    }

    /// Fails if a step from `set` may lead to a configuration that is assumed away.
    pub(crate) fn stays_assumed(&self, set: &Orbits) -> Result<(), Limit> {
        if self.absent.codes.is_empty() {
            return Ok(());
        }
        let (mut absent, mut leaves) = (self.dense(0)?, vec![0; set.codes.len()]);
        self.paint(&mut absent, &self.absent, &|_| 1)?;
        MeanStep::new(self, set).apply(&absent, &mut leaves, &|_, _, marks| {
            marks.contains(&1).into()
        })?;
        match leaves.contains(&1) {
            true => Err(Limit::method(crate::Beyond::Assumption)),
            false => Ok(()),
        }
    }
}

impl<'a> Eliminator<'a> {
    pub fn new(mdp: &'a Mdp<'a>, set: &Orbits) -> Result<Self, Limit> {
        let mut marks = mdp.dense(OUTSIDE)?;
        mdp.paint(&mut marks, &mdp.absent, &|_| 0)?;
        mdp.paint(&mut marks, set, &|_| INSIDE)?;
        Ok(Self {
            mdp,
            remaining: set.clone(),
            marks,
            stages: Vec::new(),
        })
    }

    /// Leaves the largest part in which every configuration has a safe choice.
    pub fn drop_unsafe(&mut self) -> Result<(), Limit> {
        while !self.remaining.codes.is_empty() {
            let mut doomed = vec![0; self.remaining.codes.len()];
            let has_none = |_, _: &_, marks: &[u32]| (!marks.iter().any(|&m| is_safe(m))).into();
            MeanStep::new(self.mdp, &self.remaining).apply(&self.marks, &mut doomed, &has_none)?;
            match self.take_out(&doomed)? {
                dropped if dropped.is_empty() => break,
                dropped => self.stages.push(Stage::Unsafe(dropped)),
            }
        }
        Ok(())
    }

    /// One round of Emerson and Lei's fixpoint, for all processes at once. Says whether it took any
    /// configuration out.
    ///
    /// A fair end component serves, from each of its configurations, each process that is privileged
    /// there, so it is never touched. And if nothing is taken out, every bottom component of the safe
    /// choices serves them all, and so is fair.
    fn drop_starved(&mut self, fairness: Fairness) -> Result<bool, Limit> {
        let (mdp, everybody) = (self.mdp, self.mdp.everybody());
        let mut pending = self.remaining.clone();
        let at_once = |&code: &Code| match fairness {
            Fairness::Weak => everybody & !mdp.privileged(code),
            _ => 0,
        };
        let mut served: Vec<ProcessMask> = pending.codes.iter().map(at_once).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut now = vec![0; served.len()];
            MeanStep::new(mdp, &pending).apply(
                &self.marks,
                &mut now,
                &|index, movers, marks| {
                    let safe = izip!(movers, marks).filter(|&(_, &marks)| is_safe(marks));
                    safe.fold(served[index], |all, (movers, marks)| all | movers | marks)
                        & everybody
                },
            )?;
            for (&code, &now) in izip!(&pending.codes, &now) {
                if self.marks[mdp.slot(code)] != INSIDE | now {
                    changed = true;
                    for (k, code) in mdp.orbit(&pending, code).enumerate() {
                        self.marks[mdp.slot(code)] = INSIDE | mdp.rotate(now, k);
                    }
                }
            }
            let unfinished = izip!(&pending.codes, now).filter(|&(_, now)| now != everybody);
            (pending.codes, served) = unfinished.unzip();
        }
        let starved = |code| everybody & !self.marks[mdp.slot(code)];
        let stage = pending.codes.iter().map(|&code| (code, starved(code)));
        self.stages.push(Stage::Starved(stage.collect()));
        let wronged = |&code: &Code| starved(code) & mdp.privileged(code);
        let doomed = self.remaining.codes.iter().map(wronged).collect_vec();
        mdp.paint(&mut self.marks, &self.remaining, &|_| INSIDE)?;
        Ok(!self.take_out(&doomed)?.is_empty())
    }

    /// Takes out the configurations for which `doomed` is not 0, and gives their codes.
    fn take_out(&mut self, doomed: &[u32]) -> Result<Vec<Code>, Limit> {
        let sort = |(&code, &doomed): (&Code, &u32)| match doomed {
            0 => Either::Left(code),
            _ => Either::Right(code),
        };
        let (kept, dropped): (_, Vec<_>) = izip!(&self.remaining.codes, doomed).partition_map(sort);
        let dropped = self.remaining.part(dropped.into_iter());
        self.remaining.codes = kept;
        self.mdp.paint(&mut self.marks, &dropped, &|_| OUTSIDE)?;
        self.mdp.budget.advance(dropped.codes.len() as u64)?;
        Ok(dropped.codes)
    }
}
