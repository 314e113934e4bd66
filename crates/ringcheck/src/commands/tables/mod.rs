//! What `synthesize` and `impossibility` share: the question, a table that was found, the files.

use crate::files::OutputFile;
use crate::flags::one_of;
use ringcheck_base::{Budget, Fairness, Finding, Limit};
use ringcheck_cnf::{Problem, RuleTable, Setting};
use ringcheck_jobs::{Error, Result};
use ringcheck_model::{Daemon, Instance, Model};
use ringcheck_proof::{Bundle, Part, Refutation, WorkingTable};
use ringcheck_report::document::Document;
use ringcheck_report::format::{counted, grouped, magnitude};
use ringcheck_verify::{Options, Report};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The largest ring. Its factors are found by trial division.
const MAX_N: u64 = 1_000_000_000_000;

/// The largest ring whose processes a certificate lists.
const MAX_LISTED: usize = 10_000_000;

/// The flags that say what a table must do.
#[derive(clap::Args)]
pub struct Question {
    /// The number of processes
    #[arg(short, long, value_parser = clap::value_parser!(u64).range(2..=MAX_N))]
    n: u64,

    /// How many processes are privileged in a legitimate configuration
    #[arg(short, long, default_value_t = 2)]
    k: usize,

    /// What the central daemon owes to each process; `strong` is not supported
    #[arg(long, value_name = "F", default_value = "weak",
          value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Fairness,

    /// Forbid moves that change nothing
    #[arg(long)]
    no_stutter: bool,
}

impl Question {
    pub fn setting(&self) -> Result<Setting> {
        let setting = Setting {
            n: usize::try_from(self.n).map_err(Error::input)?,
            k: self.k,
            fairness: self.fairness,
            stutter: !self.no_stutter,
        };
        setting.validate().map_err(Error::input)?;
        Ok(setting)
    }
}

/// The flags that say where the answer goes.
#[derive(clap::Args)]
pub struct Destinations {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Write a report, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write the evidence, for `ringcheck check-proof`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

/// The destinations, known to be writable.
pub struct Outputs {
    pub json: bool,
    html: Option<OutputFile>,
    certificate: Option<OutputFile>,
}

impl Destinations {
    /// `by_symmetry` is the size of the ring, if the certificate is to hold the symmetry argument.
    pub fn open(&self, by_symmetry: Option<usize>) -> Result<Outputs> {
        if self.certificate.is_some() && by_symmetry.is_some_and(|n| n > MAX_LISTED) {
            let most = grouped(MAX_LISTED);
            return Err(Error::input(format!(
                "a certificate lists every process, and takes at most {most}"
            )));
        }
        Ok(Outputs {
            json: self.json,
            html: OutputFile::optional(self.html.as_deref())?,
            certificate: OutputFile::optional(self.certificate.as_deref())?,
        })
    }
}

impl Outputs {
    pub fn wants_certificate(&self) -> bool {
        self.certificate.is_some()
    }

    /// Writes the page and the certificate, and gives a sentence on each.
    pub fn write(&self, document: &Document, evidence: Evidence) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if let Some(file) = &self.html {
            file.write(&document.page())?;
            notes.push(format!("The report is in {}.", file.path().display()));
        }
        if let Some(file) = &self.certificate {
            let path = file.path().display();
            match Bundle::certificate(evidence.parts()) {
                Some(certificate) => {
                    file.write_with(|out| write!(out, "{certificate}"))?;
                    notes.push(format!("The certificate is in {path}."));
                }
                None => crate::terminal::warn(format!(
                    "there is nothing to certify, so {path} was not written"
                )),
            }
        }
        Ok(notes)
    }
}

/// All that a command has proved about tables.
pub struct Evidence {
    pub setting: Setting,
    pub period: Option<usize>,
    pub refutations: Vec<Refutation>,
    pub table: Option<RuleTable>,
}

impl Evidence {
    fn parts(self) -> Vec<Part> {
        let Setting { n, k, .. } = self.setting;
        let symmetry = |period| Part::Symmetry(ringcheck_synth::symmetry(n, k, period));
        let table = self.table.map(|table| {
            Part::Table(WorkingTable {
                problem: self.setting.with_states(table.states()),
                table: table.rows(),
            })
        });
        let refutations = self.refutations.into_iter().map(Part::Refutation);
        (self.period.map(symmetry).into_iter().chain(table))
            .chain(refutations)
            .collect()
    }
}

/// A table that the verifier has passed.
pub struct Found {
    pub table: RuleTable,
    /// The table as a `.ring` model.
    pub source: String,
    /// What the verifier said, as a sentence.
    pub verified: String,
}

impl Found {
    /// Runs the verifier on the very text that will be printed.
    pub fn new(table: RuleTable, setting: Setting, budget: &Budget) -> Result<Self> {
        let source = table.model(&setting);
        let instance = Model::parse("the table", &source)?.instantiate(setting.n, &[])?;
        let report = passing(&instance, setting, &ringcheck_synth::with_grace(budget))?;
        let report = report.expect("the verifier passes a table in which the search found no flaw");
        Ok(Self {
            table,
            source,
            verified: verified(&report),
        })
    }
}

/// The verifier's report on `instance` under the daemon of `setting`, unless a property fails.
pub fn passing(instance: &Instance, setting: Setting, budget: &Budget) -> Result<Option<Report>> {
    let options = Options {
        daemon: Daemon::Central,
        fairness: setting.fairness,
        ..Options::for_model(instance.model())
    };
    let report = ringcheck_verify::verify(instance, &options, budget)?;
    for (_, finding) in &report.findings {
        match finding {
            Finding::Pass => {}
            Finding::Fail(_) => return Ok(None),
            Finding::Unknown(limit) => return Err(limit.clone().into()),
        }
    }
    Ok(Some(report))
}

/// A sentence on a report that passes.
pub fn verified(report: &Report) -> String {
    let all = magnitude(&report.configurations);
    let of_all = match &report.legitimate {
        Some(some) => format!(
            "{} of its {all} configurations are legitimate",
            magnitude(some)
        ),
        None => format!("it has {all} configurations"),
    };
    format!("The verifier passes all five properties, and {of_all}.")
}

/// The value of `result`, or `None` if it met a limit, which is then noted in `met`.
pub fn unless_limited<T>(result: Result<T>, met: &mut Option<Limit>) -> Result<Option<T>> {
    match result {
        Err(Error::Limit(limit)) => {
            *met = Some(limit);
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// The sentence on an algorithm that is not shown, because the verifier did not finish.
pub fn unverified(limit: &Limit) -> String {
    format!("There is a candidate, but the verifier stopped: {limit}.")
}

/// What a report is about.
pub fn title(setting: Setting) -> String {
    let stutters = if setting.stutter { "" } else { ", no stutters" };
    format!(
        "{}-exclusion on a uniform ring, n = {}, {}{stutters}",
        setting.k,
        grouped(setting.n),
        ringcheck_report::format::schedule(Daemon::Central, setting.fairness)
    )
}

/// The sentence that no table of `problem` works.
pub fn none_works(problem: Problem) -> String {
    format!(
        "None of the {} tables with up to {} works.",
        magnitude(&problem.tables()),
        counted(problem.states, "state")
    )
}

/// The sentence on a search that met a limit.
pub fn stopped((states, limit): &(usize, Limit)) -> String {
    format!(
        "The search of {} stopped: {limit}.",
        counted(states, "state")
    )
}

/// The fields that the JSON of both commands begins with.
pub fn json_head(setting: Setting, verdict: &str, found: Option<&Found>) -> Value {
    json!({
        "n": setting.n,
        "k": setting.k,
        "fairness": setting.fairness,
        "stutter": setting.stutter,
        "verdict": verdict,
        "states": found.map(|found| found.table.states()),
        "table": found.map(|found| found.table.rows()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_table_is_not_lost_because_the_time_is_up() {
        let setting = Setting {
            n: 2,
            k: 2,
            fairness: Fairness::Weak,
            stutter: true,
        };
        let late = Budget::new(1 << 30, Some(Duration::ZERO));
        assert!(Found::new(RuleTable::from_fn(1, |_| Some(0)), setting, &late).is_ok());
    }
}
