//! `ringcheck check-proof`: confirms certificates without the search that made them.

use crate::backstop::{Series, Sink};
use crate::limits::Limits;
use crate::status::Status;
use crate::{flags, terminal};
use ringcheck_base::{Budget, Limit};
use ringcheck_jobs::Result;
use ringcheck_proof::{Proved, Rejection};
use ringcheck_report::{Format, check_proof};
use std::path::PathBuf;

/// Check certificates, with no search engine and no solver
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 all are valid, 1 one is invalid, 2 a file is not a certificate, 3 a limit was met.

Example:
  ringcheck verify kakugawa-yamashita-repaired --n 7 --certificate repaired-7.json
  ringcheck check-proof repaired-7.json")]
pub struct CheckProofArgs {
    /// Files written by --certificate
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print one line of JSON for each certificate
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: CheckProofArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    ProofPrinter(flags::format(args.json)).run_all(args.files, &budget)
}

struct ProofPrinter(Format);

impl Series for ProofPrinter {
    type Job = PathBuf;
    /// One bad file does not keep the others from being checked.
    type Done = (PathBuf, Result<std::result::Result<Proved, Rejection>>);

    fn run(paths: &[PathBuf], budget: &Budget, each: Sink<Self::Done>) -> Result<()> {
        let check = |path: &PathBuf| (path.clone(), ringcheck_jobs::check_proof(path, budget));
        paths.iter().map(check).try_for_each(each)
    }

    fn abandon(path: PathBuf, limit: Limit) -> Self::Done {
        (path, Ok(Err(limit.into())))
    }

    fn status((_, checked): &Self::Done) -> Status {
        (checked.as_ref()).map_or(Status::BadInput, |it| check_proof::verdict(it).into())
    }

    fn print(&mut self, (path, checked): Self::Done) -> Result<()> {
        let file = path.to_string_lossy();
        match checked {
            Ok(checked) => terminal::print(check_proof::report(&file, &checked, self.0)),
            Err(error) => _ = terminal::report(&error),
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        Ok(())
    }
}
