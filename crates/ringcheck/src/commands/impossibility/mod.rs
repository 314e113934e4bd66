//! `ringcheck impossibility`: the search over all small tables, and the argument for all others.

mod argument;
mod known;
mod outside;
mod report;

use super::tables::{self, Destinations, Evidence, Found, Question};
use crate::files::{self, OutputFile};
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use known::Known;
use outside::Outside;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Encoding, MAX_STATES, Problem, Setting};
use ringcheck_jobs::{Error, Result};
use ringcheck_proof::Refutation;
use ringcheck_report::text::{Text, Tone, paint};
use ringcheck_synth::{Climb, Reach};
use std::path::PathBuf;
use std::time::Instant;

/// Prove that no uniform algorithm stabilizes a ring to k privileges, or show one that does
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 it is impossible, 1 an algorithm exists or the proof is invalid, 2 the input is
wrong, 3 it is unknown.

Examples:
  ringcheck impossibility --n 6 --html six.html
  ringcheck impossibility --n 6 --states 4 --all-configurations --certificate six.json")]
pub struct Args {
    #[command(flatten)]
    question: Question,

    /// Search the tables with up to this many states [default: as many as is quick]
    #[arg(long, value_name = "Q",
          value_parser = clap::value_parser!(u8).range(1..=MAX_STATES as i64))]
    states: Option<u8>,

    /// Search over all configurations only, with no use of periodic ones
    #[arg(long)]
    all_configurations: bool,

    /// Give the symmetry argument alone
    #[arg(long, conflicts_with_all = ["states", "all_configurations", "dimacs", "proof"])]
    no_search: bool,

    #[command(flatten)]
    destinations: Destinations,

    /// Write the formula for an outside solver, and search here only as far as is quick
    #[arg(long, value_name = "FILE")]
    dimacs: Option<PathBuf>,

    /// Check an outside solver's proof of that formula, in text or binary LRAT
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,

    /// Search here, and write the proof for an outside checker; --dimacs gets its formula
    #[arg(
        long,
        value_name = "FILE",
        requires = "dimacs",
        conflicts_with = "proof"
    )]
    lrat: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

/// All that was learned.
struct Findings {
    setting: Setting,
    /// The period of the symmetry argument, where that applies.
    period: Option<usize>,
    /// The search over all configurations, unless it was left out.
    whole: Option<Climb>,
    /// The search over the configurations with the period, unless it was left out.
    periodic: Option<Climb>,
    outside: Option<Outside>,
    found: Option<Found>,
    known: Option<Known>,
    /// A limit that was met after the searches.
    limit: Option<Limit>,
}

pub fn run(args: Args) -> Result<Status> {
    let setting = args.question.setting()?;
    let period = ringcheck_synth::period(setting.n, setting.k);
    let proof = args.proof.as_deref().map(files::open).transpose()?;
    let outputs = args.destinations.open(period.map(|_| setting.n))?;
    let dimacs = OutputFile::optional(args.dimacs.as_deref())?;
    let lrat = OutputFile::optional(args.lrat.as_deref())?;
    let budget = args.limits.start()?;
    let started = Instant::now();

    let mut notes = Vec::new();
    let mut outside = None;
    if args.leaves_search_to_others() {
        let formula = outside::formula(args.exchanged(setting, period)?, &budget)?;
        if let Some(file) = &dimacs {
            notes.push(outside::write_formula(&formula, file)?);
        }
        if let (Some(file), Some(path)) = (proof, &args.proof) {
            match outside::check(&formula, file, path, outputs.wants_certificate(), &budget)? {
                Ok(checked) => outside = Some(checked),
                Err(why) => return Ok(invalid_proof(setting, &why, outputs.json)),
            }
        }
    }
    let mut findings = args.search(setting, period, &budget)?;
    findings.outside = outside;

    let (document, mut json) = (findings.document(), findings.json());
    json["seconds"] = started.elapsed().as_secs_f64().into();
    let evidence = findings.evidence();
    if let (Some(dimacs), Some(lrat)) = (&dimacs, &lrat) {
        let largest = (evidence.refutations.iter()).max_by_key(|r| r.problem.states);
        notes.extend(outside::write_refutation(largest, dimacs, lrat, &budget)?);
    }
    notes.extend(outputs.write(&document, evidence)?);
    if outputs.json {
        terminal::print(Text::json(&json));
    } else {
        terminal::print(document.text() + Text::lines(notes));
    }
    Ok(document.verdict.0.into())
}

fn invalid_proof(setting: Setting, why: &str, as_json: bool) -> Status {
    if as_json {
        let mut json = tables::json_head(setting, "unknown", None);
        json["proof"] = "invalid".into();
        json["reason"] = why.into();
        terminal::print(Text::json(&json));
    } else {
        terminal::print(paint(Tone::Bad, "invalid") + format!(": {why}\n"));
        terminal::print("Give --proof the same flags that --dimacs was given.\n");
    }
    Status::Fails
}

impl Args {
    fn leaves_search_to_others(&self) -> bool {
        self.lrat.is_none() && (self.dimacs.is_some() || self.proof.is_some())
    }

    /// The formula that an outside solver works on. It needs no loops, so the flags determine it.
    fn exchanged(&self, setting: Setting, period: Option<usize>) -> Result<(Problem, Encoding)> {
        let period = period.filter(|_| !self.all_configurations);
        let quick = period.map(|period| ringcheck_synth::quick_periodic_states(setting, period));
        let states = self.states.map(usize::from).or(quick).ok_or_else(|| {
            Error::input("a formula over all configurations needs a size: give --states")
        })?;
        let encoding = period.map_or(Encoding::Ranks, Encoding::Periodic);
        Ok((setting.with_states(states), encoding))
    }

    fn search(&self, setting: Setting, period: Option<usize>, budget: &Budget) -> Result<Findings> {
        let mut findings = Findings {
            setting,
            period,
            whole: None,
            periodic: None,
            outside: None,
            found: None,
            known: None,
            limit: None,
        };
        if self.no_search {
            return Ok(findings);
        }
        let most = self.states.map_or(MAX_STATES, usize::from);
        let thorough = self.states.is_some() && !self.leaves_search_to_others();
        let periodic = period.filter(|_| !self.all_configurations);
        let reach = match periodic {
            None if thorough => Reach::Through(most),
            _ => Reach::Quick(most),
        };
        let whole = findings
            .whole
            .insert(ringcheck_synth::climb(setting, reach, budget));
        findings.periodic = periodic.map(|period| {
            let quick = ringcheck_synth::quick_periodic_states(setting, period);
            let states = if thorough { most } else { quick.min(most) };
            ringcheck_synth::climb_periodic(setting, period, states, budget)
        });
        if let Some(table) = whole.table.clone() {
            assert!(period.is_none(), "a table defies the symmetry argument");
            let found = Found::new(table, setting, budget);
            findings.found = tables::unless_limited(found, &mut findings.limit)?;
        } else if period.is_none() {
            let known = known::algorithm(setting, budget);
            findings.known = tables::unless_limited(known, &mut findings.limit)?.flatten();
        }
        Ok(findings)
    }
}

impl Findings {
    fn evidence(self) -> Evidence {
        let climbs = [self.whole, self.periodic].into_iter().flatten();
        let refutations: Vec<Refutation> = (climbs.filter_map(|climb| climb.refutation))
            .chain(self.outside.and_then(|outside| outside.refutation))
            .collect();
        Evidence {
            setting: self.setting,
            period: self.period,
            refutations,
            table: self.found.map(|found| found.table),
        }
    }
}
