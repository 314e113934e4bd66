//! The explicit engine: one bit for every configuration.
//!
//! Conditions on single configurations, and moves of single processes, are worked out on whole
//! sets, hundreds of configurations to an instruction ([`bits`]). The explorer takes over for what
//! those leave open, and for every counterexample.

mod bits;
mod chance;
mod cycles;
mod joint;
mod measures;
mod regions;

use crate::ledger::{Ledger, Searched, sparing_memory};
use crate::split::Cut;
use crate::transitions::Transitions;
use crate::{Coverage, Engine, Halt, Job, Measure, Undecided, WorstCase, listed};
pub(crate) use bits::BlockLayout;
use bits::{BitSet, BlockMoves, Heading, Query, Space};
use ringcheck_base::Limit;
use ringcheck_explore::step_where;
use ringcheck_model::{Forbidden, Obligation, Process, Region, Selection, Tables};
use ringcheck_state::Radix;

/// The layout of the configurations, if the sets that every run needs fit the budget.
pub(crate) fn fit(job: &Job) -> Result<BlockLayout, Limit> {
    let instance = job.instance;
    let sizes: Option<Vec<usize>> = Process::all(instance.n())
        .map(|process| instance.states(process))
        .collect();
    let layout = sizes.and_then(|sizes| BlockLayout::new(sizes, &job.tuning));
    let layout = layout.ok_or(Undecided::Configurations)?;
    let sets = 2 + u64::from(instance.spec().assumes);
    job.budget.admit(sets * layout.set_bytes())?;
    Ok(layout)
}

/// Decides what is open in `ledger` by visiting every configuration, and then takes the measures.
pub(crate) fn run(
    job: &Job,
    tables: &Tables,
    layout: BlockLayout,
    ledger: &mut Ledger,
) -> Result<(), Halt> {
    let ring = Transitions::new(job, tables, layout.radix.clone());
    let space = Space::new(layout, tables, job.budget);
    let engine = Explicit::new(ring, &space)?;
    if !ledger.is_complete() {
        (ledger.report.engine, ledger.report.coverage) = (Engine::Explicit, Coverage::Explicit);
    }
    if let Some(existing) = &engine.existing {
        ledger.report.configurations = existing.count().into();
    }
    ledger.report.legitimate = Some(engine.legitimate.count().into());
    let mut coins = chance::Coins::new(&engine);
    // A bound on the steps from every configuration leaves no loop outside L, and so saves that
    // search. It takes longer by itself, so under a timeout the verdict goes first.
    let is_open =
        |(measure, worst): &_| matches!((measure, worst), (Measure::Steps, WorstCase::Unknown(_)));
    let bound_first = ledger.report.measures.iter().any(is_open)
        && job.options.faults.is_none()
        && job.budget.time_left().is_none();
    let mut steps = None;
    ledger.decide(&mut |obligation, closed| {
        if bound_first && obligation == Obligation::NoLoop(Region::Illegitimate.whole()) {
            steps = steps
                .take()
                .or_else(|| engine.steps_unless_looping(closed).ok()?);
            if let Some(WorstCase::Bounded { .. }) = steps {
                return Ok(None);
            }
        }
        coins.decide(obligation, closed)
    });
    coins.measure(ledger);
    ledger.eliminations.append(&mut coins.eliminations);
    let closed = ledger.is_closed();
    for index in 0..ledger.report.measures.len() {
        if let (measure, WorstCase::Unknown(_)) = ledger.report.measures[index] {
            let known = steps.take_if(|_| measure == Measure::Steps);
            let worst =
                known.map_or_else(|| sparing_memory(|| engine.measure(measure, closed)), Ok);
            ledger.report.measures[index].1 = worst.unwrap_or_else(WorstCase::Unknown);
            ledger.publish();
        }
    }
    Ok(())
}

/// One run of the engine.
struct Explicit<'a> {
    ring: Transitions<'a, Radix>,
    space: &'a Space<'a>,
    /// The configurations that meet the assumption, if there is one.
    existing: Option<BitSet<'a>>,
    /// No step leaves them, so none is left out for that.
    all_steps_exist: bool,
    legitimate: BitSet<'a>,
}

impl<'a> Explicit<'a> {
    fn decide(&self, obligation: Obligation, closed: bool) -> Searched {
        let sound = closed && self.all_steps_exist;
        if obligation.region() == Region::Legitimate
            && self.legitimate.count() < self.shortcut_effort()
        {
            let members: Vec<u64> = self.legitimate.members().collect();
            return listed::decide(&self.ring, &members, obligation, sound);
        }
        match obligation {
            Obligation::Empty(Forbidden::Configurations(selection)) => self
                .first(selection)?
                .map(|code| self.ring.lone_configuration(code, selection))
                .transpose(),
            Obligation::Empty(Forbidden::StepsOutOf(region)) => self.step_out_of(region),
            Obligation::NoLoop(selection) => {
                for process in self.ring.suspects(selection) {
                    let mut set = self.region(selection.region)?;
                    if selection != selection.region.whole() {
                        Query::selecting(self.space, selection, process)?.retain(&mut set)?;
                    }
                    let cut = Cut::for_loops(sound && selection.count.is_none(), process);
                    if let Some(found) = self.fair_loop(set, cut, selection.starving)? {
                        return self.ring.endless(&found, selection, process).map(Some);
                    }
                }
                Ok(None)
            }
        }
    }

    /// The least configuration of `selection`.
    fn first(&self, selection: Selection) -> Result<Option<u64>, Limit> {
        let query = Query::selecting(self.space, selection, None)?;
        match selection.region {
            Region::Anywhere => query.first(self.existing.as_ref()),
            Region::Legitimate => query.first(Some(&self.legitimate)),
            Region::Illegitimate => query.first(Some(&self.region(Region::Illegitimate)?)),
        }
    }

    fn step_out_of(&self, region: Region) -> Searched {
        let (set, beyond) = match region {
            Region::Anywhere if self.all_steps_exist => return Ok(None),
            Region::Anywhere => (self.region(region)?, None),
            _ => (self.region(region)?, self.existing.as_ref()),
        };
        let leaves = |next, _| !set.contains(next) && self.ring.leaving_counts(region, next);
        Ok(self.leavers(&set, beyond)?.first().map(|code| {
            let step = step_where(&self.ring.cut(self.cut_within(beyond)), code, leaves);
            self.ring
                .lone_step(code, step.expect("a leaver has a way out"))
        }))
    }

    /// Whether to work on whole sets. Compiling the moves reads every view, which on a ring of two
    /// or three costs more than a plain search.
    fn sweeps(&self) -> bool {
        let worthwhile = self.space.layout.radix.bound() / 4 > self.space.view_count();
        worthwhile || !self.ring.job.tuning.shortcuts
    }

    /// Whether there are three more sets' worth of memory, for work that only saves time.
    fn has_room(&self) -> bool {
        self.ring.job.budget.free_memory() >= 3 * self.space.layout.set_bytes()
    }

    fn moves(&self, direction: Heading) -> Result<BlockMoves<'a>, Limit> {
        BlockMoves::new(self.space, direction, |_| true)
    }

    /// How many steps a search of single configurations may take before sweeps are the better buy.
    fn shortcut_effort(&self) -> u64 {
        let effort = 1000 + self.space.layout.radix.bound() / 2048;
        if self.ring.job.tuning.shortcuts {
            effort
        } else {
            0
        }
    }
}
