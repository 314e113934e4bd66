//! What `synthesize` and `impossibility` share: where the answer goes.

use crate::files::OutputFile;
use crate::terminal;
use ringcheck_cnf::Setting;
use ringcheck_jobs::{Error, Result};
use ringcheck_proof::Certificate;
use ringcheck_report::document::Document;
use ringcheck_report::format::grouped;
use ringcheck_synth::MAX_LISTED;
use std::path::PathBuf;

/// The largest ring. Its factors are found by trial division.
pub const MAX_N: u64 = 1_000_000_000_000;

/// The flags that say where the answer goes.
#[derive(clap::Args)]
pub struct Destinations {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Write a report, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write the evidence, for `ringcheck check-proof`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

/// The destinations, known to be writable.
pub struct Outputs {
    pub json: bool,
    html: Option<OutputFile>,
    certificate: Option<OutputFile>,
}

impl Destinations {
    pub fn open(&self) -> Result<Outputs> {
        Ok(Outputs {
            json: self.json,
            html: OutputFile::optional(self.html.as_deref())?,
            certificate: OutputFile::optional(self.certificate.as_deref())?,
        })
    }

    /// Refuses at once a wrong setting, or to certify a symmetry argument that is too large for it.
    pub fn open_for(&self, setting @ Setting { n, k, .. }: Setting) -> Result<Outputs> {
        setting.validate().map_err(Error::input)?;
        if self.certificate.is_some() && n > MAX_LISTED && ringcheck_synth::period(n, k).is_some() {
            let most = grouped(MAX_LISTED);
            return Err(Error::input(format!(
                "a certificate lists every process, and takes at most {most}"
            )));
        }
        self.open()
    }
}

impl Outputs {
    pub fn wants_certificate(&self) -> bool {
        self.certificate.is_some()
    }

    /// Writes the page and the certificate, and gives a sentence on each.
    pub fn write(
        &self,
        document: &Document,
        certificate: Option<Certificate>,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if let Some(file) = &self.html {
            file.write(&document.page())?;
            notes.push(format!("The report is in {}.", file.path().display()));
        }
        if let Some(file) = &self.certificate {
            let path = file.path().display();
            match certificate {
                Some(certificate) => {
                    file.write_with(|out| write!(out, "{certificate}"))?;
                    notes.push(format!("The certificate is in {path}."));
                }
                None => terminal::warn(format!(
                    "there is nothing to certify, so {path} was not written"
                )),
            }
        }
        Ok(notes)
    }
}
