//! The properties: which of them a model asks for, and what each obliges an engine to show.

use crate::syntax::Tree;
use crate::{Count, Daemon, Flag, Forbidden, Obligation, Region};
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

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
    /// Every permitted execution in L gives each process a token infinitely often.
    Fairness,
    /// No configuration of L has a privileged process.
    Silence,
    /// Every permitted execution in L makes each process `live` infinitely often.
    Liveness,
    /// No step leaves the configurations that meet the `assume` lines.
    Assumption,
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
    /// L is the [`target`](crate::Conditions::target) itself. Otherwise it is inferred: it is the
    /// largest closed set within the target.
    pub declared_legitimate: bool,
    /// It has an `eventually` line.
    pub eventually: bool,
    /// It has a `silent` line.
    pub silent: bool,
    /// It has a `token` line.
    pub has_token: bool,
    /// It has a `live` line.
    pub has_live: bool,
    /// It has an `assume` line.
    pub assumes: bool,
    /// A rule has weighted branches or a `random`.
    pub coins: bool,
}

impl Spec {
    pub(crate) fn of(tree: &Tree, privileges: Option<usize>) -> Self {
        let eventually = tree.eventually.is_some();
        Self {
            privileges,
            declared_legitimate: tree.legitimate.is_some() || eventually && tree.silent,
            eventually,
            silent: tree.silent,
            has_token: tree.token.is_some(),
            has_live: tree.live.is_some(),
            assumes: !tree.assumptions.is_empty(),
            coins: tree.has_coins(),
        }
    }

    /// The k of `privileges` may depend on n, so here 1 stands for it. That leaves no property out.
    pub fn at_any_size(tree: &Tree) -> Self {
        Self::of(tree, tree.privileges.map(|_| 1))
    }

    /// What the [`target`](crate::Conditions::target) asks beside the condition that is written.
    pub(crate) fn count_in_target(&self) -> Option<Count> {
        if self.declared_legitimate {
            return self.eventually.then_some(Count::TERMINAL);
        }
        Some(Count {
            flag: Flag::Token,
            number: self.privileges?,
            equal: true,
        })
    }

    /// Whether chance has a say under `daemon`. [`Obligation::NoLoop`] is then about end components,
    /// and an engine that takes every move for a choice of the daemon's would be wrong to refute it.
    pub fn by_chance(&self, daemon: Daemon) -> bool {
        self.coins || daemon == Daemon::Random
    }

    /// The properties that are reported, in order.
    pub fn properties(&self) -> Vec<Property> {
        let reported = |property: &Property| self.obligations(*property).is_some();
        Property::ALL.iter().copied().filter(reported).collect()
    }

    /// The lowering: `property` holds exactly when all these do. There are none if it holds by
    /// construction, and the result is `None` if the model does not ask for it.
    pub fn obligations(&self, property: Property) -> Option<Vec<Obligation>> {
        use Region::{Anywhere, Illegitimate, Legitimate};
        let none = |set| Obligation::Empty(Forbidden::Configurations(set));
        let closed = |region| Obligation::Empty(Forbidden::StepsOutOf(region));
        let other_than = |flag, number| Count {
            flag,
            number,
            equal: false,
        };
        // An inferred L is closed, and has k tokens throughout, by its definition.
        let if_declared =
            |obligation| Vec::from_iter(self.declared_legitimate.then_some(obligation));
        // An execution of a silent ring that ends stays in its last configuration for ever.
        let again_and_again = |flag| {
            let stopped = none(Legitimate.with(Count::TERMINAL).starving(flag));
            let looping = Obligation::NoLoop(Legitimate.whole().starving(flag));
            Vec::from_iter(self.silent.then_some(stopped).into_iter().chain([looping]))
        };
        match property {
            Property::NoDeadlock => {
                let region = if self.silent { Illegitimate } else { Anywhere };
                Some(vec![none(region.with(Count::TERMINAL))])
            }
            Property::Closure => Some(if_declared(closed(Legitimate))),
            Property::NoLivelock => Some(vec![Obligation::NoLoop(Illegitimate.whole())]),
            Property::Exclusion => self
                .privileges
                .map(|k| if_declared(none(Legitimate.with(other_than(Flag::Token, k))))),
            Property::Fairness => (self.privileges? > 0).then(|| again_and_again(Flag::Token)),
            Property::Silence => self
                .silent
                .then(|| vec![none(Legitimate.with(other_than(Flag::Privileged, 0)))]),
            Property::Liveness => self.has_live.then(|| again_and_again(Flag::Live)),
            Property::Assumption => self.assumes.then(|| vec![closed(Anywhere)]),
        }
    }
}
