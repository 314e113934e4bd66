//! The daemons, the properties, and which properties a model asks for.

use crate::syntax::Tree;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// Which privileged processes move in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Daemon {
    /// Any one.
    Central,
    /// Any non-empty set, all reading the old configuration.
    Distributed,
    /// All of them.
    Synchronous,
}

impl Daemon {
    /// Every daemon.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in models, flags and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A claim about a ring, where L is its legitimate set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Property {
    /// Every configuration (in a silent model, every one outside L) has a privileged process.
    NoDeadlock,
    /// Every step from L stays in L.
    Closure,
    /// No permitted infinite execution stays outside L.
    NoLivelock,
    /// Every configuration of L has exactly k tokens.
    Exclusion,
    /// Every permitted infinite execution in L gives each process a token infinitely often.
    Fairness,
    /// No configuration of L has a privileged process.
    Silence,
    /// Every permitted infinite execution in L makes each process `live` infinitely often.
    Liveness,
}

impl Property {
    /// Every property, in the order of reports.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its key in models and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a model states about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The k of `privileges k`.
    pub privileges: Option<usize>,
    /// It has a `legitimate` line. Otherwise L is inferred from `privileges`.
    pub declared_legitimate: bool,
    /// It has a `silent` line.
    pub silent: bool,
    /// It has a `token` line.
    pub has_token: bool,
    /// It has a `live` line.
    pub has_live: bool,
}

impl Spec {
    pub(crate) fn of(tree: &Tree, privileges: Option<usize>) -> Self {
        Self {
            privileges,
            declared_legitimate: tree.legitimate.is_some(),
            silent: tree.silent,
            has_token: tree.token.is_some(),
            has_live: tree.live.is_some(),
        }
    }

    /// The properties that are reported, in order.
    pub fn properties(&self) -> Vec<Property> {
        let reported = |property: &Property| match property {
            Property::NoDeadlock | Property::Closure | Property::NoLivelock => true,
            Property::Exclusion | Property::Fairness => self.privileges.is_some(),
            Property::Silence => self.silent,
            Property::Liveness => self.has_live,
        };
        Property::ALL.iter().copied().filter(reported).collect()
    }
}
