//! The reduction engine: covers every configuration without visiting most of them.
//!
//! It first proves that almost no move lies on any cycle ([`cycle_rule`], [`weight_rule`]). A cycle
//! then either makes no real move, or stays within a small residual that is searched in full
//! ([`livelock`]). What concerns single configurations is decided on a [`diagram`]. All of this
//! is for single moves, which change two pairs of neighbours, and so for n >= 3. Steps of several
//! processes are brought down to those where they can be ([`joint`]).

mod counting;
mod cycle_rule;
mod diagram;
mod effort;
mod joint;
mod livelock;
mod lockstep;
mod moves;
mod obligations;
mod pairs;
mod reducer;
mod regions;
mod remainder;
mod residual;
mod shortening;
mod system;
mod weight_rule;

pub(crate) use effort::ReductionEffort;

use crate::ledger::{Ledger, Searched, either};
use crate::transitions::Transitions;
use crate::{Coverage, Engine, Halt, Job, Reduction, Undecided};
use counting::ViewQuery;
use joint::Serial;
use livelock::{LivelockSearch, SearchEnd};
use reducer::Reducer;
use regions::Regions;
use remainder::Leftover;
use residual::Residual;
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{Forbidden, Obligation, Region, Selection, Tables};
use ringcheck_proof::ring::{self as proof, MAX_SEARCHED};
use ringcheck_state::{Packing, U1024, Word};
use system::Mode;
use weight_rule::ProgramSize;

/// Fails unless the method applies.
pub(crate) fn applies(job: &Job) -> Result<(), Limit> {
    match (job.options.daemon.steps().waiting, job.instance.n()) {
        (true, 3..) => Ok(()),
        (true, _) => Err(Undecided::RingOfTwo.into()),
        (false, _) => Err(Undecided::Daemon.into()),
    }
}

/// Decides what is open in `ledger`, as far as `effort` allows. Where a certificate is wanted, it
/// gives the steps of the reduction, if they leave the checker little enough to search.
pub(crate) fn run(
    job: &Job,
    tables: &Tables,
    effort: ReductionEffort,
    ledger: &mut Ledger,
) -> Result<Option<proof::Reduction>, Halt> {
    let n = tables.n();
    let states = tables
        .processes()
        .map(|process| tables.states(process))
        .fold(1, usize::max);
    if let Some(packing) = Packing::<u128>::new(n, states) {
        decide(
            &Regions::new(Transitions::new(job, tables, packing), effort),
            ledger,
        )
    } else {
        let packing = Packing::<U1024>::new(n, states).ok_or(Limit::from(Undecided::Bits))?;
        decide(
            &Regions::new(Transitions::new(job, tables, packing), effort),
            ledger,
        )
    }
}

fn decide<W: Word>(
    regions: &Regions<W>,
    ledger: &mut Ledger,
) -> Result<Option<proof::Reduction>, Halt> {
    if regions.tables.spec().assumes {
        let any = regions.any(Region::Anywhere, ViewQuery::default())?;
        any.ok_or(Halt::NoConfiguration)?;
    }
    ledger.report.engine = Engine::Reduce;
    let mut cycles = None;
    ledger.decide(&mut |obligation, closed| match obligation {
        Obligation::Empty(Forbidden::Configurations(set)) => regions.configuration_in(set),
        Obligation::Empty(Forbidden::StepsOutOf(region)) => regions.step_out_of(region),
        Obligation::NoLoop(set) => {
            let standstill = regions.standstill(set);
            match cycles.get_or_insert_with(|| Cycles::new(regions)) {
                Err(limit) => either(standstill, || {
                    either(Err(limit.clone()), || regions.lockstep_loop_in(set))
                }),
                Ok(cycles) => either(standstill, || cycles.real_loop(set, closed)),
            }
        }
    });
    let cycles = cycles.and_then(Result::ok);
    ledger.report.coverage = (cycles.as_ref()).map_or(Coverage::Nothing, |cycles| {
        Coverage::Reduced(cycles.figures())
    });
    ledger.publish();
    regions
        .budget
        .phase("counting the legitimate configurations", None);
    // The counts only inform, and are not worth a long wait beside an `unknown`.
    let effort = regions.effort.views / if ledger.is_complete() { 1 } else { 16 };
    ledger.report.legitimate = regions.count(Region::Legitimate, effort);
    if regions.tables.spec().assumes
        && let Some(existing) = regions.count(Region::Anywhere, effort)
    {
        ledger.report.configurations = existing;
    }
    Ok(cycles.and_then(|cycles| cycles.evidence().ok()?))
}

/// The work on cycles that make a real move.
struct Cycles<'a, W> {
    regions: &'a Regions<'a, W>,
    reducer: Reducer<'a>,
    remainder: Leftover,
    serial: Serial,
    moves_before: u64,
    visited: u64,
    exhausted: bool,
}

impl<'a, W: Word> Cycles<'a, W> {
    fn new(regions: &'a Regions<'a, W>) -> Result<Self, Limit> {
        regions
            .budget
            .phase("dropping moves that lie on no cycle", None);
        let job = regions.ring.job;
        let (serial, several) = (regions.serial()?, regions.ring.steps.several);
        let record = job.options.certificate && !several;
        let mut reducer = Reducer::new(job.instance, regions.tables, serial, record, job.budget)?;
        let moves_before = reducer.moves.count();
        reducer.run(ProgramSize::SMALL)?;
        Ok(Self {
            regions,
            remainder: Leftover::new(&reducer.moves, regions.budget)?,
            reducer,
            serial,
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
            self.regions.effort.searched,
            self.regions.budget,
        )
    }

    fn search(&self) -> LivelockSearch<'_, W> {
        LivelockSearch {
            regions: self.regions,
            remainder: &self.remainder,
        }
    }

    /// A loop in `set` that makes a real move.
    fn real_loop(&mut self, set: Selection, closed: bool) -> Searched {
        let ring = &self.regions.ring;
        let sound = closed && !ring.tables.spec().assumes;
        // Where steps can be split into single moves, the loops outside a closed L are those of the
        // central daemon. They are as fair, unless fairness is strong and someone may be frozen.
        let as_fair =
            ring.job.options.fairness != Fairness::Strong || self.remainder.frozen.is_none();
        let as_central = !ring.steps.several || self.serial == Serial::Itself && sound && as_fair;
        if set != Region::Illegitimate.whole() {
            return self.regions.listed_loop(set, &self.remainder, sound);
        } else if as_central {
            return self.livelock();
        }
        let size = Residual::count(
            self.remainder.pairs(),
            false,
            self.regions.effort.searched,
            self.regions.budget,
        )?;
        let listed = either(self.make_searchable(size).map(|()| None), || {
            self.regions.listed_loop(set, &self.remainder, sound)
        });
        (self.visited, self.exhausted) = (self.size()?.unwrap_or(0), listed == Ok(None));
        self.visited *= u64::from(self.exhausted);
        listed
    }

    fn livelock(&mut self) -> Searched {
        let (effort, budget) = (self.regions.effort, self.regions.budget);
        budget.phase("looking for a livelock", None);
        let size = self.size()?;
        // The probe costs a small part of the full search that it may save.
        let steps = size.map_or(effort.probe, |size| effort.probe.min(size / 256));
        let SearchEnd { mut found, visited } = self.search().probe(steps, &[])?;
        self.visited = visited;
        if found.is_none() {
            self.make_searchable(size)?;
            let outcome = self.search().exhaust()?;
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
        let found = self.search().short_loop(&component)?;
        let outside = Region::Illegitimate.whole();
        self.regions.ring.endless(&found, outside, None).map(Some)
    }

    /// Works harder on a residual whose `size` is large, and fails if it stays too large to search.
    fn make_searchable(&mut self, mut size: Option<u64>) -> Result<(), Limit> {
        let regions = self.regions;
        if regions.effort.large_programs
            && size.is_none_or(|size| size > ReductionEffort::QUICK_SEARCH)
        {
            self.drop_more()?;
            size = self.size()?;
        }
        match (size, &self.remainder.frozen) {
            (Some(_), _) => Ok(()),
            (None, Some(_)) => Err(Undecided::Frozen.into()),
            (None, None) => Err(Undecided::Residual.into()),
        }
    }

    fn drop_more(&mut self) -> Result<(), Limit> {
        let budget = self.regions.budget;
        budget.phase("dropping more moves", None);
        self.reducer.run(ProgramSize::LARGE)?;
        self.remainder = Leftover::new(&self.reducer.moves, budget)?;
        Ok(())
    }

    /// The steps, if they were written down and leave little enough for the checker.
    fn evidence(mut self) -> Result<Option<proof::Reduction>, Limit> {
        let Regions { tables, budget, .. } = self.regions;
        // The checker takes one of each n rotations. The margin is for the few that have fewer.
        let turns = if tables.is_uniform() { tables.n() } else { 1 };
        let most = (MAX_SEARCHED / 100 * 99 * turns) as u64;
        let fits = |cycles: &Self| Residual::count(cycles.remainder.pairs(), false, most, budget);
        if self.reducer.record.is_none() || !self.exhausted {
            return Ok(None);
        }
        if fits(&self)?.is_none() {
            self.drop_more()?;
        }
        let moves_left = self.reducer.moves.count();
        let steps = fits(&self)?.and(self.reducer.record);
        Ok(steps.map(|steps| proof::Reduction { moves_left, steps }))
    }

    fn figures(&self) -> Reduction {
        let tables = self.regions.tables;
        let shared_moves = self.reducer.moves.sites.len() == 1;
        let copies = if shared_moves { tables.n() as u64 } else { 1 };
        Reduction {
            moves_before: self.moves_before / copies,
            moves_after: self.reducer.moves.count() / copies,
            shared_moves,
            visited: self.visited,
            up_to_rotation: self.remainder.mode == Mode::Rotating,
            exhausted: self.exhausted,
        }
    }
}
