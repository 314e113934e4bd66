//! Many verifications of one algorithm.

use crate::case::admits_any;
use crate::overrides::admit_in_open_range;
use crate::{Case, Error, Result, load};
use itertools::{Itertools, iproduct};
use ringcheck_base::{Fairness, Limit};
use ringcheck_model::{ConstValues, Daemon, Model, limits};
use ringcheck_verify::{Engine, Options};
use std::collections::HashMap;
use std::hash::Hash;

/// Past this many processes, even to count the configurations for a report would take seconds.
const LARGEST_COUNTED: usize = 100_000;
/// The cases of one sweep.
const MOST_CASES: u64 = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("a ring of {0} is far too large to verify; `ringcheck simulate` can run it")]
struct SweepTooLarge(usize);

/// What `ringcheck verify` is asked: every combination of a size, a daemon, a fairness and a value
/// for each const that is set.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// It cannot be changed, as `options` start from its own lines.
    model: Option<Model>,
    /// The numbers of processes.
    pub sizes: Vec<usize>,
    /// Each of `sizes` begins an open range.
    pub onwards: bool,
    /// The daemons, or none for that of `options`.
    pub daemons: Vec<Daemon>,
    /// The fairnesses, or none for that of `options`.
    pub fairnesses: Vec<Fairness>,
    /// The values of consts. A size at which one has no value has no case.
    pub set: Vec<ConstValues>,
    /// How each case is verified.
    pub options: Options,
}

impl Sweep {
    /// A sweep with the model's own lines, the automatic engine, and no extras. Without a model, it
    /// is of Kakugawa and Yamashita's algorithm for each size, as published.
    pub fn new(model: Option<Model>, sizes: impl IntoIterator<Item = usize>) -> Self {
        // The published algorithms for all sizes name the same daemon.
        let published = || load::parse(ringcheck_model::paper_model(2));
        Self {
            options: Options::for_model(&model.clone().unwrap_or_else(published)),
            model,
            sizes: sizes.into_iter().collect(),
            onwards: false,
            daemons: Vec::new(),
            fairnesses: Vec::new(),
            set: Vec::new(),
        }
    }

    /// The model that was given.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The cases, by size, then daemon, then fairness, then each const in turn. It is an error if
    /// there are more than 10,000, or if `require` lines rule them all out.
    pub fn cases(&self) -> Result<Vec<Case>> {
        if self.onwards {
            self.admit_open_range()?;
        }
        let (mut cases, mut published) = (Vec::new(), HashMap::new());
        for &n in &self.sizes {
            let model = self.model.as_ref().unwrap_or_else(|| {
                let builtin = ringcheck_model::paper_model(n);
                (published.entry(builtin.name)).or_insert_with(|| load::parse(builtin))
            });
            // A size that is out of the question is refused before any other is worked on.
            if !(2..=limits::PROCESSES).contains(&n) {
                model.instantiate(n, &[])?;
            } else if n > LARGEST_COUNTED {
                return Err(Limit::method(SweepTooLarge(n)).into());
            }
            self.add_cases(model, n, &mut cases)?;
        }
        match &mut cases[..] {
            [] => self.admit_no_case()?,
            [only] => only.alone = true,
            _ => {}
        }
        admits_any(cases.iter().cloned())?;
        Ok(cases)
    }

    fn add_cases(&self, model: &Model, n: usize, cases: &mut Vec<Case>) -> Result<()> {
        let daemons = or_own(&self.daemons, self.options.daemon);
        let fairnesses = or_own(&self.fairnesses, self.options.fairness);
        let domains: Vec<_> = self.set.iter().map(|it| it.values(n)).try_collect()?;
        let schedules = (daemons.len() * fairnesses.len()) as u64;
        let count = domains.iter().map(|domain| domain.len());
        match count.fold(schedules, u64::saturating_mul) {
            0 => return Ok(()),
            count if count <= MOST_CASES - cases.len() as u64 => {}
            _ => {
                return Err(Error::input(format!(
                    "a sweep has at most {MOST_CASES} cases; split this one over several commands"
                )));
            }
        }
        let values = self.set.iter().zip(&domains).map(|(setting, domain)| {
            let named = |value| (setting.name().to_owned(), value);
            domain.values().map(named).collect_vec()
        });
        let sets = values.multi_cartesian_product().collect_vec();
        for (daemon, &fairness, set) in iproduct!(daemons, &fairnesses, &sets) {
            let options = Options {
                daemon,
                fairness,
                ..self.options
            };
            cases.push(Case {
                onwards: self.onwards,
                ..Case::new(model, n, set, options)
            });
        }
        Ok(())
    }

    /// Blames the const that has no value, unless there is no size.
    fn admit_no_case(&self) -> Result<()> {
        for (&n, setting) in iproduct!(&self.sizes, &self.set) {
            if setting.values(n)?.is_empty() {
                let message = "this set is empty; a range goes upwards";
                return Err(setting.refuse(message, n).into());
            }
        }
        Ok(())
    }

    fn admit_open_range(&self) -> Result<()> {
        for (&n, setting) in iproduct!(&self.sizes, &self.set) {
            admit_in_open_range(setting, n)?;
        }
        let refusal = match self.options.engine {
            _ if self.model.is_none() => {
                "the published algorithm differs from size to size; name a model"
            }
            _ if self.options.measures().next().is_some() || self.options.within.is_some() => {
                "the measures grow with n; give --n an upper end"
            }
            Engine::Explicit | Engine::Reduce => {
                "that engine takes one size at a time; leave --engine out"
            }
            Engine::Auto | Engine::AllSizes => return Ok(()),
        };
        Err(Error::input(format!("--n is an open range, but {refusal}")))
    }
}

/// Each of `listed` once, or else just `own`.
fn or_own<T: Copy + Eq + Hash>(listed: &[T], own: T) -> Vec<T> {
    match listed {
        [] => vec![own],
        _ => listed.iter().copied().unique().collect(),
    }
}
