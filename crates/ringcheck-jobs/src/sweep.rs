//! Many verifications of one algorithm.

use crate::case::admits_any;
use crate::{Case, Error, Result, load};
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{Daemon, Instance, Model, limits};
use ringcheck_verify::{Engine, Options};
use std::collections::HashMap;

/// Past this many processes, even to count the configurations for a report would take seconds.
const LARGEST_COUNTED: usize = 100_000;

#[derive(Debug, thiserror::Error)]
#[error("a ring of {0} is far too large to verify; `ringcheck simulate` can run it")]
struct TooLarge(usize);

/// What to take in place of a model's own lines.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Who moves in a step.
    pub daemon: Option<Daemon>,
    /// Which infinite executions count.
    pub fairness: Option<Fairness>,
    /// Values for consts.
    pub set: Vec<(String, i64)>,
}

impl Overrides {
    /// The daemon in force.
    pub fn daemon(&self, model: &Model) -> Daemon {
        self.daemon.unwrap_or(model.daemon())
    }

    /// The fairness in force.
    pub fn fairness(&self, model: &Model) -> Fairness {
        self.fairness.unwrap_or(model.fairness())
    }

    /// The model on a ring of `n`. To fail a `require` is an error.
    pub fn instance(&self, model: &Model, n: usize) -> Result<Instance> {
        Ok(model.instantiate(n, &self.set)?)
    }
}

/// What `ringcheck verify` is asked.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Without one, Kakugawa and Yamashita's algorithm for each size, as published.
    pub model: Option<Model>,
    /// The numbers of processes.
    pub sizes: Vec<usize>,
    /// Each of `sizes` begins an open range.
    pub onwards: bool,
    /// What to take in place of the model's own lines.
    pub overrides: Overrides,
    /// As [`Options::engine`].
    pub engine: Engine,
    /// As [`Options::steps`].
    pub steps: bool,
    /// As [`Options::moves`].
    pub moves: bool,
    /// As [`Options::rounds`].
    pub rounds: bool,
    /// As [`Options::faults`]. Without a measure, it asks for the steps.
    pub faults: Option<usize>,
    /// As [`Options::curve`].
    pub curve: bool,
    /// As [`Options::distances`].
    pub distances: bool,
    /// As [`Options::within`].
    pub within: Option<usize>,
    /// Also make a certificate of each verdict.
    pub certificate: bool,
}

impl Sweep {
    /// A sweep with the model's own lines, the automatic engine, and no extras.
    pub fn new(model: Option<Model>, sizes: impl IntoIterator<Item = usize>) -> Self {
        Self {
            model,
            sizes: sizes.into_iter().collect(),
            onwards: false,
            overrides: Overrides::default(),
            engine: Engine::Auto,
            steps: false,
            moves: false,
            rounds: false,
            faults: None,
            curve: false,
            distances: false,
            within: None,
            certificate: false,
        }
    }

    /// The cases, in order. It is an error if `require` lines rule them all out.
    pub fn cases(&self) -> Result<impl Iterator<Item = Case> + Clone + Send + use<>> {
        if self.onwards {
            self.admit_open_range()?;
        }
        let (sweep, mut published) = (self.clone(), HashMap::new());
        let cases = self.sizes.clone().into_iter().map(move |n| {
            let model = sweep.model.as_ref().unwrap_or_else(|| {
                let builtin = ringcheck_model::paper_model(n);
                (published.entry(builtin.name)).or_insert_with(|| load::parse(builtin))
            });
            sweep.case(model, n)
        });
        // A size that is out of the question is refused before any other is worked on.
        if let Some(case) = (cases.clone()).find(|case| !(2..=LARGEST_COUNTED).contains(&case.n)) {
            if !(2..=limits::PROCESSES).contains(&case.n) {
                case.instantiate()?;
            }
            return Err(Limit::method(TooLarge(case.n)).into());
        }
        admits_any(cases.clone())?;
        Ok(cases)
    }

    fn admit_open_range(&self) -> Result<()> {
        let refusal = match self.engine {
            _ if self.model.is_none() => {
                "the published algorithm differs from size to size; name a model"
            }
            _ if self.steps
                || self.moves
                || self.rounds
                || self.faults.is_some()
                || self.within.is_some() =>
            {
                "the measures grow with n; give --n an upper end"
            }
            Engine::Explicit | Engine::Reduce => {
                "that engine takes one size at a time; leave --engine out"
            }
            Engine::Auto | Engine::AllSizes => return Ok(()),
        };
        Err(Error::input(format!("--n is an open range, but {refusal}")))
    }

    fn case(&self, model: &Model, n: usize) -> Case {
        let options = Options {
            daemon: self.overrides.daemon(model),
            fairness: self.overrides.fairness(model),
            engine: self.engine,
            steps: self.steps || self.faults.is_some() && !self.moves && !self.rounds,
            moves: self.moves,
            rounds: self.rounds,
            faults: self.faults,
            curve: self.curve,
            distances: self.distances,
            within: self.within,
            certificate: self.certificate,
        };
        Case {
            onwards: self.onwards,
            alone: self.sizes.len() == 1,
            ..Case::new(model, n, &self.overrides.set, options)
        }
    }
}
