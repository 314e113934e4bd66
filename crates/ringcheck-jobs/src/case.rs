//! One verification, before and after.

use crate::Result;
use ringcheck_base::{Budget, Fairness, Finding, Limit, Verdict};
use ringcheck_model::{Diagnostic, Instance, InstanceError, Model};
use ringcheck_proof::Certificate;
use ringcheck_verify::{
    NoCertificate, Options, Report, SizesFinding, SizesReport, verify_all_sizes, verify_watched,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// For this long after the time is up, cases are still instantiated, so that their reports can
/// name the properties and count the configurations.
const LAST_CALL: Duration = Duration::from_millis(200);

/// A model at one size, with its consts and options. It is small, and cheap to clone.
#[derive(Clone, Debug)]
pub struct Case {
    /// The model.
    pub model: Model,
    /// The number of processes.
    pub n: usize,
    /// It is about all the rings of `n` processes or more that the model allows.
    pub onwards: bool,
    /// The consts that are overridden.
    pub set: Vec<(String, i64)>,
    /// How to verify it.
    pub options: Options,
    /// No other case was asked for, so it is an error if the model rules this one out.
    pub alone: bool,
    /// What is known while it runs, for any clone to see.
    pub(crate) so_far: Arc<Mutex<Option<(Outcome, Instant)>>>,
}

/// A case, and what became of it.
#[derive(Debug)]
pub struct Row {
    /// What was asked.
    pub case: Case,
    /// What became of it.
    pub outcome: Outcome,
}

/// What became of a case.
#[derive(Debug)]
pub enum Outcome {
    /// This `require` or `assume` line rules it out.
    Skipped(Diagnostic),
    /// This limit was met before it began.
    NotReached(Limit),
    /// The verifier ran.
    Verified(Box<Run>),
    /// The verifier ran on an open range of sizes.
    AllSizes(Box<SizesRun>),
}

/// The verification of one instance.
#[derive(Debug)]
pub struct Run {
    /// What was verified.
    pub instance: Arc<Instance>,
    /// How.
    pub options: Options,
    /// What was found.
    pub report: Report,
    /// How long the verifier took.
    pub time: Duration,
}

/// The verification of all the rings from some size on.
#[derive(Debug)]
pub struct SizesRun {
    /// What was found.
    pub report: SizesReport,
    /// How long the verifier took.
    pub time: Duration,
}

impl Case {
    /// The case of `model` on a ring of `n`, with the consts in `set` overridden.
    pub fn new(model: &Model, n: usize, set: &[(String, i64)], options: Options) -> Self {
        Self {
            model: model.clone(),
            n,
            set: set.to_vec(),
            options,
            onwards: false,
            alone: false,
            so_far: Arc::default(),
        }
    }

    /// Instantiates and verifies it. The error is a fault in the model or in the consts.
    pub fn run(self, budget: &Budget) -> Result<Row> {
        if let Err(limit) = budget.check_time(LAST_CALL) {
            return Ok(self.abandon(limit));
        }
        let outcome = match self.onwards {
            true => self.verify_onwards(budget),
            false => (self
                .instantiate()
                .and_then(|instance| self.verify(instance, budget)))
            .map(|run| Outcome::Verified(Box::new(run))),
        };
        let outcome = match outcome {
            Err(InstanceError::Require(unmet)) if !self.alone => Outcome::Skipped(unmet),
            outcome => outcome?,
        };
        let case = self;
        Ok(Row { case, outcome })
    }

    /// The row of a case that will not be run to its end. If a clone of it is running on another
    /// thread, the row has what that has decided.
    pub fn abandon(self, limit: Limit) -> Row {
        let outcome = match self.so_far().take() {
            Some((Outcome::Verified(mut run), started)) => {
                run.time = started.elapsed();
                run.cut_short(limit);
                Outcome::Verified(run)
            }
            Some((Outcome::AllSizes(mut run), started)) => {
                run.time = started.elapsed();
                run.cut_short(&limit);
                let unchecked = Err(NoCertificate::Unchecked(limit));
                run.report.certificate = self.options.certificate.then_some(unchecked);
                Outcome::AllSizes(run)
            }
            _ => Outcome::NotReached(limit),
        };
        let case = self;
        Row { case, outcome }
    }

    fn so_far(&self) -> MutexGuard<'_, Option<(Outcome, Instant)>> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn instantiate(&self) -> std::result::Result<Instance, InstanceError> {
        self.model.instantiate(self.n, &self.set)
    }

    /// Its sizes, as `--n` reads them.
    pub fn sizes(&self) -> String {
        format!("{}{}", self.n, if self.onwards { ".." } else { "" })
    }

    fn verify_onwards(&self, budget: &Budget) -> std::result::Result<Outcome, InstanceError> {
        let started = Instant::now();
        let outcome = |report| {
            let time = started.elapsed();
            Outcome::AllSizes(Box::new(SizesRun { report, time }))
        };
        let watch =
            |report: &SizesReport| *self.so_far() = Some((outcome(report.clone()), started));
        let report = verify_all_sizes(
            &self.model,
            &self.set,
            self.n,
            &self.options,
            budget,
            &watch,
        );
        self.so_far().take();
        report.map(outcome)
    }

    fn verify(
        &self,
        instance: Instance,
        budget: &Budget,
    ) -> std::result::Result<Run, InstanceError> {
        let (instance, started) = (Arc::new(instance), Instant::now());
        let run = |report| Run {
            instance: instance.clone(),
            options: self.options,
            report,
            time: started.elapsed(),
        };
        let watch = |report: &Report| {
            *self.so_far() = Some((Outcome::Verified(Box::new(run(report.clone()))), started));
        };
        let report = verify_watched(&instance, &self.options, budget, &watch);
        self.so_far().take();
        report.map(run)
    }
}

/// Fails with the first unmet `require` if such lines rule all of `cases` out.
pub(crate) fn admits_any(cases: impl IntoIterator<Item = Case>) -> Result<()> {
    let mut first = None;
    for case in cases {
        match case.instantiate() {
            // An open range looks for its first size when it is run.
            Err(InstanceError::Require(_)) if case.onwards => return Ok(()),
            Err(InstanceError::Require(unmet)) => first = first.or(Some(unmet)),
            instance => return Ok(instance.map(drop)?),
        }
    }
    first.map_or(Ok(()), |unmet| Err(unmet.into()))
}

impl Row {
    /// The verdict on all that was asked, unless the case was skipped.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.outcome {
            Outcome::Skipped(_) => None,
            Outcome::NotReached(_) => Some(Verdict::Unknown),
            Outcome::Verified(run) => Some(run.verdict()),
            Outcome::AllSizes(run) => Some(run.report.verdict()),
        }
    }

    /// The certificate or the reason why there is none, if one was asked for and the case was not
    /// skipped.
    pub fn certificate(&self) -> Option<std::result::Result<&Certificate, String>> {
        let certificate = match &self.outcome {
            Outcome::Skipped(_) => return None,
            Outcome::NotReached(limit) => {
                return (self.case.options.certificate).then(|| Err(limit.to_string()));
            }
            Outcome::Verified(run) => &run.report.certificate,
            Outcome::AllSizes(run) => &run.report.certificate,
        };
        Some(certificate.as_ref()?.as_ref().map_err(ToString::to_string))
    }

    /// How long the verifier took.
    pub fn time(&self) -> Duration {
        match &self.outcome {
            Outcome::Verified(run) => run.time,
            Outcome::AllSizes(run) => run.time,
            Outcome::Skipped(_) | Outcome::NotReached(_) => Duration::ZERO,
        }
    }

    /// The verification of one size, if there was one.
    pub fn run(&self) -> Option<&Run> {
        match &self.outcome {
            Outcome::Verified(run) => Some(run),
            _ => None,
        }
    }
}

impl SizesRun {
    /// Gives `reason` for all that is still open.
    fn cut_short(&mut self, reason: &Limit) {
        for (_, finding) in &mut self.report.findings {
            if let SizesFinding::Unknown { limit, .. } = finding {
                *limit = reason.clone();
            }
        }
    }
}

impl Run {
    /// Gives `limit` as the reason for all that is still open.
    fn cut_short(&mut self, limit: Limit) {
        let report = &mut self.report;
        for (_, finding) in &mut report.findings {
            if let Finding::Unknown(why) = finding {
                *why = limit.clone();
            }
        }
        report.explain_measures(|_| limit.clone());
        report.certificate =
            (self.options.certificate).then_some(Err(NoCertificate::Unchecked(limit)));
    }

    /// The verdict on all that was asked: the properties, and the measures too.
    pub fn verdict(&self) -> Verdict {
        let open = self.report.open_measures().next().is_some();
        self.report.verdict().max(if open {
            Verdict::Unknown
        } else {
            Verdict::Pass
        })
    }

    /// Whether this is a failure that, by the symmetry argument, no uniform algorithm could avoid.
    pub fn fails_by_symmetry(&self) -> bool {
        let (n, spec) = (self.instance.n(), self.instance.spec());
        let defeats = |k| ringcheck_proof::period(n, k).is_some();
        // The argument's execution is one of the central daemon, which the distributed one can
        // follow. It is weakly fair, and says nothing of strong fairness.
        self.report.verdict() == Verdict::Fail
            && self.options.daemon.steps().waiting
            && !spec.assumes
            && !spec.by_chance(self.options.daemon)
            && self.options.fairness != Fairness::Strong
            && !spec.has_token
            && !spec.silent
            && self.instance.is_uniform()
            && spec.privileges.is_some_and(defeats)
    }
}
