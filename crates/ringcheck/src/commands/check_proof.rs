//! `ringcheck check-proof`: confirms certificates without the search that made them.

use crate::files;
use crate::limits::Limits;
use crate::status::{Error, Result, Status};
use crate::terminal::{self, Tone, paint};
use bytesize::ByteSize;
use ringcheck_base::{Budget, Verdict};
use ringcheck_proof::{Certificate, Proved, Rejection};
use serde_json::json;
use std::path::{Path, PathBuf};

const MAX_FILE: ByteSize = ByteSize::gib(2);
/// A file takes up to this many times its size once it is read: a digit and a comma become 8 bytes.
const EXPANSION: u64 = 10;

/// Check certificates, with no search engine and no solver
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 all are valid, 1 one is invalid, 2 a file is not a certificate, 3 a limit was met.

Example:
  ringcheck verify kakugawa-yamashita-repaired --n 7 --certificate repaired-7.json
  ringcheck check-proof repaired-7.json")]
pub struct Args {
    /// Files written by --certificate
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print one line of JSON for each certificate
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let budget = args.limits.start()?;
    let (mut verdicts, mut unreadable) = (Vec::new(), false);
    for path in &args.files {
        let (verdict, word, tone, text) = match check(path, &budget) {
            Ok(Ok(proved)) => (Verdict::Pass, "valid", Tone::Good, proved.to_string()),
            Ok(Err(Rejection::Invalid(why))) => (Verdict::Fail, "invalid", Tone::Bad, why),
            Ok(Err(Rejection::Limit(limit))) | Err(Error::Limit(limit)) => {
                (Verdict::Unknown, "unknown", Tone::Warn, limit.to_string())
            }
            // One bad file does not keep the others from being checked.
            Err(error) => {
                error.report();
                unreadable = true;
                continue;
            }
        };
        verdicts.push(verdict);
        let file = path.display().to_string();
        if args.json {
            let key = if verdict == Verdict::Pass {
                "proves"
            } else {
                "reason"
            };
            terminal::print_json(&json!({"file": file, "verdict": word, key: text}));
        } else {
            let text = without_nul(&text).replace('\n', "\n  ");
            outln!("{file}: {}\n  {text}", paint(tone, word));
        }
    }
    Ok(match unreadable {
        true => Status::BadInput,
        false => Verdict::overall(verdicts).into(),
    })
}

fn check(path: &Path, budget: &Budget) -> Result<std::result::Result<Proved, Rejection>> {
    budget.phase(&format!("checking {}", path.display()), None);
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    let _memory = budget.reserve(size.min(MAX_FILE.0) * EXPANSION)?;
    let certificate = Certificate::parse(&files::read_text(path, MAX_FILE)?)
        .map_err(|error| Error::input(without_nul(&format!("{}: {error}", path.display()))))?;
    Ok(certificate.check(budget))
}

/// A JSON string can hold a NUL, which the terminal module would take for the mark of a tone.
fn without_nul(text: &str) -> String {
    text.replace('\0', "\\u0000")
}
