//! The arguments and flags that several commands share.

use crate::{files, terminal};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_jobs::{Overrides, Result};
use ringcheck_model::{ConstValues, Daemon, Diagnostic, Model};
use ringcheck_report::Format;
use std::ffi::OsString;
use std::path::Path;

/// The model that a MODEL argument names.
pub fn model(name: &Path) -> Result<Model> {
    files::note_input(name)?;
    let model = ringcheck_jobs::load_model(name)?;
    let garbled = |note: &String| note.contains(char::REPLACEMENT_CHARACTER);
    if model.notes().iter().any(garbled) {
        terminal::warn(format!(
            "a note in {} is not UTF-8, so some of its letters show as \u{fffd}; save the file as UTF-8",
            name.display()
        ));
    }
    Ok(model)
}

/// The format that `--json` asks for.
pub fn format(json: bool) -> Format {
    if json { Format::Json } else { Format::Text }
}

/// The flags that override a model's own lines.
#[derive(clap::Args)]
pub struct OverrideFlags {
    /// Who moves in a step [default: as the model says]
    #[arg(long, value_name = "D", value_parser = one_of(Daemon::ALL, Daemon::name))]
    daemon: Option<Daemon>,

    /// Which infinite executions count [default: as the model says]
    #[arg(long, value_name = "F", value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Option<Fairness>,

    /// Give a const of the model another value, such as K=4 or K=n+1; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<ConstValues>,
}

impl From<OverrideFlags> for Overrides {
    fn from(flags: OverrideFlags) -> Self {
        Self {
            daemon: flags.daemon,
            fairness: flags.fairness,
            set: flags.set,
        }
    }
}

/// A parser for a flag whose values are `all`, by their names.
pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |word| {
        *all.iter()
            .find(|&&value| name(value) == word)
            .expect("it is one of the possible values")
    })
}

/// Parses the value of `--set`. clap puts its own `error:` before the message.
pub fn setting(text: &str) -> std::result::Result<ConstValues, String> {
    let message = |error: Diagnostic| format!("{error}").replacen("error: ", "", 1);
    text.parse().map_err(message)
}

/// The command line. A shell makes `--set K=2 K=4` of `--set K={2,4}`, and this joins them again.
pub fn arguments() -> Vec<OsString> {
    let parsed = |argument: &OsString| argument.to_str()?.parse::<ConstValues>().ok();
    let mut arguments: Vec<OsString> = Vec::new();
    let mut rest = std::env::args_os().peekable();
    while let Some(mut argument) = rest.next() {
        if arguments.last().is_some_and(|flag| flag == "--set")
            && let Some(first) = parsed(&argument)
        {
            let continues =
                |next: &OsString| parsed(next).is_some_and(|it| it.name() == first.name());
            for next in rest.peeking_take_while(continues) {
                let next = next.to_string_lossy();
                argument.extend(
                    next.split_once('=')
                        .map(|(_, values)| OsString::from(format!(",{values}"))),
                );
            }
        }
        arguments.push(argument);
    }
    arguments
}
