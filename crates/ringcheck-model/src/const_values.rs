//! The values that a const is given from outside the model, as in `K=2..n+2`.

use crate::diagnostic::{PlacedError, SourceText};
use crate::program::{self, Input, Operation};
use crate::syntax::{Form, Id, Name, Set, Tree};
use crate::{Diagnostic, Domain, check, parser};
use std::str::FromStr;
use std::sync::Arc;

/// A const's name, and a set of the language in which `n` may stand. The braces may be left out.
///
/// ```
/// let setting: ringcheck_model::ConstValues = "K=2,n..n+1".parse()?;
/// assert_eq!(setting.name(), "K");
/// assert!(setting.values(5)?.values().eq([2, 5, 6]));
/// # Ok::<(), ringcheck_model::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConstValues(Arc<ConstSetting>);

#[derive(Debug)]
struct ConstSetting {
    source: Arc<SourceText>,
    name: Name,
    set: Set,
    tree: Tree,
    /// One operation for each node. The only input is `n`.
    program: Vec<Operation>,
}

impl FromStr for ConstValues {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let source = Arc::new(SourceText {
            origin: "--set".to_owned(),
            text: text.to_owned(),
        });
        Self::parse(&source).map_err(|problem| problem.within(&source))
    }
}

impl ConstValues {
    fn parse(source: &Arc<SourceText>) -> Result<Self, PlacedError> {
        let (name, set, tree) = parser::setting(&source.text)?;
        let operation = |id: Id| match tree.expressions[id].form {
            Form::Size => Ok(Operation::Read(Input::Position)),
            form => Operation::of(form, id, |operand| operand).ok_or_else(|| {
                PlacedError::new(tree.span(id), "these values use only numbers and `n`")
            }),
        };
        let program = (0..tree.expressions.len()).map(operation);
        let program = program.collect::<Result<_, _>>()?;
        check::numbers(&tree, &set)?;
        Ok(Self(Arc::new(ConstSetting {
            source: source.clone(),
            name,
            set,
            tree,
            program,
        })))
    }

    /// The name of the const.
    pub fn name(&self) -> &str {
        &self.0.name.text
    }

    /// Whether `n` stands in it.
    pub fn reads_size(&self) -> bool {
        (self.0.tree.expressions.iter()).any(|node| node.form == Form::Size)
    }

    /// The values on a ring of `n`. There may be none.
    pub fn values(&self, n: usize) -> Result<Domain, Diagnostic> {
        let registers = program::run(&self.0.program, |_| n as i64);
        let number = |id: Id| registers[id].map_err(|fault| fault.problem(&self.0.tree));
        let ends = |&(low, high): &(Id, Id)| Ok((number(low)?, number(high)?));
        let ranges = self.0.set.ranges.iter().map(ends);
        let ranges = (ranges.collect::<Result<_, _>>()).map_err(|it| self.diagnose(it, n))?;
        Domain::union(ranges).ok_or_else(|| self.refuse("a set has fewer than 2^64 values", n))
    }

    /// The one value on a ring of `n`, for a job that cannot sweep.
    pub fn value(&self, n: usize) -> Result<i64, Diagnostic> {
        match self.values(n)? {
            values if values.len() == 1 => Ok(values.get(0)),
            values => {
                let message = format!(
                    "only `verify` takes a set; give {} one value, not {}",
                    self.name(),
                    values.len()
                );
                Err(self.refuse(&message, n))
            }
        }
    }

    /// An error that points at the values.
    pub fn refuse(&self, message: &str, n: usize) -> Diagnostic {
        self.diagnose(PlacedError::new(self.0.set.span, message), n)
    }

    fn diagnose(&self, problem: PlacedError, n: usize) -> Diagnostic {
        match self.reads_size() {
            true => problem.note(format!("with n = {n}")),
            false => problem,
        }
        .within(&self.0.source)
    }
}
