//! The reduction engine: covers every configuration without visiting most of them.
//!
//! It first proves that almost no move lies on any cycle ([`cycle_rule`], [`weight_rule`]). A cycle
//! then either makes no real move, or stays within a small residual that is searched in full
//! ([`livelock`]). What concerns single configurations is decided on a [`diagram`]. All of this
//! is for the central daemon, where a step changes two pairs of neighbours, and so for n >= 3.

mod certify;
mod cycle_rule;
mod diagram;
mod effort;
mod legitimate;
mod livelock;
mod moves;
mod pairs;
mod properties;
mod reducer;
mod remainder;
mod residual;
mod shortening;
mod system;
mod tally;
mod weight_rule;

pub use certify::{NoCertificate, certify};
pub(crate) use effort::Effort;

use crate::ring::Ring;
use crate::{Coverage, Engine, Options, Reduction, Report, Steps};
use legitimate::Space;
use livelock::{Hunt, Outcome};
use properties::{Search, either};
use reducer::Reducer;
use remainder::Remainder;
use residual::Residual;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Daemon, Instance, Property, Tables};
use ringcheck_state::{Packing, U1024, Word};
use system::Mode;
use weight_rule::Size;

/// Fails unless the method applies.
pub(crate) fn applies(instance: &Instance, options: &Options) -> Result<(), Limit> {
    let why = match (options.daemon, instance.n()) {
        (Daemon::Central, 3..) => return Ok(()),
        (Daemon::Central, _) => "the reduction needs at least three processes",
        _ => "the reduction works only for the central daemon",
    };
    Err(Limit::Method(why.into()))
}

/// Decides each property that `effort` allows.
pub(crate) fn verify(
    instance: &Instance,
    tables: &Tables,
    options: &Options,
    effort: Effort,
    budget: &Budget,
) -> Result<Report, Limit> {
    applies(instance, options)?;
    let n = tables.n();
    let states = (0..n)
        .map(|process| tables.states(process))
        .fold(1, usize::max);
    if let Some(packing) = Packing::<u128>::new(n, states) {
        run(&Space::new(
            Ring::new(instance, tables, packing, options, budget),
            effort,
        )?)
    } else if let Some(packing) = Packing::<U1024>::new(n, states) {
        run(&Space::new(
            Ring::new(instance, tables, packing, options, budget),
            effort,
        )?)
    } else {
        Err(Limit::Method(
            "a configuration has more than 1,024 bits".into(),
        ))
    }
}

fn run<W: Word>(space: &Space<W>) -> Result<Report, Limit> {
    let (instance, tables, budget) = (space.ring.instance, space.tables, space.budget);
    let properties = tables.spec().properties();
    // The quickest come first, so that a timeout leaves as many decided as it can.
    let mut searches: Vec<Search> = Vec::new();
    for &property in &properties {
        budget.phase(property.name(), None);
        searches.push(match property {
            Property::NoDeadlock => space.deadlock(),
            Property::Closure => space.step_out_of_l(),
            Property::Exclusion => space.wrong_tokens(),
            Property::Silence => space.noise(),
            Property::NoLivelock | Property::Fairness | Property::Liveness => {
                space.standstill(property)
            }
        });
    }
    let mut cycles = Cycles::new(space);
    for property in [Property::Fairness, Property::Liveness, Property::NoLivelock] {
        let Some(index) = properties.iter().position(|&other| other == property) else {
            continue;
        };
        let standstill = std::mem::replace(&mut searches[index], Ok(None));
        searches[index] = either(standstill, || match (&mut cycles, property) {
            (Err(limit), _) => Err(limit.clone()),
            (Ok(cycles), Property::NoLivelock) => cycles.livelock(),
            (Ok(cycles), _) => space.starvation(property, &cycles.remainder),
        });
    }
    budget.phase("counting the legitimate configurations", None);
    let no_steps = || Limit::Method("the worst-case steps need the explicit engine".into());
    Ok(Report {
        engine: Engine::Reduce,
        configurations: instance.configurations(),
        legitimate: space.count(),
        findings: properties
            .into_iter()
            .zip(searches.into_iter().map(Into::into))
            .collect(),
        coverage: cycles.map_or(Coverage::Nothing, |cycles| {
            Coverage::Reduced(cycles.figures())
        }),
        steps: space.ring.options.steps.then(|| Steps::Unknown(no_steps())),
    })
}

/// The work on cycles that make a real move.
struct Cycles<'a, W> {
    space: &'a Space<'a, W>,
    reducer: Reducer<'a>,
    remainder: Remainder,
    moves_before: u64,
    visited: u64,
    exhausted: bool,
}

impl<'a, W: Word> Cycles<'a, W> {
    fn new(space: &'a Space<'a, W>) -> Result<Self, Limit> {
        space
            .budget
            .phase("dropping moves that lie on no cycle", None);
        let mut reducer = Reducer::new(space.ring.instance, space.tables, false, space.budget)?;
        let moves_before = reducer.moves.count();
        reducer.run(Size::SMALL)?;
        Ok(Self {
            space,
            remainder: Remainder::new(space.tables, &reducer.moves, space.budget)?,
            reducer,
            moves_before,
            visited: 0,
            exhausted: false,
        })
    }

    /// The size of the numbering for a search of the whole residual, if that search is affordable.
    fn size(&self) -> Result<Option<u64>, Limit> {
        let rotate = self.remainder.mode == Mode::Rotating;
        Residual::count(
            self.remainder.pairs(),
            rotate,
            self.space.effort.searched,
            self.space.budget,
        )
    }

    fn hunt(&self) -> Hunt<'_, W> {
        Hunt {
            space: self.space,
            remainder: &self.remainder,
        }
    }

    fn livelock(&mut self) -> Search {
        let (effort, budget) = (self.space.effort, self.space.budget);
        budget.phase("looking for a livelock", None);
        let size = self.size()?;
        // The probe costs a small part of the full search that it may save.
        let steps = size.map_or(effort.probe, |size| effort.probe.min(size / 256));
        let Outcome { mut found, visited } = self.hunt().probe(steps, &[])?;
        self.visited = visited;
        if found.is_none() {
            self.make_searchable(size)?;
            let outcome = self.hunt().exhaust()?;
            found = outcome.found;
            self.exhausted = found.is_none();
            self.visited = outcome
                .visited
                .max(if self.exhausted { 0 } else { visited });
        }
        let Some(component) = found else {
            return Ok(None);
        };
        budget.phase("shortening a counterexample", None);
        let found = self.hunt().short_loop(&component)?;
        self.space.ring.livelock(&found).map(Some)
    }

    /// Works harder on a residual whose `size` is large, and fails if it stays too large to search.
    fn make_searchable(&mut self, mut size: Option<u64>) -> Result<(), Limit> {
        let space = self.space;
        if space.effort.large_programs && size.is_none_or(|size| size > Effort::QUICK_SEARCH) {
            space.budget.phase("dropping more moves", None);
            self.reducer.run(Size::LARGE)?;
            self.remainder = Remainder::new(space.tables, &self.reducer.moves, space.budget)?;
            size = self.size()?;
        }
        let why = match (size, &self.remainder.frozen) {
            (Some(_), _) => return Ok(()),
            (None, Some(_)) => {
                "the reduction cannot rule out cycles on which some processes freeze"
            }
            (None, None) => "the reduction leaves too many configurations to search",
        };
        Err(Limit::Method(why.into()))
    }

    fn figures(&self) -> Reduction {
        let tables = self.space.tables;
        let copies = if tables.is_uniform() {
            tables.n() as u64
        } else {
            1
        };
        Reduction {
            moves_before: self.moves_before / copies,
            moves_after: self.reducer.moves.count() / copies,
            shared_moves: tables.is_uniform(),
            visited: self.visited,
            up_to_rotation: self.remainder.mode == Mode::Rotating,
            exhausted: self.exhausted,
        }
    }
}
