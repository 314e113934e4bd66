//! Writes a ring as Promela, SMV, TLA+ or PRISM, so that another checker can confirm a verdict.
//!
//! An export is translated from the model's text, not from ringcheck's tables or results. It keeps
//! the model's names, each behind a prefix that tells its kind and keeps it clear of reserved words.

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($text:expr) => {
        $text.push('\n')
    };
    ($text:expr, $($format:tt)+) => {{
        $text.push_str(&format!($($format)+));
        $text.push('\n');
    }};
}

mod assumption;
mod claims;
mod expression;
mod outline;
mod prism;
mod promela;
mod refusal;
mod smv;
mod survey;
mod tla;

pub use refusal::Refusal;

use outline::Outline;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Instance, InstanceError, TabulateError};
use strum::{IntoStaticStr, VariantArray};

/// A language to export to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Target {
    /// For SPIN.
    Promela,
    /// For NuSMV and nuXmv.
    Smv,
    /// For TLC.
    Tla,
    /// For PRISM and Storm. It alone has coins.
    Prism,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in flags.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why there is no export.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    /// The model has an error, or is too large to be checked for one.
    #[error(transparent)]
    Tabulate(#[from] TabulateError),
    /// No configuration meets the `assume` lines.
    #[error(transparent)]
    Instance(#[from] InstanceError),
    /// The target cannot express it, for this reason.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// The text of `instance` in `target`, with its properties and the commands that check them.
pub fn export(
    instance: &Instance,
    daemon: Daemon,
    fairness: Fairness,
    target: Target,
    budget: &Budget,
) -> Result<String, ExportError> {
    if instance.spec().by_chance(daemon) && target != Target::Prism {
        return Err(Refusal::Chance.into());
    }
    let mut ring = Outline::new(instance, daemon, fairness, target)?;
    // The targets would wrap around, or block, where the model has an error.
    let tables = instance.tabulate(budget)?;
    ring.may_be_empty = !assumption::is_met(instance, budget)?;
    Ok(match target {
        Target::Promela => promela::write(&ring)?,
        Target::Smv => smv::write(&ring)?,
        Target::Prism => prism::write(&ring, daemon, &tables)?,
        Target::Tla => tla::write(&ring),
    })
}
