//! `verify --certificate`: one file for each size.

use super::{Run, output_file};
use crate::files::OutputFile;
use crate::load::Size;
use crate::status::{Error, Result};
use crate::terminal::{self, Tone, paint};
use ringcheck_base::Budget;
use ringcheck_verify::{NoCertificate, certify};
use std::path::Path;

/// What stands for the size in a file's name.
const SIZE: &str = "{n}";

/// The file for each size that is not skipped, or none at all.
#[derive(Default)]
pub struct Files {
    files: Vec<OutputFile>,
    /// What became of the first few.
    outcomes: Vec<std::result::Result<(), NoCertificate>>,
}

impl Files {
    pub fn new(pattern: Option<&Path>, sizes: &[Size]) -> Result<Self> {
        let Some(pattern) = pattern else {
            return Ok(Self::default());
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
        Ok(Self {
            files: files.collect::<Result<_>>()?,
            outcomes: Vec::new(),
        })
    }

    /// Writes the certificate of the next size at once, so that a later size that runs out of time
    /// or is interrupted cannot cost this one its file.
    pub fn write_next(&mut self, run: &Run, budget: &Budget) -> Result<()> {
        let Some(file) = self.files.get(self.outcomes.len()) else {
            return Ok(());
        };
        self.outcomes.push(
            match certify(run.instance, &run.options, &run.report, budget) {
                Ok(certificate) => Ok(file.write_with(|out| write!(out, "{certificate}"))?),
                Err(why) => Err(why),
            },
        );
        Ok(())
    }

    /// Says where each certificate is, or why there is none.
    pub fn announce(&self, quiet: bool) {
        for (file, outcome) in self.files.iter().zip(&self.outcomes) {
            let path = file.path().display();
            match outcome {
                Ok(()) if quiet => {}
                Ok(()) => outln!("The certificate is in {path}."),
                Err(why) => terminal::eprint(&format!(
                    "{}: {path} was not written, as there is no certificate: {why}\n",
                    paint(Tone::Warn, "warning"),
                )),
            }
        }
    }
}
