//! `ringcheck impossibility`: the search over all small tables, and the argument for all others.

use super::tables::{Destinations, MAX_N};
use crate::files::{self, OutputFile};
use crate::limits::Limits;
use crate::status::Status;
use crate::{flags, terminal};
use ringcheck_base::{Budget, Fairness};
use ringcheck_cnf::{Formula, FormulaError, MAX_STATES, Setting};
use ringcheck_jobs::{Error, Result};
use ringcheck_proof::lrat::LratError;
use ringcheck_proof::{Refutation, Rejection};
use ringcheck_report::format::counted;
use ringcheck_report::synthesis::impossibility as report;
use ringcheck_report::text::Text;
use ringcheck_synth::{OutsideProof, Thoroughness, impossibility, outside_formula};
use std::io::BufReader;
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
pub struct ImpossibilityArgs {
    /// The number of processes
    #[arg(short, long, value_parser = clap::value_parser!(u64).range(2..=MAX_N))]
    n: u64,

    /// How many processes are privileged in a legitimate configuration
    #[arg(short, long, default_value_t = 2)]
    k: usize,

    /// What the central daemon owes to each process; `strong` is not supported
    #[arg(long, value_name = "F", default_value = "weak",
          value_parser = flags::one_of(Fairness::ALL, Fairness::name))]
    fairness: Fairness,

    /// Forbid moves that change nothing
    #[arg(long)]
    no_stutter: bool,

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

pub fn run(args: ImpossibilityArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let setting = Setting {
        n: usize::try_from(args.n).map_err(Error::input)?,
        k: args.k,
        fairness: args.fairness,
        stutter: !args.no_stutter,
    };
    let proof = args.proof.as_deref().map(files::open).transpose()?;
    let outputs = args.destinations.open_for(setting)?;
    let dimacs = OutputFile::optional(args.dimacs.as_deref())?;
    let lrat = OutputFile::optional(args.lrat.as_deref())?;
    let started = Instant::now();

    let states = args.states.map(usize::from);
    let left_to_others = lrat.is_none() && (dimacs.is_some() || proof.is_some());
    let (mut notes, mut outside) = (Vec::new(), None);
    if left_to_others {
        let formula = match outside_formula(setting, states, args.all_configurations, &budget) {
            Ok(formula) => formula,
            Err(FormulaError::Invalid(why)) => return Err(Error::input(why)),
            Err(FormulaError::Limit(limit)) => return Err(limit.into()),
        };
        if let Some(file) = &dimacs {
            notes.push(write_formula(&formula, file)?);
        }
        if let (Some(file), Some(path)) = (proof, &args.proof) {
            let mut input = BufReader::with_capacity(1 << 16, file);
            match OutsideProof::check(&formula, &mut input, outputs.wants_certificate(), &budget) {
                Ok(checked) => outside = Some(checked),
                Err(LratError::Rejected(Rejection::Invalid(why))) => {
                    terminal::print(report::invalid_proof(
                        setting,
                        &why,
                        flags::format(outputs.json),
                    ));
                    return Ok(Status::Fails);
                }
                Err(LratError::Rejected(Rejection::Limit(limit))) => return Err(limit.into()),
                Err(error) => return Err(Error::cannot("read", path, error)),
            }
        }
    }
    let thoroughness = match states {
        _ if args.no_search => Thoroughness::NoSearch,
        Some(states) if left_to_others => Thoroughness::Quick(states),
        Some(states) => Thoroughness::UpTo(states),
        None => Thoroughness::default(),
    };
    let result = impossibility(setting, thoroughness, args.all_configurations, &budget);
    let result = result.map_err(Error::input)?.with_outside(outside);

    let (document, json) = (
        report::document(&result),
        report::json(&result, started.elapsed()),
    );
    match (&dimacs, &lrat, result.largest_refutation()) {
        (Some(dimacs), Some(lrat), Some(refutation)) => {
            notes.extend(write_refutation(refutation, dimacs, lrat, &budget)?);
        }
        (_, Some(_), _) => {
            terminal::warn("nothing was refuted, so no formula and no proof were written")
        }
        _ => {}
    }
    notes.extend(outputs.write(&document, result.into_certificate())?);
    terminal::print(match outputs.json {
        true => Text::json(&json),
        false => document.text() + Text::lines(notes),
    });
    Ok(document.verdict.0.into())
}

/// Writes the formula, and gives a sentence on it.
fn write_formula(formula: &Formula, file: &OutputFile) -> Result<String> {
    let cnf = formula.cnf();
    file.write_with(|out| cnf.write_dimacs(out))?;
    Ok(format!(
        "The formula for {} is in {}: {} and {}.",
        counted(formula.problem().states, "state"),
        file.path().display(),
        counted(cnf.variables(), "variable"),
        counted(cnf.count(), "clause"),
    ))
}

/// Writes a refutation as a formula and its proof, and gives a sentence on each.
fn write_refutation(
    refutation: &Refutation,
    dimacs: &OutputFile,
    lrat: &OutputFile,
    budget: &Budget,
) -> Result<[String; 2]> {
    // The search may have used up the time, and what it finished should still be written.
    let formula = match refutation.formula(&budget.with_grace(ringcheck_synth::GRACE)) {
        Ok(formula) => formula,
        Err(Rejection::Limit(limit)) => return Err(limit.into()),
        Err(Rejection::Invalid(why)) => panic!("a refutation that was checked is invalid: {why}"),
    };
    let note = write_formula(&formula, dimacs)?;
    lrat.write_with(|out| refutation.proof.write_text(out))?;
    Ok([note, format!("Its proof is in {}.", lrat.path().display())])
}
