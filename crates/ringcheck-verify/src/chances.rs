//! The measures of a ring in which chance has a say.

use crate::Job;
use ringcheck_base::Limit;
use ringcheck_chance::{ExpectedSteps, Interval};

/// How soon the legitimate set is reached, from the worst start and under the worst daemon, with
/// fairness ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chances {
    /// The expected steps. They stand in for the worst-case steps where chance has a say.
    pub expected: Option<ExpectedSteps>,
    /// The probability of getting there [`within`](crate::Options::within) so many steps.
    pub within: Option<Result<Interval, Limit>>,
    /// The same after 0, 1, 2, ... steps, if that or the curve was asked for.
    pub curve: Vec<Interval>,
}

impl Chances {
    /// What `job` asks for, none of it known because of `limit`.
    pub(crate) fn unknown(job: &Job, limit: &Limit) -> Self {
        let expected = job.options.steps && job.by_chance();
        Self {
            expected: expected.then(|| ExpectedSteps::Unknown(limit.clone(), None)),
            within: job.options.within.map(|_| Err(limit.clone())),
            curve: Vec::new(),
        }
    }

    /// Each measure that is unknown, in words, and why it is.
    pub fn open(&self) -> impl Iterator<Item = (&'static str, &Limit)> {
        let expected = match &self.expected {
            Some(ExpectedSteps::Unknown(limit, _)) => Some(("expected steps", limit)),
            _ => None,
        };
        let within = self
            .within
            .as_ref()
            .and_then(|within| within.as_ref().err());
        let within = within.map(|limit| ("the chance of having stabilized", limit));
        expected.into_iter().chain(within)
    }

    /// Changes the reason of each measure that is unknown.
    pub fn explain(&mut self, reason: impl Fn(&Limit) -> Limit) {
        if let Some(ExpectedSteps::Unknown(why, _)) = &mut self.expected {
            *why = reason(why);
        }
        if let Some(Err(why)) = &mut self.within {
            *why = reason(why);
        }
    }
}

impl Job<'_> {
    /// Whether the rules toss coins, or the daemon does.
    pub(crate) fn by_chance(&self) -> bool {
        self.instance.spec().by_chance(self.options.daemon)
    }
}
