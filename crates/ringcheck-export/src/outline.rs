//! What every target needs to know of a ring: its names, in an order that defines before it uses.

use crate::{Refusal, Target, survey};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::syntax::{Form, Id, Reads, Rule, Tree};
use ringcheck_model::{Daemon, Flag, Instance, Obligation, Property, Reach, Spec, StepRelation};

/// An instance that is fit for export.
pub(crate) struct Outline<'a> {
    pub instance: &'a Instance,
    pub tree: &'a Tree,
    pub n: usize,
    pub spec: Spec,
    pub steps: StepRelation,
    /// The fairness that has to be encoded: none where no process waits, which is always fair.
    pub fairness: Fairness,
    /// The least and the greatest value of each node.
    pub bounds: Vec<(i64, i64)>,
    /// Whether it is open that some configuration meets the `assume` lines.
    pub may_be_empty: bool,
    /// The definitions that are used, each after those that it uses.
    definitions: Vec<usize>,
    /// The conditions of the aggregates, ascending.
    terms: Vec<Id>,
    title: String,
}

/// The groups in which names are defined, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    /// Lets that read no variable.
    Fixed,
    /// Lets about one view, which rules may use.
    View,
    /// Lets that use `privileged` or a neighbour's let, the arguments of aggregates, `token` and `live`.
    Privileged,
    /// Lets about the whole ring.
    Whole,
}

impl Level {
    pub fn of(reads: Reads) -> Self {
        match (
            reads.aggregate,
            reads.privileged.or(reads.neighbour),
            reads.view,
        ) {
            (Some(_), ..) => Self::Whole,
            (_, Some(_), _) => Self::Privileged,
            (.., Some(_)) => Self::View,
            _ => Self::Fixed,
        }
    }
}

/// A property's name where a hyphen cannot stand.
pub(crate) fn identifier(property: Property) -> String {
    property.name().replace('-', "_")
}

impl<'a> Outline<'a> {
    pub fn new(
        instance: &'a Instance,
        daemon: Daemon,
        fairness: Fairness,
        target: Target,
    ) -> Result<Self, Refusal> {
        let tree = instance.model().tree();
        let bounds = instance.bounds();
        let used = survey::survey(instance, &bounds, target)?;
        let nodes = || {
            tree.order
                .iter()
                .filter(|&&id| used[id])
                .map(|&id| tree.expressions[id].form)
        };
        // A definition's nodes come before any node that names it.
        let definitions = nodes().filter_map(|form| match form {
            Form::Defined(index) | Form::NeighbourLet(_, index) => Some(index),
            _ => None,
        });
        let terms = nodes().filter_map(|form| match form {
            Form::Aggregate(_, condition) => Some(condition),
            _ => None,
        });
        let (name, n) = (instance.model().name(), instance.n());
        Ok(Self {
            instance,
            tree,
            n,
            spec: instance.spec(),
            steps: daemon.steps(),
            fairness: if daemon.steps().waiting {
                fairness
            } else {
                Fairness::Unfair
            },
            bounds,
            may_be_empty: false,
            definitions: definitions.unique().collect(),
            terms: terms.sorted().collect(),
            title: format!(
                "{name} for n = {n}, daemon {daemon} {fairness}. Exported by ringcheck."
            ),
        })
    }

    /// The lines that open an export. Without `*`, `\` and the control characters, which a model's
    /// texts never have, nothing can open, close or continue a comment in any target.
    pub fn header(&self) -> Vec<String> {
        let model = self.instance.model();
        let texts = [model.summary()]
            .into_iter()
            .chain(model.notes().iter().map(String::as_str));
        let texts = texts
            .filter(|text| !text.is_empty())
            .map(|text| text.replace(['*', '\\'], " "));
        let is_given = |&property: &Property| self.spec.obligations(property) == Some(Vec::new());
        let given = self.spec.properties().into_iter().filter(is_given);
        let given = given.map(|property| {
            format!("{property} holds by the definition of L, and is not checked.")
        });
        let assumed = "If no configuration meets the assumption, every property holds for nothing.";
        let assumed = self.may_be_empty.then(|| assumed.to_owned());
        [self.title.clone()]
            .into_iter()
            .chain(texts)
            .chain(given)
            .chain(assumed)
            .collect()
    }

    /// The properties that are left to check, each with its obligations.
    pub fn claims(&self) -> impl Iterator<Item = (Property, Vec<Obligation>)> {
        let lowered = |&property| Some((property, self.spec.obligations(property)?));
        let claims = Property::ALL.iter().filter_map(lowered);
        claims.filter(|(_, obligations)| !obligations.is_empty())
    }

    pub fn variable(&self, index: usize) -> String {
        format!("var_{}", self.tree.variables[index].name.text)
    }

    pub fn definition(&self, index: usize) -> String {
        let definition = &self.tree.definitions[index];
        let kind = if definition.constant { "const" } else { "let" };
        format!("{kind}_{}", definition.name.text)
    }

    /// The name of an aggregate's condition.
    pub fn term(&self, condition: Id) -> String {
        format!(
            "term_{}",
            self.terms.partition_point(|&term| term < condition) + 1
        )
    }

    /// The consts that are used, and their values.
    pub fn consts(&self) -> Vec<(String, i64)> {
        let consts =
            (0..self.tree.definitions.len()).filter(|&index| self.tree.definitions[index].constant);
        let used: std::collections::HashSet<_> = self.definitions.iter().collect();
        let values = consts
            .zip(self.instance.consts())
            .filter(|(index, _)| used.contains(index));
        values
            .map(|(index, (_, value))| (self.definition(index), value))
            .collect()
    }

    /// The names of one level, and the expressions that they stand for.
    pub fn names(&self, level: Level) -> Vec<(String, Id)> {
        let lets = self
            .definitions
            .iter()
            .map(|&index| (index, &self.tree.definitions[index]));
        let mut names: Vec<_> = lets
            .filter(|(_, d)| !d.constant && Level::of(self.tree.reads[d.value]) == level)
            .map(|(index, definition)| (self.definition(index), definition.value))
            .collect();
        let named = |name: &str, id: Option<Id>| id.map(|id| (name.to_owned(), id));
        if level == Level::Privileged {
            names.extend(self.terms.iter().map(|&term| (self.term(term), term)));
            names.extend(named("token", self.tree.token));
            names.extend(named("live", self.tree.live));
        }
        names
    }

    /// The name of the condition that gives a process `flag`.
    pub fn flag(&self, flag: Flag) -> &'static str {
        match flag {
            Flag::Token if self.spec.has_token => "token",
            Flag::Token | Flag::Privileged => "privileged",
            Flag::Live => "live",
        }
    }

    /// The rules that have a position and a value.
    pub fn rules(&self) -> impl Iterator<Item = (&'a Rule, &'a Reach)> {
        let rules = self.tree.rules.iter().zip(self.instance.reaches());
        rules.filter(|(_, reach)| {
            !reach
                .positions
                .iter()
                .chain(&reach.values)
                .any(|set| set.is_empty())
        })
    }

    /// Each rule with each value of its `for`.
    pub fn expanded_rules(&self) -> Vec<(&'a Rule, &'a Reach, Option<i64>)> {
        let mut expanded = Vec::new();
        for (rule, reach) in self.rules() {
            match &reach.values {
                Some(values) => {
                    expanded.extend(values.values().map(|value| (rule, reach, Some(value))))
                }
                None => expanded.push((rule, reach, None)),
            }
        }
        expanded
    }
}
