//! The search over all small tables, and the argument for all others.

use super::argument::bundle;
use super::known::{self, KnownAlgorithm};
use crate::{Climb, Confirmation, OutsideProof, Reach, VerifiedTable};
use crate::{climb, climb_periodic, period, quick_periodic_states};
use ringcheck_base::{Budget, Limit, Verdict};
use ringcheck_cnf::{BadProblem, Encoding, MAX_STATES, Setting};
use ringcheck_proof::{Certificate, Refutation};

/// How far [`impossibility`] searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Not at all: it gives the symmetry argument alone.
    NoSearch,
    /// As far as is quick, but not past this many states.
    Quick(usize),
    /// Up to this many states: over periodic configurations where they are searched, and otherwise
    /// over all.
    UpTo(usize),
}

impl Default for Thoroughness {
    fn default() -> Self {
        Self::Quick(MAX_STATES)
    }
}

/// Whether any uniform algorithm exists. A search alone is never called impossibility.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Possibility {
    /// The symmetry argument applies.
    Impossible,
    /// The verifier has passed an algorithm.
    Possible,
    /// Neither.
    Unknown,
}

/// The claim is that of impossibility.
impl From<Possibility> for Verdict {
    fn from(possibility: Possibility) -> Self {
        match possibility {
            Possibility::Impossible => Self::Pass,
            Possibility::Possible => Self::Fail,
            Possibility::Unknown => Self::Unknown,
        }
    }
}

/// All that [`impossibility`] learned.
#[derive(Debug)]
pub struct Impossibility {
    /// The question.
    pub setting: Setting,
    /// The period of the symmetry argument, where that applies.
    pub period: Option<usize>,
    /// The search over all configurations, unless it was left out.
    pub whole: Option<Climb>,
    /// The search over the configurations with the period, unless it was left out.
    pub periodic: Option<Climb>,
    /// The table that the search found.
    pub table: Confirmation<VerifiedTable>,
    /// Failing that, a built-in model.
    pub known: Confirmation<KnownAlgorithm>,
    outside: Option<OutsideProof>,
}

/// Decides whether a uniform algorithm exists. `all_configurations` leaves out the periodic search.
pub fn impossibility(
    setting: Setting,
    thoroughness: Thoroughness,
    all_configurations: bool,
    budget: &Budget,
) -> Result<Impossibility, BadProblem> {
    setting.validate()?;
    let period = period(setting.n, setting.k);
    let mut result = Impossibility {
        setting,
        period,
        whole: None,
        periodic: None,
        table: Confirmation::Nothing,
        known: Confirmation::Nothing,
        outside: None,
    };
    let (most, thorough) = match thoroughness {
        Thoroughness::NoSearch => return Ok(result),
        Thoroughness::Quick(most) => (most, false),
        Thoroughness::UpTo(most) => (most, true),
    };
    setting.with_states(most).validate()?;
    let periodic = period.filter(|_| !all_configurations);
    let reach = match periodic {
        None if thorough => Reach::Through(most),
        _ => Reach::Quick(most),
    };
    let whole = result.whole.insert(climb(setting, reach, budget));
    result.periodic = periodic.map(|period| {
        let quick = quick_periodic_states(setting, period);
        let states = if thorough { most } else { quick.min(most) };
        climb_periodic(setting, period, states, budget)
    });
    if let Some(table) = whole.table.clone() {
        assert!(period.is_none(), "a table defies the symmetry argument");
        result.table = VerifiedTable::new(table, setting, budget).map(Some).into();
    } else if period.is_none() {
        result.known = known::algorithm(setting, budget).into();
    }
    Ok(result)
}

impl Impossibility {
    /// Counts an outside solver's proof, which must be about the same setting, among the results.
    pub fn with_outside(self, outside: Option<OutsideProof>) -> Self {
        assert!(
            outside
                .iter()
                .all(|proof| proof.problem().setting == self.setting)
        );
        Self { outside, ..self }
    }

    /// The answer.
    pub fn verdict(&self) -> Possibility {
        if self.period.is_some() {
            Possibility::Impossible
        } else if self.table.passed().is_some() || self.known.passed().is_some() {
            Possibility::Possible
        } else {
            Possibility::Unknown
        }
    }

    /// The outside proof, if it is over `periodic` configurations or, if not, over all.
    pub fn outside(&self, periodic: bool) -> Option<&OutsideProof> {
        let is_periodic = |proof: &OutsideProof| matches!(proof.encoding, Encoding::Periodic(_));
        self.outside
            .as_ref()
            .filter(|proof| is_periodic(proof) == periodic)
    }

    /// The most states that were refuted over `periodic` configurations or, if not, over all.
    pub fn refuted_states(&self, periodic: bool) -> usize {
        let climb = if periodic {
            &self.periodic
        } else {
            &self.whole
        };
        let outside = self
            .outside(periodic)
            .map_or(0, |proof| proof.problem().states);
        climb.as_ref().map_or(0, Climb::refuted_states).max(outside)
    }

    /// The most states that any search refuted.
    pub fn searched_states(&self) -> usize {
        self.refuted_states(false).max(self.refuted_states(true))
    }

    /// Our own refutation of the most states.
    pub fn largest_refutation(&self) -> Option<&Refutation> {
        let refutations = self.climbs().filter_map(|climb| climb.refutation.as_ref());
        refutations.max_by_key(|refutation| refutation.problem.states)
    }

    /// The first limit that was met.
    pub fn limit(&self) -> Option<&Limit> {
        self.climbs()
            .find_map(Climb::limit)
            .or(self.table.limit())
            .or(self.known.limit())
    }

    /// The evidence for all that was proved, if anything was.
    pub fn into_certificate(self) -> Option<Certificate> {
        let climbs = [self.whole, self.periodic].into_iter().flatten();
        let refutations = (climbs.filter_map(|climb| climb.refutation))
            .chain(self.outside.and_then(OutsideProof::into_refutation));
        bundle(self.setting, self.period, self.table.passed(), refutations)
    }

    fn climbs(&self) -> impl Iterator<Item = &Climb> {
        self.whole.iter().chain(&self.periodic)
    }
}
