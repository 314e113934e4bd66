//! What a job on one ring takes in place of a model's own lines.

use crate::Result;
use ringcheck_base::Fairness;
use ringcheck_model::{ConstValues, Daemon, Instance, Model};

/// What to take in place of a model's own lines.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Who moves in a step.
    pub daemon: Option<Daemon>,
    /// Which infinite executions count.
    pub fairness: Option<Fairness>,
    /// Values for consts, one for each.
    pub set: Vec<ConstValues>,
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
        Ok(model.instantiate(n, &fixed_consts(&self.set, &[n], false)?)?)
    }
}

/// The one value that each of `set` has at all of `sizes`, and with `onwards` at all larger ones.
pub fn fixed_consts(
    set: &[ConstValues],
    sizes: &[usize],
    onwards: bool,
) -> Result<Vec<(String, i64)>> {
    let Some((&first, others)) = sizes.split_first() else {
        return Ok(Vec::new());
    };
    let fixed = |setting: &ConstValues| {
        if onwards {
            admit_in_open_range(setting, first)?;
        }
        let value = setting.value(first)?;
        for &n in others {
            if setting.value(n)? != value {
                let message = "here a const has one value for all the sizes; \
                               write it in the model, as in `const K = n + 1`";
                return Err(setting.refuse(message, n).into());
            }
        }
        Ok((setting.name().to_owned(), value))
    };
    set.iter().map(fixed).collect()
}

/// Refuses a setting that depends on the size, in the range that begins at `n`.
pub(crate) fn admit_in_open_range(setting: &ConstValues, n: usize) -> Result<()> {
    let message = "in an open range, a const has the same values for all sizes; \
                   give --n an upper end";
    match setting.reads_size() {
        true => Err(setting.refuse(message, n).into()),
        false => Ok(()),
    }
}
