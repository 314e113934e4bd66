//! The search for a proof that no loop stays in a set: the rules, and a refinement when they stall.

use crate::set::RegularSet;
use crate::steps::Steps;
use crate::{Effort, Prover, Unproved};
use Direction::{Backward, Forward};
use Observer::{Ends, Flagged, InRegion, PreviousView};
use Refinement::{Close, Observe, Region, Starve, Tag};
use ringcheck_base::Limit;
use ringcheck_model::Flag;
use ringcheck_proof::sizes::{Direction, End, ProofStep};

#[derive(Clone, Copy, Debug)]
enum Refinement {
    Region,
    Starve(Flag),
    Tag,
    Close,
    Observe(Observer, Direction),
}

/// An automaton whose state joins the features.
#[derive(Clone, Copy, Debug)]
enum Observer {
    /// That of the set in which the loops stay.
    InRegion,
    /// It counts the processes that have this flag: none, one or more.
    Flagged(Flag),
    /// It remembers the last view that it read.
    PreviousView,
    /// That of the configurations which the remaining steps have at this end. It also drops the
    /// steps whose other end is not among them.
    Ends(End),
}

const NARROW: [Refinement; 2] = [
    Observe(Ends(End::New), Forward),
    Observe(Ends(End::Old), Forward),
];
const NARROW_BACK: [Refinement; 2] = [
    Observe(Ends(End::New), Backward),
    Observe(Ends(End::Old), Backward),
];
const COUNT: [Refinement; 3] = [
    Observe(Flagged(Flag::Privileged), Forward),
    Observe(Flagged(Flag::Privileged), Backward),
    Observe(Flagged(Flag::Token), Backward),
];
const WIDEN: [Refinement; 1] = [Observe(PreviousView, Forward)];

/// The ways to go on once the processes are tagged. Every refinement makes the later ones dearer,
/// so each plan starts afresh. Each ends with [`NARROW`], again and again.
const PLANS: [&[&[Refinement]]; 4] = [
    &[&[Close]],
    &[&COUNT, &[Close]],
    &[&WIDEN, &COUNT, &[Close]],
    &[&[Close], &NARROW_BACK, &NARROW, &NARROW_BACK],
];
/// How often a plan ends with [`NARROW`], if its effort lasts.
const ROUNDS: usize = 16;

/// The steps that may still lie on a loop, and why the others do not.
#[derive(Clone)]
struct Remainder<'a> {
    prover: &'a Prover<'a>,
    region: &'a RegularSet<'a>,
    steps: Steps,
    proof: Vec<ProofStep>,
}

impl Prover<'_> {
    /// Proves that no permitted loop of `steps` stays in `region`, with a process that is `starving`.
    pub(crate) fn rule_out_loops(
        &self,
        steps: Steps,
        region: &RegularSet,
        starving: Option<Flag>,
    ) -> Result<Vec<ProofStep>, Limit> {
        let mut common = Remainder {
            prover: self,
            region,
            steps,
            proof: Vec::new(),
        };
        let observe_region = Observe(InRegion, Forward);
        // Outside L most steps make progress that shows in the views alone. Inside it few do.
        let opening = match starving {
            Some(flag) => vec![Region, Starve(flag), Tag, observe_region],
            None => {
                common.drop_edges(self.effort)?;
                vec![Region, observe_region, Tag]
            }
        };
        common.follow(&opening, self.effort)?;
        let mut why = Limit::method(Unproved::Stalled);
        for (tried, plan) in PLANS.iter().enumerate() {
            let mut remainder = common.clone();
            let plan = [plan.concat(), NARROW.repeat(ROUNDS)].concat();
            match self.effort.share(PLANS.len() - tried, |effort| {
                remainder.follow(&plan, effort)
            }) {
                Ok(()) if remainder.steps.is_empty() => return Ok(remainder.proof),
                Ok(()) => {}
                Err(limit @ Limit::Method(_)) => why = limit,
                Err(limit) => return Err(limit),
            }
        }
        Err(why)
    }
}

impl Remainder<'_> {
    /// Refines and drops until no step is left, or `plan` ends.
    fn follow(&mut self, plan: &[Refinement], effort: &Effort) -> Result<(), Limit> {
        for &refinement in plan {
            if self.steps.is_empty() {
                break;
            }
            self.refine(refinement, effort)?;
            self.drop_edges(effort)?;
        }
        Ok(())
    }

    /// Both rules, until neither drops anything.
    fn drop_edges(&mut self, effort: &Effort) -> Result<(), Limit> {
        loop {
            self.steps
                .cycle_rule(self.prover.fairness, &self.prover.views, effort)?;
            self.steps.merge(effort)?;
            match self.steps.weight_rule(effort)? {
                Some(weights) => self.proof.push(ProofStep::Weight { weights }),
                None => return Ok(()),
            }
        }
    }

    fn refine(&mut self, refinement: Refinement, effort: &Effort) -> Result<(), Limit> {
        let (
            steps,
            Prover {
                views, fairness, ..
            },
        ) = (&self.steps, self.prover);
        let (refined, step) = match refinement {
            Region => (
                steps.between(self.region, self.region, effort)?,
                ProofStep::Region,
            ),
            Starve(flag) => (steps.starve(flag, views, effort)?, ProofStep::Starve),
            Tag => (steps.tag(*fairness, views, effort)?, ProofStep::Tag),
            Close => (steps.close(effort)?, ProofStep::Close),
            Observe(observer, direction) => {
                let steps = steps.clone().facing(direction);
                let has = |view: u32, flag| views.all[view as usize].outcome.labels.has(flag);
                let inside =
                    |state, view| self.region.next(state, view).expect("the steps lie in it");
                let dfa = match observer {
                    InRegion => steps.lift(&inside, effort),
                    Flagged(flag) => steps.lift(
                        &|count, view| 2.min(count + u32::from(has(view, flag))),
                        effort,
                    ),
                    PreviousView => steps.lift(&|_, view| view + 1, effort),
                    Ends(end) => steps.words(&|edge| edge.feature(end), effort),
                }?;
                let refined = steps.observe(&dfa, effort)?.facing(direction);
                let end = if let Ends(end) = observer {
                    end
                } else {
                    End::Old
                };
                let transitions = dfa.transitions;
                (
                    refined,
                    ProofStep::Observe {
                        end,
                        direction,
                        transitions,
                    },
                )
            }
        };
        self.steps = refined;
        self.proof.push(step);
        Ok(())
    }
}
