//! `verify --certificate`: one file for each size.

use super::{Run, output_file};
use crate::files::OutputFile;
use crate::load::Size;
use crate::status::{Error, Result};
use crate::terminal::{self, Tone, paint};
use ringcheck_base::Budget;
use ringcheck_verify::certify;
use std::path::Path;

/// What stands for the size in a file's name.
const SIZE: &str = "{n}";

/// The file for each size that is not skipped, or none at all.
pub struct Files(Vec<OutputFile>);

impl Files {
    pub fn new(pattern: Option<&Path>, sizes: &[Size]) -> Result<Self> {
        let Some(pattern) = pattern else {
            return Ok(Self(Vec::new()));
        };
        let template = pattern.to_str().filter(|text| text.contains(SIZE));
        if template.is_none() && sizes.len() > 1 {
            return Err(Error::input(format!(
                "a certificate is for one size; for several, put {SIZE} in the name, \
                 as in --certificate 'ring-{SIZE}.json'"
            )));
        }
        let instances = sizes.iter().filter_map(|size| size.instance.as_ref().ok());
        let files = instances.map(|instance| match template {
            Some(text) => output_file(text.replace(SIZE, &instance.n().to_string()).as_ref()),
            None => output_file(pattern),
        });
        Ok(Self(files.collect::<Result<_>>()?))
    }

    /// Writes the certificate of each run that has one, and says why another has none.
    pub fn write(&self, runs: &[Run], quiet: bool, budget: &Budget) -> Result<()> {
        for (file, run) in self.0.iter().zip(runs) {
            let path = file.path().display();
            match certify(run.instance, &run.options, &run.report, budget) {
                Ok(certificate) => {
                    file.write_with(|out| write!(out, "{certificate}"))?;
                    if !quiet {
                        outln!("The certificate is in {path}.");
                    }
                }
                Err(why) => terminal::eprint(&format!(
                    "{}: {path} was not written, as there is no certificate: {why}\n",
                    paint(Tone::Warn, "warning"),
                )),
            }
        }
        Ok(())
    }
}
