//! The file format that all kinds of certificate share.

use crate::ring::RingCertificate;
use crate::sizes::SizesCertificate;
use crate::{Bundle, Proved, Refutation, Rejection, Symmetry, Unrealizable, WorkingTable, layout};
use ringcheck_base::Budget;
use serde::{Deserialize, Serialize};
use std::fmt;

const FORMAT: &str = "ringcheck-certificate";
const VERSION: u32 = 1;

/// Evidence for one result. `to_string` gives the text of its file.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Certificate {
    /// A model passes, or fails, on one ring.
    Ring(RingCertificate),
    /// A model passes on every ring from some size on.
    Sizes(SizesCertificate),
    /// No uniform algorithm exists, with any number of states.
    Symmetry(Symmetry),
    /// No uniform table works, up to a number of states.
    Refutation(Refutation),
    /// A uniform table works.
    Table(WorkingTable),
    /// No table fills the holes of a model.
    Unrealizable(Unrealizable),
    /// Several results of one search.
    Bundle(Bundle),
}

/// Why a text is not a certificate that this release can read.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    /// It is not JSON, or a field is missing or has the wrong type.
    #[error("not a well-formed certificate: {0}")]
    Json(#[from] serde_json::Error),
    /// It is some other JSON file.
    #[error("not a certificate: its \"format\" must be \"{FORMAT}\"")]
    Format,
    /// It has a version that this release does not know.
    #[error("the certificate has version {0}, and this release reads version {VERSION}")]
    Version(u32),
    /// It has a kind that this release does not know.
    #[error("this release knows no certificate of kind {0:?}")]
    Kind(String),
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(default)]
    format: String,
    version: u32,
    kind: String,
}

#[derive(Serialize)]
struct VersionedFile<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    body: &'a Certificate,
}

impl Certificate {
    /// Reads the text of a certificate file. It does not check the claim.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}');
        // Reading the header on its own keeps the line and column in errors about the body.
        let header: Header = serde_json::from_str(text)?;
        if header.format != FORMAT {
            return Err(ParseError::Format);
        }
        if header.version != VERSION {
            return Err(ParseError::Version(header.version));
        }
        Ok(match header.kind.as_str() {
            "ring" => Self::Ring(serde_json::from_str(text)?),
            "sizes" => Self::Sizes(serde_json::from_str(text)?),
            "symmetry" => Self::Symmetry(serde_json::from_str(text)?),
            "refutation" => Self::Refutation(serde_json::from_str(text)?),
            "table" => Self::Table(serde_json::from_str(text)?),
            "unrealizable" => Self::Unrealizable(serde_json::from_str(text)?),
            "bundle" => Self::Bundle(serde_json::from_str(text)?),
            _ => return Err(ParseError::Kind(header.kind)),
        })
    }

    /// The `kind` field of its file.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Ring(_) => "ring",
            Self::Sizes(_) => "sizes",
            Self::Symmetry(_) => "symmetry",
            Self::Refutation(_) => "refutation",
            Self::Table(_) => "table",
            Self::Unrealizable(_) => "unrealizable",
            Self::Bundle(_) => "bundle",
        }
    }

    /// Confirms the claim from the evidence alone.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        match self {
            Self::Ring(ring) => ring.check(budget),
            Self::Sizes(sizes) => sizes.check(budget),
            Self::Symmetry(symmetry) => symmetry.check(budget),
            Self::Refutation(refutation) => refutation.check(budget),
            Self::Table(table) => table.check(budget),
            Self::Unrealizable(claim) => claim.check(budget),
            Self::Bundle(bundle) => bundle.check(budget),
        }
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            kind: self.kind().into(),
        };
        layout::write(f, &VersionedFile { header, body: self })?;
        writeln!(f)
    }
}
