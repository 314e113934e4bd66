//! A model on a ring of one size, evaluated a view at a time.

use crate::behaviour::{self, Behaviour};
use crate::diagnostic::PlacedError;
use crate::program::{self, Input};
use crate::syntax::Id;
use crate::{
    Conditions, Diagnostic, Domain, Labels, Local, Model, Probability, Process, Spec, Tables,
    TabulateError, Term, tabulate,
};
use num_bigint::BigUint;
use ringcheck_base::Budget;
use std::collections::BTreeMap;
use std::ops::Range;

/// The values of one process's variables, in declared order.
pub type Values = Vec<i64>;
/// The values of every process.
pub type Configuration = Vec<Values>;

/// A rule of an [`Instance`], with the value of its `for`. They ascend in the order written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub(crate) u32);

/// Why a model has no instance.
#[derive(Clone, Debug, thiserror::Error)]
pub enum InstanceError {
    /// A `require` rules the size or the consts out, or no configuration meets the `assume` lines.
    #[error(transparent)]
    Require(Diagnostic),
    /// The model has an error at this size.
    #[error(transparent)]
    Invalid(Diagnostic),
    /// No ring has this size, or the model has no such const.
    #[error("{0}")]
    Argument(String),
}

/// What a process can do in one view, and what holds there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// Every enabled rule and the values that it leads to, in rule order. A rule that tosses coins
    /// stands here once for each result that can happen.
    pub moves: Vec<(RuleId, Values)>,
    /// What holds there.
    pub labels: Labels,
}

/// The working memory of [`Instance::visit_moves`].
#[derive(Default)]
pub struct Scratch {
    registers: Vec<program::Value>,
    next: Values,
}

/// A variable's domain around the ring.
#[derive(Clone, Debug)]
pub(crate) struct VariableLayout {
    pub whole: Domain,
    /// Disjoint stretches of positions, ascending, and the domain there.
    pub narrowed: Vec<(Range<usize>, Domain)>,
}

/// A rule's name, and the index of the `rule` statement that it came from.
#[derive(Clone, Debug)]
pub(crate) struct RuleOrigin {
    pub name: String,
    pub statement: usize,
}

/// The values of a `rule` statement's `at` and `for`.
#[derive(Clone, Debug)]
pub struct Reach {
    /// The positions that have the rule, if not all.
    pub positions: Option<Domain>,
    /// The values of its `for`, if it has one.
    pub values: Option<Domain>,
}

/// A model with `n` and its consts fixed. Its size does not grow with `n` or with the domains.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) model: Model,
    pub(crate) n: usize,
    pub(crate) spec: Spec,
    pub(crate) consts: Vec<(String, i64)>,
    pub(crate) overrides: Vec<(String, i64)>,
    pub(crate) layouts: Vec<VariableLayout>,
    pub(crate) rules: Vec<RuleOrigin>,
    pub(crate) reaches: Vec<Reach>,
    pub(crate) behaviour: Behaviour,
    pub(crate) conditions: Conditions,
    /// The term that each aggregate in the syntax tree counts.
    pub(crate) aggregates: BTreeMap<Id, Term>,
}

impl Instance {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.n
    }

    /// What the model states about itself.
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// The consts that were overridden.
    pub fn overrides(&self) -> &[(String, i64)] {
        &self.overrides
    }

    /// Every const and its value, in declared order.
    pub fn consts(&self) -> Vec<(String, i64)> {
        self.consts.clone()
    }

    /// Whether nothing depends on a process's position. Unlike [`Tables::is_uniform`] it needs no
    /// tables, and so says no to rules that read the position to no effect.
    pub fn is_uniform(&self) -> bool {
        let reads_position = |operation: &program::Operation| {
            matches!(
                operation,
                program::Operation::Read(Input::Position | Input::At(_))
            )
        };
        self.layouts.iter().all(|layout| layout.narrowed.is_empty())
            && !self.behaviour.program.iter().any(reads_position)
    }

    /// The names of the variables, in declared order.
    pub fn variables(&self) -> Vec<String> {
        let variables = &self.model.tree().variables;
        variables
            .iter()
            .map(|variable| variable.name.text.clone())
            .collect()
    }

    /// A rule's name, with the value of its `for`: `Pick(2)`.
    pub fn rule_name(&self, rule: RuleId) -> &str {
        &self.rules[rule.0 as usize].name
    }

    /// The index in [`Tree::rules`](crate::syntax::Tree::rules) of the statement that gave a rule.
    pub fn rule_statement(&self, rule: RuleId) -> usize {
        self.rules[rule.0 as usize].statement
    }

    /// The reach of each statement in [`Tree::rules`](crate::syntax::Tree::rules).
    pub fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    /// The number of configurations.
    pub fn configurations(&self) -> BigUint {
        let mut powers = BTreeMap::<u64, u32>::new();
        for layout in &self.layouts {
            let mut rest = self.n;
            for (positions, domain) in &layout.narrowed {
                *powers.entry(domain.len()).or_default() += positions.len() as u32;
                rest -= positions.len();
            }
            *powers.entry(layout.whole.len()).or_default() += rest as u32;
        }
        powers
            .into_iter()
            .map(|(base, exponent)| BigUint::from(base).pow(exponent))
            .product()
    }

    /// The number of states of `process`, if it fits.
    pub fn states(&self, process: Process) -> Option<usize> {
        (0..self.layouts.len()).try_fold(1usize, |states, variable| {
            states.checked_mul(self.domain(process, variable).len().try_into().ok()?)
        })
    }

    /// The values that a variable can take at `process`.
    #[inline]
    pub fn domain(&self, process: Process, variable: usize) -> &Domain {
        let VariableLayout { whole, narrowed } = &self.layouts[variable];
        match narrowed.get(narrowed.partition_point(|(positions, _)| positions.end <= process.0)) {
            Some((positions, domain)) if positions.contains(&process.0) => domain,
            _ => whole,
        }
    }

    /// The values that a variable can take where it is not narrowed.
    pub fn whole_domain(&self, variable: usize) -> &Domain {
        &self.layouts[variable].whole
    }

    /// The values of the state `local` at `process`.
    pub fn values(&self, process: Process, local: Local) -> Values {
        let mut rest = u64::from(local.0);
        let mut values = vec![0; self.layouts.len()];
        for (variable, value) in values.iter_mut().enumerate().rev() {
            let domain = self.domain(process, variable);
            *value = domain.get(rest % domain.len());
            rest /= domain.len();
        }
        values
    }

    /// The values of the states `x`, one for each process.
    pub fn configuration(&self, x: &[Local]) -> Configuration {
        let values = |(process, &state)| self.values(process, state);
        Process::enumerate(x).map(values).collect()
    }

    /// The state with these values at `process`, if there is one and its index fits.
    pub fn local(&self, process: Process, values: &[i64]) -> Option<Local> {
        if values.len() != self.layouts.len() {
            return None;
        }
        let index = values
            .iter()
            .enumerate()
            .try_fold(0u64, |index, (variable, &value)| {
                let domain = self.domain(process, variable);
                index
                    .checked_mul(domain.len())?
                    .checked_add(domain.index_of(value)?)
            });
        index?.try_into().ok().map(Local)
    }

    /// The values of the left neighbour, of `process` and of the right neighbour in `x`.
    #[inline]
    pub fn view<'a>(&self, x: &'a [Values], process: Process) -> [&'a [i64]; 3] {
        process.neighbourhood(self.n).map(|member| &x[member][..])
    }

    /// Evaluates the model's expressions in one view. Each slice has a value for every variable.
    pub fn evaluate(&self, process: Process, view: [&[i64]; 3]) -> Result<Evaluation, Diagnostic> {
        let mut moves = Vec::new();
        let visit = |rule, next: &[i64], _| moves.push((rule, next.to_vec()));
        let labels = self.visit_moves(process, view, &mut Scratch::default(), visit)?;
        Ok(Evaluation { moves, labels })
    }

    /// The labels of every process in `configuration`, which must be one of this ring.
    pub fn labels(&self, configuration: &Configuration) -> Result<Vec<Labels>, Diagnostic> {
        let scratch = &mut Scratch::default();
        let labels = |process: Process| {
            let view = self.view(configuration, process);
            self.visit_moves(process, view, scratch, |_, _, _| {})
        };
        Process::all(self.n).map(labels).collect()
    }

    /// [`Self::evaluate`] without allocating: `visit` gets each enabled rule, its next values, and
    /// their probability.
    pub fn visit_moves(
        &self,
        process: Process,
        view: [&[i64]; 3],
        scratch: &mut Scratch,
        visit: impl FnMut(RuleId, &[i64], Probability),
    ) -> Result<Labels, Diagnostic> {
        let Scratch { registers, next } = scratch;
        program::run_in(registers, &self.behaviour.program, |input| match *input {
            Input::Variable(side, variable) => view[side as usize][variable],
            _ => behaviour::at_position(input, process).expect("a view has no counts"),
        });
        let domain = |variable| self.domain(process, variable);
        self.behaviour
            .interpret(registers, view[1], domain, next, visit)
            .map_err(|mishap| self.explain(mishap, process, view))
    }

    /// The ring conditions.
    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// The error for a ring in which no configuration meets the `assume` lines.
    pub fn unmet_assumption(&self) -> InstanceError {
        let (tree, n) = (self.model.tree(), self.n);
        let message = format!("no configuration of {n} processes meets the `assume` lines");
        let problem = PlacedError::new(tree.span(tree.assumptions[0]), message);
        InstanceError::Require(self.model.diagnose(problem))
    }

    /// Evaluates every view that can occur, in the current rayon pool.
    pub fn tabulate(&self, budget: &Budget) -> Result<Tables, TabulateError> {
        tabulate::tabulate(self, budget)
    }

    /// The same, if they have a few kinds and at most so many `views`, and none of those has a fault.
    /// The views of a very long model count several times.
    pub fn small_tables(&self, views: usize, budget: &Budget) -> Option<Tables> {
        tabulate::small(self, views, budget)
    }
}
