//! Models by name or path, and certificates by path.

use crate::{Error, Result};
use bytesize::GIB;
use itertools::Itertools;
use ringcheck_base::{Budget, read_text};
use ringcheck_model::{Builtin, Model, limits};
use ringcheck_proof::{Certificate, Proved, Rejection};
use std::path::Path;

const LARGEST_CERTIFICATE: u64 = 2 * GIB;

/// Reads the file `name`, or else takes the built-in model of that name. The file comes first, so
/// that an edited copy of a built-in model is never passed over for the original.
pub fn load_model(name: impl AsRef<Path>) -> Result<Model> {
    let name = name.as_ref();
    match name.to_str().and_then(ringcheck_model::builtin) {
        Some(builtin) if !name.is_file() => Ok(parse(builtin)),
        _ if matches!(name.try_exists(), Ok(false)) => Err(no_such_model(name)),
        _ => {
            let source = read(name, limits::SOURCE_BYTES as u64)?;
            Ok(Model::parse(&name.to_string_lossy(), &source)?)
        }
    }
}

/// Every built-in model.
pub fn builtin_models() -> impl Iterator<Item = Model> {
    ringcheck_model::builtins().iter().map(parse)
}

/// Reads a certificate and checks it. The outer error says that the file is no certificate.
pub fn check_proof(
    path: impl AsRef<Path>,
    budget: &Budget,
) -> Result<std::result::Result<Proved, Rejection>> {
    let path = path.as_ref();
    budget.phase(&format!("checking {}", path.display()), None);
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    // The bytes, and the text that they are decoded to.
    if let Err(limit) = budget.admit(2 * size.min(LARGEST_CERTIFICATE)) {
        return Ok(Err(limit.into()));
    }
    let certificate = Certificate::parse(&read(path, LARGEST_CERTIFICATE)?)
        .map_err(|error| Error::input(format!("{}: {error}", path.display())))?;
    Ok(certificate.check(budget))
}

pub(crate) fn parse(builtin: &Builtin) -> Model {
    Model::parse(builtin.name, builtin.source).expect("the built-in models are tested")
}

fn read(path: &Path, most: u64) -> Result<String> {
    read_text(path, most).map_err(|error| Error::cannot("read", path, error))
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
