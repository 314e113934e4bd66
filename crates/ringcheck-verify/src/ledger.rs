//! Hands a model's obligations to the engines, and turns their answers into verdicts.

use crate::{Chances, Coverage, Engine, ExpectedSteps, Job, Measure, Report, Undecided, WorstCase};
use ringcheck_base::{Fairness, Finding, Limit, Verdict};
use ringcheck_model::{Count, Counterexample, Forbidden, Obligation, Property, Region, Selection};
use ringcheck_proof::ring::Elimination;

/// The end of a search for a counterexample.
pub(crate) type Searched = Result<Option<Counterexample>, Limit>;

/// Two searches for one obligation. A counterexample stands even if the other met a limit.
pub(crate) fn either(first: Searched, second: impl FnOnce() -> Searched) -> Searched {
    match first {
        Ok(Some(_)) => first,
        Ok(None) => second(),
        Err(limit) => second()?.map(Some).ok_or(limit),
    }
}

/// Runs `search`, and again on one thread if it runs out of memory, of which each thread takes some.
pub(crate) fn sparing_memory<T: Send>(
    mut search: impl FnMut() -> Result<T, Limit> + Send,
) -> Result<T, Limit> {
    match search() {
        Err(limit @ Limit::Memory { .. }) if rayon::current_num_threads() > 1 => {
            let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build();
            alone.or(Err(limit))?.install(search)
        }
        result => result,
    }
}

/// What is known of one obligation.
#[derive(Clone)]
pub(crate) struct LedgerEntry {
    property: Property,
    pub obligation: Obligation,
    pub finding: Finding<Counterexample>,
    /// The obligation that a counterexample breaks, which may be a narrower one.
    pub broken: Obligation,
}

/// What is known so far.
pub(crate) struct Ledger<'a> {
    job: &'a Job<'a>,
    /// In the order in which they are decided.
    pub entries: Vec<LedgerEntry>,
    /// Its findings follow from the entries. The engines fill in the rest.
    pub report: Report,
    /// For a certificate, why sets with loops hold no fair end component.
    pub eliminations: Vec<Elimination>,
    watch: &'a (dyn Fn(&Report) + Sync),
}

impl<'a> Ledger<'a> {
    /// A ledger in which nothing is decided. `watch` is shown each new state of the report.
    pub fn new(job: &'a Job<'a>, watch: &'a (dyn Fn(&Report) + Sync)) -> Self {
        let (spec, open) = (job.instance.spec(), Limit::from(Undecided::NotReached));
        let mut entries = Vec::new();
        for property in spec.properties() {
            let obligations = spec.obligations(property).into_iter().flatten();
            entries.extend(obligations.map(|obligation| LedgerEntry {
                property,
                obligation,
                finding: Finding::Unknown(open.clone()),
                broken: obligation,
            }));
        }
        // The quickest come first, so that a timeout leaves as many decided as it can.
        entries.sort_by_key(|entry| match entry.obligation {
            Obligation::Empty(_) => 0,
            Obligation::NoLoop(set) if set.region == Region::Legitimate => 1,
            Obligation::NoLoop(_) => 2,
        });
        let unknown = |property| (property, Finding::Unknown(open.clone()));
        let measures = job.options.measures().filter(|_| !job.by_chance());
        let report = Report {
            engine: match job.options.engine {
                Engine::Auto => Engine::Explicit,
                named => named,
            },
            configurations: job.instance.configurations(),
            legitimate: None,
            findings: spec.properties().into_iter().map(unknown).collect(),
            coverage: Coverage::Nothing,
            measures: measures
                .map(|it| (it, WorstCase::Unknown(open.clone())))
                .collect(),
            assignments: None,
            chances: Chances::unknown(job, &open),
            certificate: None,
        };
        watch(&report);
        Self {
            job,
            entries,
            report,
            eliminations: Vec::new(),
            watch,
        }
    }

    /// Whether `obligation` is known to hold.
    pub fn holds(&self, obligation: Obligation) -> bool {
        let mut entries = self.entries.iter();
        entries.any(|entry| entry.obligation == obligation && entry.finding == Finding::Pass)
    }

    /// Whether L is known to be closed.
    pub fn is_closed(&self) -> bool {
        !self.job.instance.spec().declared_legitimate
            || self.holds(Obligation::Empty(Forbidden::StepsOutOf(Region::Legitimate)))
    }

    /// Whether every property has its verdict.
    pub fn is_complete(&self) -> bool {
        let mut findings = self.report.findings.iter();
        findings.all(|(_, finding)| finding.verdict() != Verdict::Unknown)
    }

    /// Has `engine` decide each obligation that is still open. It is told whether L is closed.
    pub fn decide(&mut self, engine: &mut (dyn FnMut(Obligation, bool) -> Searched + Send)) {
        for index in 0..self.entries.len() {
            let LedgerEntry {
                property,
                obligation,
                ref finding,
                ..
            } = self.entries[index];
            let failed = self.report.finding(property).map(Finding::verdict) == Some(Verdict::Fail);
            if failed || *finding == Finding::Pass {
                continue;
            }
            self.job.budget.phase(property.name(), None);
            let closed = self.is_closed();
            let mut answer = sparing_memory(|| engine(obligation, closed));
            // An engine that knows nothing of chance takes each coin for a choice of the daemon's. What it
            // proves still holds, but its loops prove nothing.
            if let (Ok(Some(found)), Obligation::NoLoop(_)) = (&answer, obligation)
                && self.job.by_chance()
                && found.end_component.is_empty()
            {
                answer = Err(Undecided::Coins.into());
            }
            let mut broken = obligation;
            // One outside L is the more telling, as a model may mean to stop inside it.
            if let (Ok(Some(_)), Obligation::Empty(Forbidden::Configurations(set))) =
                (&answer, obligation)
                && set.region == Region::Anywhere
            {
                let region = Region::Illegitimate;
                let outside = Forbidden::Configurations(Selection { region, ..set });
                if let found @ Ok(Some(_)) = engine(Obligation::Empty(outside), closed) {
                    (answer, broken) = (found, Obligation::Empty(outside));
                }
            }
            if let Ok(Some(counterexample)) = &answer {
                self.job.confirm(property, counterexample);
                self.bound_measures_by(broken);
            }
            (self.entries[index].finding, self.entries[index].broken) = (answer.into(), broken);
            self.publish();
        }
    }

    /// Takes over, entry by entry, what another ledger of the same model has found.
    pub fn adopt<'e>(&mut self, entries: impl Iterator<Item = Option<&'e LedgerEntry>>) {
        for (index, entry) in entries
            .enumerate()
            .filter_map(|(i, entry)| Some((i, entry?)))
        {
            self.entries[index] = entry.clone();
            if entry.finding.verdict() == Verdict::Fail {
                self.bound_measures_by(entry.broken);
            }
        }
        self.publish();
    }

    /// Takes down that `property` holds, or a counterexample to it.
    pub fn settle(&mut self, property: Property, counterexample: Option<Counterexample>) {
        (counterexample.iter()).for_each(|found| self.job.confirm(property, found));
        for entry in (self.entries.iter_mut()).filter(|entry| entry.property == property) {
            entry.finding = Ok(counterexample.clone()).into();
        }
        self.publish();
    }

    /// Changes the reason of each property that is still open, and leaves the measures alone.
    pub fn explain_properties(&mut self, reason: impl Fn(&Limit) -> Limit) {
        for entry in &mut self.entries {
            if let Finding::Unknown(why) = &mut entry.finding {
                *why = reason(why);
            }
        }
        self.publish();
    }

    /// Changes the reason of each question that is still open.
    pub fn explain(&mut self, reason: impl Fn(&Limit) -> Limit) {
        self.report.explain_measures(&reason);
        self.explain_properties(reason);
    }

    /// Brings the report up to date, and shows it.
    pub fn publish(&mut self) {
        // Until an engine has seen a configuration, not even what holds by construction is claimed:
        // the model may have an error, or no configuration.
        let started = self.report.coverage != Coverage::Nothing
            || (self.entries.iter()).any(|entry| entry.finding.verdict() != Verdict::Unknown);
        for (property, finding) in &mut self.report.findings {
            let own = |entry: &&LedgerEntry| entry.property == *property || !started;
            let worst = self.entries.iter().filter(own).rev();
            let worst = worst.max_by_key(|entry| entry.finding.verdict());
            *finding = worst.map_or(Finding::Pass, |entry| entry.finding.clone());
        }
        (self.watch)(&self.report);
    }

    /// An execution that stops outside L, or loops there, never gets to it.
    fn bound_measures_by(&mut self, broken: Obligation) {
        let stuck = Forbidden::Configurations(Region::Illegitimate.with(Count::TERMINAL));
        let endless = Obligation::NoLoop(Region::Illegitimate.whole());
        let (options, report) = (self.job.options, &mut self.report);
        // After faults, it may be out of every start's reach.
        if options.faults.is_some() || ![Obligation::Empty(stuck), endless].contains(&broken) {
            return;
        }
        // A loop that is fair, or in which nobody waits, completes rounds.
        let completes_rounds =
            options.fairness != Fairness::Unfair || !options.daemon.steps().waiting;
        for (measure, worst) in &mut report.measures {
            if *measure != Measure::Rounds || broken != endless || completes_rounds {
                *worst = WorstCase::Unbounded;
            }
        }
        (report.chances.expected.iter_mut()).for_each(|steps| *steps = ExpectedSteps::Unbounded);
    }
}
