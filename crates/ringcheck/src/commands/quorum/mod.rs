//! `ringcheck quorum`: the sets and the protocols of permission-based mutual exclusion.

mod build;
mod chart;
mod check;
mod layout;
mod source;
mod story;
mod verify;

use crate::status::Status;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use maud::{Markup, PreEscaped};
use ringcheck_jobs::Result;
use ringcheck_quorum::Process;
use ringcheck_report::html;

/// Build and check quorums, and verify Maekawa's protocol and its relatives on them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum verify --scheme grid --n 4 --protocol maekawa")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Check(check::Args),
    Verify(verify::Args),
}

pub fn run(args: Args) -> Result<Status> {
    match args.command {
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Verify(args) => verify::run(args),
    }
}

/// Reads one of `all` by its name.
fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |word| {
        let named = all.iter().find(|&&value| name(value) == word);
        *named.expect("the word is one of the names")
    })
}

/// `1, 2 and 3`, or the start of a long list and the number that is left out.
fn listed(processes: &[Process]) -> String {
    const SHOWN: usize = 16;
    match processes {
        _ if processes.len() > SHOWN + 1 => {
            let more = ringcheck_report::format::grouped(processes.len() - SHOWN);
            format!("{} and {more} more", processes[..SHOWN].iter().format(", "))
        }
        [first @ .., last] if !first.is_empty() => {
            format!("{} and {last}", first.iter().format(", "))
        }
        _ => processes.iter().join(""),
    }
}

/// A page with the styles of the drawings.
fn page(title: &str, body: Markup) -> String {
    let style = PreEscaped(include_str!("drawings.css"));
    html::page(title, maud::html! { style { (style) } (body) })
}
