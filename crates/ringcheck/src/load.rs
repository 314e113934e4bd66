//! Finding a model by name or path, and the flags that override what it says.

use crate::files;
use crate::status::{Error, Result};
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{Builtin, Daemon, Diagnostic, Instance, InstanceError, Model};
use std::path::Path;

const LARGEST_MODEL: ByteSize = ByteSize(ringcheck_model::limits::SOURCE_BYTES as u64);
/// The most that the squares of all sizes may add up to. Past it, even to count the configurations
/// for a report would take seconds.
const COUNTING_WORK: u64 = 100_000 * 100_000;

/// Reads the file `name`, or else takes the built-in model of that name. The file comes first, so
/// that an edited copy of a built-in model is never passed over for the original.
pub fn model(name: &Path) -> Result<Model> {
    match name.to_str().and_then(ringcheck_model::builtin) {
        Some(builtin) if !name.is_file() => parse(builtin),
        _ if matches!(name.try_exists(), Ok(false)) => Err(no_such_model(name)),
        _ => {
            let source = files::read_text(name, LARGEST_MODEL)?;
            Ok(Model::parse(&name.to_string_lossy(), &source)?)
        }
    }
}

/// Parses a built-in model.
pub fn parse(builtin: &Builtin) -> Result<Model> {
    Ok(Model::parse(builtin.name, builtin.source)?)
}

fn no_such_model(name: &Path) -> Error {
    let directory = name.parent().unwrap_or(name);
    let entries = Path::new(".")
        .join(directory)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let files = entries
        .map(|entry| directory.join(entry.file_name()))
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "ring")
        });
    let files = files
        .map(|path| path.display().to_string())
        .sorted()
        .collect_vec();
    let builtins = ringcheck_model::builtins()
        .iter()
        .map(|builtin| builtin.name);
    let names = files.iter().map(String::as_str).chain(builtins);
    let typed = name.to_string_lossy();
    let longer = names
        .clone()
        .filter(|name| name.starts_with(&*typed))
        .take(3)
        .collect_vec();
    let cure = match (&longer[..], ringcheck_model::closest(&typed, names)) {
        ([], None) => "`ringcheck models` lists the built-in ones".to_owned(),
        ([], Some(name)) => format!("did you mean `{name}`?"),
        (names, _) => format!("did you mean `{}`?", names.join("` or `")),
    };
    Error::input(format!(
        "`{typed}` is neither a file nor a built-in model; {cure}"
    ))
}

/// The flags that override a model's own lines.
#[derive(clap::Args)]
pub struct Overrides {
    /// Who moves in a step [default: as the model says]
    #[arg(long, value_name = "D", value_parser = one_of(Daemon::ALL, Daemon::name))]
    daemon: Option<Daemon>,

    /// Which infinite executions count [default: as the model says]
    #[arg(long, value_name = "F", value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Option<Fairness>,

    /// Give a const of the model another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, i64)>,
}

impl Overrides {
    pub fn daemon(&self, model: &Model) -> Daemon {
        self.daemon.unwrap_or(model.daemon())
    }

    pub fn fairness(&self, model: &Model) -> Fairness {
        self.fairness.unwrap_or(model.fairness())
    }

    /// The model on a ring of `n`. To fail a `require` is an error.
    pub fn instance(&self, model: &Model, n: usize) -> Result<Instance> {
        Ok(model.instantiate(n, &self.set)?)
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

fn assignment(text: &str) -> std::result::Result<(String, i64), &'static str> {
    text.split_once('=')
        .and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)))
        .ok_or("write a name and a whole number, such as K=4")
}

/// One of several ring sizes.
pub struct Size {
    pub model: Model,
    pub n: usize,
    /// The ring, or the `require` that rules this size out.
    pub instance: std::result::Result<Instance, Diagnostic>,
}

/// Gives each model its size and its consts. It is an error if `require` lines rule them all out.
pub fn sizes<'a>(
    rings: impl IntoIterator<Item = (Model, usize, &'a [(String, i64)])>,
) -> Result<Vec<Size>> {
    let (mut sizes, mut work) = (Vec::new(), 0);
    for (model, n, set) in rings {
        let instance = match model.instantiate(n, set) {
            Err(InstanceError::Require(unmet)) => Err(unmet),
            instance => Ok(instance?),
        };
        work += (n as u64).pow(2);
        if work > COUNTING_WORK {
            let why = format!(
                "a ring of {n} is far too large to verify; `ringcheck simulate` can run it"
            );
            return Err(Limit::Method(why.into()).into());
        }
        sizes.push(Size { model, n, instance });
    }
    match sizes.first().map(|size| &size.instance) {
        Some(Err(unmet)) if sizes.iter().all(|size| size.instance.is_err()) => {
            Err(unmet.clone().into())
        }
        _ => Ok(sizes),
    }
}

/// What a report is about: `dijkstra-k-state, n = 5, K = 5, unfair central daemon`.
pub fn title(instance: &Instance, daemon: Daemon, fairness: Fairness) -> String {
    let consts = instance
        .consts()
        .into_iter()
        .map(|(name, value)| format!(", {name} = {value}"));
    let (name, n) = (instance.model().name(), instance.n());
    format!(
        "{name}, n = {n}{}, {}",
        consts.format(""),
        schedule(daemon, fairness)
    )
}

/// A daemon and its fairness in words: `weakly fair central daemon`.
pub fn schedule(daemon: Daemon, fairness: Fairness) -> String {
    match fairness {
        Fairness::Unfair => format!("unfair {daemon} daemon"),
        Fairness::Weak | Fairness::Strong => format!("{fairness}ly fair {daemon} daemon"),
    }
}
