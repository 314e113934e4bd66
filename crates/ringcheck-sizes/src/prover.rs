//! Turns obligations into automata.

use crate::set::RegularSet;
use crate::steps::{Edge, Steps};
use crate::views::{Alphabet, Views};
use crate::{Effort, Unproved};
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{
    Count, Counter, Family, Flag, Forbidden, Local, Move, Obligation, Process, Region, Selection,
    StepRelation,
};
use ringcheck_proof::sizes::{End, ProofStep, Transition};

/// Decides obligations on one family of rings, under one daemon.
pub struct Prover<'a> {
    pub(crate) views: Views<'a>,
    pub(crate) relation: StepRelation,
    pub(crate) fairness: Fairness,
    pub(crate) effort: &'a Effort<'a>,
}

/// What is so on the rings of a family.
#[derive(Clone, Debug)]
pub enum Answer {
    /// The set is empty.
    Empty,
    /// No permitted loop stays in the set.
    NoLoop {
        /// The proof.
        steps: Vec<ProofStep>,
        /// The set that stands in it for an inferred L, unless that is the target.
        closed_set: Option<Vec<Transition>>,
    },
    /// The set is not empty. No smaller ring of the family has a member of it.
    Violated(Witness),
}

/// A forbidden configuration or step.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The state of each process.
    pub states: Vec<Local>,
    /// The processes that move, if it is a step.
    pub moves: Vec<(Process, Move)>,
    /// A process that starves, if the set asks for one.
    pub starving: Option<Process>,
}

impl<'a> Prover<'a> {
    /// A prover that draws on `effort` for all that it is asked.
    pub fn new(
        family: &'a Family,
        relation: StepRelation,
        fairness: Fairness,
        effort: &'a Effort<'a>,
    ) -> Result<Self, Limit> {
        Ok(Self {
            views: Views::of(family)?,
            relation,
            fairness,
            effort,
        })
    }

    /// Decides `obligation`. A loop is never found, only ruled out.
    pub fn decide(&self, obligation: Obligation) -> Result<Answer, Limit> {
        let inferred = !self.views.family.tables().spec().declared_legitimate;
        match obligation {
            Obligation::Empty(Forbidden::Configurations(selection)) => {
                // The target holds all of an inferred L, and is exact on terminal configurations.
                let exact =
                    !inferred || selection.region == Region::Anywhere || selection.is_terminal();
                let answer = self.configurations(selection)?;
                match answer {
                    _ if exact => Ok(answer),
                    Answer::Empty if selection.region == Region::Legitimate => Ok(answer),
                    _ => Err(Limit::method(Unproved::Inferred)),
                }
            }
            Obligation::Empty(Forbidden::StepsOutOf(Region::Anywhere)) => {
                let Some(assumed) = self.assumed()? else {
                    return Ok(Answer::Empty);
                };
                let steps = Steps::all(&self.views, Some(self.relation), self.effort)?;
                Ok(self.answer(&self.out_of(&steps, &assumed)?, None))
            }
            Obligation::Empty(Forbidden::StepsOutOf(_)) if inferred => {
                Err(Limit::method(Unproved::Inferred))
            }
            Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                let steps = self.steps(Some(self.relation))?;
                Ok(self.answer(&self.out_of(&steps, &self.region(region)?)?, None))
            }
            // Leaving `count` aside only adds to the loops that are ruled out.
            Obligation::NoLoop(Selection {
                region, starving, ..
            }) => {
                let steps = self.steps(Some(self.relation))?;
                let closed_set = match inferred && region == Region::Illegitimate {
                    true => self.closed_set(&steps)?,
                    false => None,
                };
                let region = match &closed_set {
                    Some(set) => set.complement(self.effort)?,
                    None => self.region(region)?,
                };
                Ok(Answer::NoLoop {
                    steps: self.rule_out_loops(steps, &region, starving)?,
                    closed_set: closed_set.map(|set| set.dfa.transitions),
                })
            }
        }
    }

    /// Those of `sizes` on which no configuration meets the `assume` lines. Each must be a size of the
    /// family.
    pub fn sizes_without_configurations(&self, sizes: &[usize]) -> Result<Vec<usize>, Limit> {
        let configurations = self.steps(None)?.close(self.effort)?;
        let leaving = configurations.leaving();
        let mut nodes = Vec::from_iter(0..configurations.seams);
        let mut empty = Vec::new();
        for n in 1..=sizes.iter().copied().max().unwrap_or(0) {
            self.effort.edges(configurations.edges.len(), 0)?;
            let edges = nodes.iter().flat_map(|&node| &leaving[node as usize]);
            nodes = edges.map(|edge| edge.target).collect();
            nodes.sort_unstable();
            nodes.dedup();
            if nodes.first() == Some(&0) {
                nodes.remove(0);
            } else if sizes.contains(&n) {
                empty.push(n);
            }
        }
        Ok(empty)
    }

    /// The steps of `relation` between the configurations that exist, or those configurations.
    pub(crate) fn steps(&self, relation: Option<StepRelation>) -> Result<Steps, Limit> {
        let steps = Steps::all(&self.views, relation, self.effort)?;
        match self.assumed()? {
            Some(set) => steps.between(&set, &set, self.effort),
            None => Ok(steps),
        }
    }

    /// Those of `steps` that leave `set`, with a single seam.
    pub(crate) fn out_of(&self, steps: &Steps, set: &RegularSet) -> Result<Steps, Limit> {
        (steps.between(set, &set.complement(self.effort)?, self.effort)?).close(self.effort)
    }

    fn configurations(&self, selection: Selection) -> Result<Answer, Limit> {
        let mut sets = Vec::from_iter(selection.count.map(|count| self.counting(count, true)));
        sets.push(self.region(selection.region));
        let someone = |flag| Count {
            flag,
            number: 0,
            equal: false,
        };
        sets.extend(
            selection
                .starving
                .map(|flag| self.counting(someone(flag), false)),
        );
        let mut left = self.steps(None)?;
        for set in sets {
            left = left.keep(End::Old, &set?, self.effort)?;
        }
        Ok(self.answer(&left.close(self.effort)?, selection.starving))
    }

    /// `region`, with the target in place of L.
    pub(crate) fn region(&self, region: Region) -> Result<RegularSet<'_>, Limit> {
        let target = self.views.family.target();
        self.condition(target, &|holds| match region {
            Region::Anywhere => true,
            Region::Legitimate => holds,
            Region::Illegitimate => !holds,
        })
    }

    fn assumed(&self) -> Result<Option<RegularSet<'_>>, Limit> {
        let assumption = self.views.family.assumption();
        (assumption.map(|counter| self.condition(counter, &|holds| holds))).transpose()
    }

    fn condition(
        &self,
        counter: &Counter,
        wanted: &dyn Fn(bool) -> bool,
    ) -> Result<RegularSet<'_>, Limit> {
        let read = |state, view: u32| {
            let labels = &self.views.all[view as usize].outcome.labels;
            counter.read(state as u32, labels).into()
        };
        let accepts = |state| wanted(counter.holds(state as u32));
        RegularSet::of_machine(&self.views, Alphabet::Views, &read, &accepts, self.effort)
    }

    /// The configurations that meet `count`, where it counts the processes that `have` its flag, or
    /// those that lack it.
    fn counting(&self, count: Count, have: bool) -> Result<RegularSet<'_>, Limit> {
        let number = count.number as u64;
        let read = |so_far: u64, view: u32| {
            let labels = &self.views.all[view as usize].outcome.labels;
            so_far + u64::from(labels.has(count.flag) == have && so_far <= number)
        };
        let accepts = |counted| (counted == number) == count.equal;
        RegularSet::of_machine(&self.views, Alphabet::Views, &read, &accepts, self.effort)
    }

    fn answer(&self, forbidden: &Steps, starving: Option<Flag>) -> Answer {
        let Some(path) = forbidden.shortest() else {
            return Answer::Empty;
        };
        let view = |view: u32| self.views.all[view as usize];
        let moved = |(process, edge): (Process, &Edge)| {
            let mut moves = view(edge.old).outcome.moves.iter();
            let step = moves.find(|step| edge.moved && step.next == view(edge.new).own)?;
            Some((process, *step))
        };
        let lacks = |flag| {
            path.iter()
                .position(|edge| !view(edge.old).outcome.labels.has(flag))
        };
        Answer::Violated(Witness {
            states: path.iter().map(|edge| view(edge.old).own).collect(),
            moves: Process::enumerate(&path).filter_map(moved).collect(),
            starving: starving.and_then(lacks).map(Process),
        })
    }
}
