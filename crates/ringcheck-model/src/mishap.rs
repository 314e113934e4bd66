//! Views that have no outcome, and how that is told.

use crate::diagnostic::PlacedError;
use crate::program::Fault;
use crate::{Diagnostic, Instance, Process, RuleId};

/// Why a view has no outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mishap {
    /// In this rule, or outside the rules.
    Fault(Option<RuleId>, Fault),
    /// The branch's assignment with this index gives a value outside the variable's domain.
    Outside {
        rule: RuleId,
        branch: usize,
        assignment: usize,
        value: i64,
    },
    Negative {
        rule: RuleId,
        branch: usize,
        weight: i64,
    },
    /// All the rule's weights are 0.
    Weightless(RuleId),
    /// Their sum overflows.
    TooHeavy(RuleId),
}

impl Instance {
    #[cold]
    pub(crate) fn explain(
        &self,
        mishap: Mishap,
        process: Process,
        view: [&[i64]; 3],
    ) -> Diagnostic {
        let tree = self.model.tree();
        let statement = |rule| &tree.rules[self.rule_statement(rule)];
        let problem = match mishap {
            Mishap::Fault(None, fault) => fault.problem(tree),
            Mishap::Fault(Some(rule), fault) => {
                let label = format!("in rule {}", self.rule_name(rule));
                fault
                    .problem(tree)
                    .related(statement(rule).name.span, label)
            }
            Mishap::Outside {
                rule,
                branch,
                assignment,
                value,
            } => {
                let assignment = &statement(rule).branches[branch].effect[assignment];
                let message = format!(
                    "rule {} sets `{}` to {value}, outside its domain {}",
                    self.rule_name(rule),
                    assignment.name.text,
                    self.domain(process, assignment.variable)
                );
                PlacedError::new(
                    assignment.name.span.to(tree.span(assignment.value)),
                    message,
                )
                .help("every configuration is initial: guard against this view, or wrap with `%`")
            }
            Mishap::Negative {
                rule,
                branch,
                weight,
            } => {
                let written = statement(rule).branches[branch].weight;
                let message = format!(
                    "rule {} has the negative weight {weight}",
                    self.rule_name(rule)
                );
                PlacedError::new(tree.span(written.expect("it is not 1")), message)
            }
            Mishap::Weightless(rule) => {
                let message = format!("every weight of rule {} is 0", self.rule_name(rule));
                PlacedError::new(statement(rule).name.span, message)
                    .help("some branch must be possible wherever the guard holds")
            }
            Mishap::TooHeavy(rule) => {
                let message = format!(
                    "the weights of rule {} overflow 64 bits together",
                    self.rule_name(rule)
                );
                PlacedError::new(statement(rule).name.span, message)
            }
        };
        let variables = self.variables();
        let [left, own, right] = view.map(|values| {
            let pairs = variables
                .iter()
                .zip(values)
                .map(|(name, value)| format!("{name} = {value}"));
            pairs.collect::<Vec<_>>().join(", ")
        });
        let n = self.n;
        let note = format!(
            "at process {process} of {n}, in the view left ({left}), own ({own}), right ({right})"
        );
        self.model.diagnose(problem.note(note))
    }
}
