//! Hands to `ringcheck-chance` the questions whose answers depend on who tosses the coins.

use super::Explicit;
use super::bits::{BitSet, Query};
use crate::ledger::{Ledger, Searched, sparing_memory};
use itertools::Itertools;
use ringcheck_base::Limit;
use ringcheck_chance::{Decision, ExpectedSteps, Mdp, Orbits, Stage};
use ringcheck_model::{Obligation, Process, Region, Selection};
use ringcheck_proof::ring::{self as proof, Elimination};
use ringcheck_state::Encoding;
use std::sync::OnceLock;

/// Unless it is told how far, the curve runs to this many times the expected steps,
const CURVE_FACTOR: f64 = 4.0;
/// but no further than this.
const CURVE_STEPS: f64 = 2000.0;

/// The ring of an explicit engine, as a Markov decision process.
pub(super) struct Coins<'a> {
    engine: &'a Explicit<'a>,
    mdp: OnceLock<Mdp<'a>>,
    /// For a certificate, why each set that was searched holds no fair end component.
    pub eliminations: Vec<Elimination>,
}

impl<'a> Coins<'a> {
    pub fn new(engine: &'a Explicit<'a>) -> Self {
        Self {
            engine,
            mdp: OnceLock::new(),
            eliminations: Vec::new(),
        }
    }

    /// As [`Explicit::decide`], but where chance has a say, only an end component is a loop.
    pub fn decide(&mut self, obligation: Obligation, closed: bool) -> Searched {
        let job = self.engine.ring.job;
        let Obligation::NoLoop(selection) = obligation else {
            return self.engine.decide(obligation, closed);
        };
        // A fair end component has a fair loop through it, and loops are quicker to rule out. But
        // rules with coins nearly always have one.
        if !job.instance.spec().coins {
            match self.engine.decide(obligation, closed) {
                Ok(Some(_)) if job.by_chance() => {}
                answer => return answer,
            }
        }
        for process in self.engine.ring.suspects(selection) {
            let set = self.orbits(selection, process)?;
            match self.mdp()?.end_component(&set, job.options.fairness)? {
                Decision::Left(stages) if job.options.certificate => {
                    self.eliminations.push(elimination(&set, stages));
                }
                Decision::Left(_) => {}
                Decision::Kept(mut found) => {
                    let ring = &self.engine.ring;
                    let code = |x: &Vec<_>| {
                        let local = |(p, values): (_, &Vec<_>)| job.instance.local(p, values);
                        let states: Option<Vec<_>> = Process::enumerate(x).map(local).collect();
                        ring.encoding
                            .encode(&states.expect("it is a configuration"))
                    };
                    let looped = found
                        .trace
                        .configurations
                        .iter()
                        .map(code)
                        .unique()
                        .collect();
                    (found.process, found.escape) = (process, ring.escape(selection, looped)?);
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Fills in what is asked of [`Chances`](crate::Chances).
    pub fn measure(&self, ledger: &mut Ledger) {
        let options = self.engine.ring.job.options;
        if ledger.report.chances.open().next().is_none() {
            return;
        }
        let outside = self.orbits(Region::Illegitimate.whole(), None);
        let both = || Ok((self.mdp()?, outside.as_ref().map_err(Limit::clone)?));
        if let Some(ExpectedSteps::Unknown(..)) = ledger.report.chances.expected {
            let steps = sparing_memory(|| both().and_then(|(mdp, set)| mdp.expected_steps(set)));
            let steps = steps.unwrap_or_else(|limit| ExpectedSteps::Unknown(limit, None));
            ledger.report.chances.expected = Some(steps);
            ledger.publish();
        }
        let chances = &mut ledger.report.chances;
        let horizon = match (options.within, &chances.expected) {
            (Some(horizon), _) => horizon,
            (None, Some(ExpectedSteps::Bounded(steps))) if options.curve => {
                (CURVE_FACTOR * steps.worst.high).clamp(1.0, CURVE_STEPS) as usize
            }
            _ => return,
        };
        let curve = sparing_memory(|| both().and_then(|(mdp, set)| mdp.within(set, horizon)));
        let last = curve.as_ref().map(|curve| curve[horizon]);
        chances.within = options.within.map(|_| last.map_err(Limit::clone));
        chances.curve = curve.unwrap_or_default();
    }

    fn mdp(&self) -> Result<&Mdp<'a>, Limit> {
        if let Some(mdp) = self.mdp.get() {
            return Ok(mdp);
        }
        let (job, tables) = (self.engine.ring.job, self.engine.ring.tables);
        let mdp = Mdp::new(job.instance, tables, job.options.daemon, job.budget)?;
        Ok(self.mdp.get_or_init(|| mdp))
    }

    /// The configurations of `selection` in which `process` starves, or all if none is named.
    fn orbits(&self, selection: Selection, process: Option<Process>) -> Result<Orbits, Limit> {
        let (mdp, ring) = (self.mdp()?, &self.engine.ring);
        let mut set: BitSet = self.engine.region(selection.region)?;
        if selection != selection.region.whole() {
            Query::selecting(self.engine.space, selection, process)?.retain(&mut set)?;
        }
        match process {
            Some(_) => mdp.exactly(&mut set.members().map(|code| ring.states(code))),
            None => mdp.orbits(&|x| set.contains(ring.encoding.encode(x))),
        }
    }
}

fn elimination(set: &Orbits, stages: Vec<Stage>) -> Elimination {
    let gaps = |codes: Vec<u32>| {
        let pairs = [0].into_iter().chain(codes).tuple_windows();
        pairs.map(|(before, code)| code - before).join(" ")
    };
    let stage = |stage| match stage {
        Stage::Unsafe(codes) => proof::Stage {
            configurations: gaps(codes),
            starved: None,
        },
        Stage::Starved(members) => proof::Stage {
            starved: Some(members.iter().map(|member| member.1).join(" ")),
            configurations: gaps(members.iter().map(|member| member.0).collect()),
        },
    };
    Elimination {
        rotations: set.up_to_rotation(),
        stages: stages.into_iter().map(stage).collect(),
    }
}
