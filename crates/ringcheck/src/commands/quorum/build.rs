//! `ringcheck quorum build`: prints the sets of a scheme.

use super::source::System;
use super::{layout, one_of, page};
use crate::files::OutputFile;
use crate::status::Status;
use ringcheck_base::Budget;
use ringcheck_jobs::Result;
use ringcheck_quorum::{Construction, Process, Scheme, find_disjoint};
use std::path::PathBuf;

/// Print the sets of a scheme, as a file that `check` and `verify` read
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum build --scheme plane --n 13")]
pub struct Args {
    /// The scheme
    #[arg(long, value_name = "S", value_parser = one_of(&Scheme::ALL, Scheme::name))]
    scheme: Scheme,

    /// The number of processes
    #[arg(long)]
    n: usize,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Also write a page that draws the sets
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// It borrows the sets, which can be far too many for a `serde_json::Value`.
#[derive(serde::Serialize)]
struct Json<'a> {
    scheme: Scheme,
    n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_smallest: Option<bool>,
    note: Option<String>,
    quorums: &'a [Vec<Process>],
}

pub fn run(args: Args) -> Result<Status> {
    let Args { scheme, n, .. } = args;
    let output = OutputFile::optional(args.html.as_deref())?;
    let system = System::build(scheme, n)?;
    let disjoint = find_disjoint(&[&system.quorums], &Budget::default())?;
    assert_eq!(disjoint, None, "the sets of a scheme meet");
    let title = format!("{scheme}, n = {n}");
    if args.json {
        let proved_smallest = match system.construction {
            Some(Construction::Cover { lower_bound }) => {
                Some(lower_bound == system.quorums.set(1).len())
            }
            _ => None,
        };
        let json = serde_json::to_string(&Json {
            scheme,
            n,
            proved_smallest,
            note: system.note(),
            quorums: system.quorums.sets(),
        });
        crate::terminal::print(json.expect("it is plain data") + "\n");
    } else {
        let note = system.note().map(|note| format!("# {note}\n"));
        crate::terminal::print(format!(
            "# {title}\n{}{}",
            note.unwrap_or_default(),
            system.quorums
        ));
    }
    if let Some(output) = output {
        output.write(&page(&title, layout::section(&system, &[])))?;
    }
    Ok(Status::Holds)
}
