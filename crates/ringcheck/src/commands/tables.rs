//! What `synthesize` and `impossibility` share: the question, and where the answer goes.

use crate::files::OutputFile;
use crate::flags::one_of;
use crate::terminal;
use ringcheck_base::Fairness;
use ringcheck_cnf::Setting;
use ringcheck_jobs::{Error, Result};
use ringcheck_proof::Certificate;
use ringcheck_report::document::Document;
use ringcheck_report::format::grouped;
use ringcheck_synth::MAX_LISTED;
use std::path::PathBuf;

/// The largest ring. Its factors are found by trial division.
const MAX_N: u64 = 1_000_000_000_000;

/// The flags that say what a table must do.
#[derive(clap::Args)]
pub struct Question {
    /// The number of processes
    #[arg(short, long, value_parser = clap::value_parser!(u64).range(2..=MAX_N))]
    n: u64,

    /// How many processes are privileged in a legitimate configuration
    #[arg(short, long, default_value_t = 2)]
    k: usize,

    /// What the central daemon owes to each process; `strong` is not supported
    #[arg(long, value_name = "F", default_value = "weak",
          value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Fairness,

    /// Forbid moves that change nothing
    #[arg(long)]
    no_stutter: bool,
}

impl Question {
    pub fn setting(&self) -> Result<Setting> {
        let setting = Setting {
            n: usize::try_from(self.n).map_err(Error::input)?,
            k: self.k,
            fairness: self.fairness,
            stutter: !self.no_stutter,
        };
        setting.validate().map_err(Error::input)?;
        Ok(setting)
    }
}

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

    /// Refuses at once to certify a symmetry argument that is too large for it.
    pub fn open_for(&self, Setting { n, k, .. }: Setting) -> Result<Outputs> {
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
