//! The arguments and flags that several commands share.

use crate::{files, terminal};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ringcheck_base::Fairness;
use ringcheck_jobs::{Overrides, Result};
use ringcheck_model::{Daemon, Model};
use ringcheck_report::Format;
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

    /// Give a const of the model another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, i64)>,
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

/// Parses `K=4`.
pub fn assignment(text: &str) -> std::result::Result<(String, i64), &'static str> {
    text.split_once('=')
        .and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)))
        .ok_or("write a name and a whole number, such as K=4")
}
