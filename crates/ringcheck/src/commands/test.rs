//! `ringcheck test`: the `expect` lines of models, as a regression test.

use crate::format::{counted, magnitude, seconds};
use crate::limits::Limits;
use crate::load::{self, Size};
use crate::status::{Error, Result, Status};
use crate::table::{Column, Table};
use crate::terminal::{self, Tone, paint};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Verdict};
use ringcheck_model::{Expectation, Instance, Model, Property};
use ringcheck_verify::{Engine, Options, Report};
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;

/// Check that models give the verdicts that their `expect` lines state
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck test
  ringcheck test mine.ring burns-pachl")]
pub struct Args {
    /// Model files or built-in names [default: every built-in model]
    #[arg(value_name = "FILE")]
    models: Vec<PathBuf>,

    /// Print one line of JSON for each check
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

/// One size of one `expect` line.
struct Check<'a> {
    expectation: &'a Expectation,
    size: Size,
}

/// How a check ended. `verdict` is `Pass` when the expectation is met, and absent for a skip.
struct Outcome {
    verdict: Option<Verdict>,
    engine: Option<Engine>,
    reason: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let models: Vec<Model> = match &args.models[..] {
        [] => ringcheck_model::builtins()
            .iter()
            .map(load::parse)
            .try_collect()?,
        names => names.iter().map(|name| load::model(name)).try_collect()?,
    };
    let checks = checks(&models)?;
    let budget = args.limits.start()?;
    let mut table = Table::new([
        Column::left("model"),
        Column::right("n"),
        Column::left("settings"),
        Column::right("configurations"),
        Column::left("expected"),
        Column::left("engine").at_least(8),
        Column::right("time").at_least(8),
        Column::left("result"),
    ]);
    checks.iter().for_each(|check| table.fit(&check.cells()));
    if !args.json {
        out!("{}", table.header());
    }

    let started = Instant::now();
    let mut verdicts = Vec::new();
    for check in &checks {
        let started = Instant::now();
        let outcome = check.run(&budget)?;
        let (word, tone) = words(outcome.verdict);
        if args.json {
            let Check { expectation, size } = check;
            terminal::print_json(&json!({
                "model": size.model.name(), "line": expectation.line, "n": size.n,
                "daemon": expectation.daemon, "fairness": expectation.fairness,
                "expected_to_fail": expectation.failing, "result": word, "reason": outcome.reason,
                "seconds": started.elapsed().as_secs_f64(),
            }));
        } else {
            let mut row = check.cells();
            row.push(
                outcome
                    .engine
                    .map_or(String::new(), |engine| engine.to_string()),
            );
            row.push(seconds(started.elapsed()));
            row.push(
                [paint(tone, word)]
                    .into_iter()
                    .chain(outcome.reason)
                    .join(": "),
            );
            out!("{}", table.line(&row));
        }
        verdicts.push(outcome.verdict);
    }
    if !args.json {
        let tally = verdicts
            .iter()
            .sorted()
            .dedup_with_count()
            .map(|(count, &verdict)| {
                let (word, tone) = words(verdict);
                paint(tone, format!("{count} {word}"))
            });
        let (total, time) = (counted(checks.len(), "check"), seconds(started.elapsed()));
        outln!("\n{total}: {} ({time})", tally.format(", "));
    }
    Ok(Verdict::overall(verdicts.into_iter().flatten()).into())
}

fn checks(models: &[Model]) -> Result<Vec<Check<'_>>> {
    let mut checks = Vec::new();
    for model in models {
        let before = checks.len();
        for line in model.expectations().chunk_by(|a, b| a.line == b.line) {
            let asked = line
                .iter()
                .flat_map(|it| it.sizes.iter().map(move |&n| (it, n)));
            let sizes = load::sizes(asked.clone().map(|(it, n)| (model.clone(), n, &it.set[..])))?;
            checks.extend(
                asked
                    .zip(sizes)
                    .map(|((expectation, _), size)| Check { expectation, size }),
            );
        }
        if checks.len() == before {
            return Err(Error::input(format!(
                "`{}` has nothing to test; add a line such as `expect n = 3..5: pass`",
                model.name()
            )));
        }
    }
    Ok(checks)
}

fn words(verdict: Option<Verdict>) -> (&'static str, Tone) {
    match verdict {
        Some(Verdict::Pass) => ("ok", Tone::Good),
        Some(Verdict::Fail) => ("mismatch", Tone::Bad),
        Some(Verdict::Unknown) => ("unknown", Tone::Warn),
        None => ("skipped", Tone::Faint),
    }
}

/// A verdict as an `expect` line writes it.
fn stated(failing: &[Property]) -> String {
    match failing {
        [] => "pass".to_owned(),
        _ => format!(
            "fail {}",
            failing.iter().map(|property| property.name()).join(", ")
        ),
    }
}

impl Check<'_> {
    /// The cells that are known beforehand.
    fn cells(&self) -> Vec<String> {
        let Self { expectation, size } = self;
        let consts = expectation
            .set
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        let daemon = Some(expectation.daemon).filter(|&daemon| daemon != size.model.daemon());
        let fairness = Some(expectation.fairness).filter(|&it| it != size.model.fairness());
        let mut settings = consts
            .chain(daemon.map(|daemon| daemon.to_string()))
            .chain(fairness.map(|fairness| fairness.to_string()));
        let configurations = size.instance.as_ref().map(Instance::configurations);
        vec![
            size.model.name().to_owned(),
            size.n.to_string(),
            settings.join(" "),
            configurations.map_or(String::new(), |count| magnitude(&count)),
            stated(&expectation.failing),
        ]
    }

    fn run(&self, budget: &Budget) -> Result<Outcome> {
        let instance = match &self.size.instance {
            Ok(instance) => instance,
            Err(unmet) => {
                let reason = Some(unmet.message().to_owned());
                return Ok(Outcome {
                    verdict: None,
                    engine: None,
                    reason,
                });
            }
        };
        let options = Options {
            daemon: self.expectation.daemon,
            fairness: self.expectation.fairness,
            ..Options::for_model(instance.model())
        };
        let report = ringcheck_verify::verify(instance, &options, budget)?;
        let (verdict, reason) = self.compare(&report);
        Ok(Outcome {
            verdict: Some(verdict),
            engine: Some(report.engine),
            reason,
        })
    }

    /// An undecided property may go either way, so only the decided ones can make a mismatch.
    fn compare(&self, report: &Report) -> (Verdict, Option<String>) {
        let mut expected = self.expectation.failing.clone();
        let (mut found, mut limit) = (Vec::new(), None);
        for (property, finding) in &report.findings {
            match finding {
                Finding::Pass => {}
                Finding::Fail(_) => found.push(*property),
                Finding::Unknown(met) => {
                    expected.retain(|failing| failing != property);
                    limit = Some(met.to_string());
                }
            }
        }
        if !expected.iter().sorted().dedup().eq(found.iter().sorted()) {
            let found = match (&limit, &found[..]) {
                (Some(_), []) => format!("that {} holds", expected[0].name()),
                _ => stated(&found),
            };
            (
                Verdict::Fail,
                Some(format!("line {}, found {found}", self.expectation.line)),
            )
        } else if limit.is_some() {
            (Verdict::Unknown, limit)
        } else {
            (Verdict::Pass, None)
        }
    }
}
