//! `ringcheck test`: the `expect` lines of models, as a regression test.

use crate::backstop::{Series, Sink};
use crate::limits::Limits;
use crate::status::Status;
use crate::{flags, terminal};
use itertools::Itertools;
use ringcheck_base::{Budget, Limit};
use ringcheck_jobs::{Check, Checked, Result, builtin_models, checks};
use ringcheck_report::expectations::TestReport;
use std::path::PathBuf;

/// Check that models give the verdicts that their `expect` lines state
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck test
  ringcheck test mine.ring burns-pachl")]
pub struct TestArgs {
    /// Model files or built-in names [default: every built-in model]
    #[arg(value_name = "FILE")]
    models: Vec<PathBuf>,

    /// Print one line of JSON for each check
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: TestArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let models: Vec<_> = match &args.models[..] {
        [] => builtin_models().collect(),
        names => names.iter().map(|name| flags::model(name)).try_collect()?,
    };
    let checks: Vec<_> = models.iter().map(checks).flatten_ok().try_collect()?;
    let report = TestReport::new(&checks, flags::format(args.json));
    terminal::print(report.heading());
    report.run_all(checks, &budget)
}

impl Series for TestReport {
    type Job = Check;
    type Done = Checked;

    fn run(checks: &[Check], budget: &Budget, each: Sink<Checked>) -> Result<()> {
        (checks.iter()).try_for_each(|check| each(check.clone().run(budget)?))
    }

    fn abandon(check: Check, limit: Limit) -> Checked {
        check.abandon(limit)
    }

    fn status(checked: &Checked) -> Status {
        (checked.agreement.verdict()).map_or(Status::Holds, Status::from)
    }

    fn print(&mut self, checked: Checked) -> Result<()> {
        terminal::print(self.row(&checked));
        Ok(())
    }

    fn finish(self) -> Result<()> {
        terminal::print(self.summary());
        Ok(())
    }
}
