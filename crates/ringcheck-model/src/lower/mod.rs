//! Fixes `n` and the consts of a model, and turns its expressions into programs.

mod coins;
mod conditions;
mod holes;

use crate::behaviour::{Behaviour, LabelRegisters, RuleRegisters};
use crate::diagnostic::PlacedError;
use crate::instance::{Reach, RuleOrigin, VariableLayout};
use crate::interval::ValueBounds;
use crate::program::{Input, Operation, ProgramBuilder, Register};
use crate::syntax::{Binary, Form, Id, Narrowing, Rule, Set, Tree};
use crate::{Domain, Instance, InstanceError, Model, RuleId, Spec, closest, limits};
use hashbrown::HashMap;

pub(crate) fn instantiate(
    model: &Model,
    n: usize,
    set: &[(String, i64)],
) -> Result<Instance, InstanceError> {
    if !(2..=limits::PROCESSES).contains(&n) {
        let message = format!(
            "a ring has from 2 to {} processes, not {n}",
            limits::PROCESSES
        );
        return Err(InstanceError::Argument(message));
    }
    let tree = model.tree();
    let mut lowering = Lowering {
        tree,
        n,
        overrides: overrides(model, set).map_err(InstanceError::Argument)?,
        builder: ProgramBuilder::default(),
        registers: vec![None; tree.expressions.len()],
        parameter: None,
        drawn: vec![None; tree.draws.len()],
        bounds: Vec::new(),
        expanded: 0,
        privileged: None,
        counted: Vec::new(),
        values: Vec::new(),
    };
    lowering.lower(tree.order.iter().copied());
    let setting = lowering.setting();
    let diagnose = |problem: PlacedError| model.diagnose(problem.note(format!("with {setting}")));
    // A size that the model rules out is not blamed for the errors that it would cause.
    if let Some(&unmet) = tree
        .requirements
        .iter()
        .find(|&&id| lowering.number(id) == Ok(0))
    {
        let span = tree.span(unmet);
        let condition: Vec<_> = model.source()[span.range()].split_whitespace().collect();
        let message = format!("{} requires {}", model.name(), condition.join(" "));
        return Err(InstanceError::Require(diagnose(PlacedError::new(
            span, message,
        ))));
    }
    lowering
        .finish(model, set)
        .map_err(|problem| InstanceError::Invalid(diagnose(problem)))
}

/// The value that `set` gives to each definition.
pub(crate) fn overrides(model: &Model, set: &[(String, i64)]) -> Result<Vec<Option<i64>>, String> {
    let definitions = &model.tree().definitions;
    let consts = || {
        let consts = definitions.iter().enumerate().filter(|(_, d)| d.constant);
        consts.map(|(index, definition)| (definition.name.text.as_str(), index))
    };
    let indices: HashMap<_, _> = consts().collect();
    let mut overrides = vec![None; definitions.len()];
    for (name, value) in set {
        let Some(&index) = indices.get(name.as_str()) else {
            let names: Vec<_> = consts().map(|(name, _)| name).collect();
            let hint = match closest(name, names.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if names.is_empty() => "it has none".to_owned(),
                None => format!("it has {}", names.join(", ")),
            };
            return Err(format!(
                "{} has no const `{}`; {hint}",
                model.name(),
                name.escape_debug()
            ));
        };
        if overrides[index].replace(*value).is_some() {
            return Err(format!("the const `{name}` is set twice"));
        }
    }
    Ok(overrides)
}

struct Lowering<'a> {
    tree: &'a Tree,
    n: usize,
    overrides: Vec<Option<i64>>,
    builder: ProgramBuilder,
    /// The register of each node, once all that it uses is known.
    registers: Vec<Option<Register>>,
    parameter: Option<i64>,
    /// The value of each `random`, in the way of falling that is being lowered.
    drawn: Vec<Option<Register>>,
    /// The values that the first registers can have.
    bounds: Vec<ValueBounds>,
    /// The operations that `for` and `random` have expanded to.
    expanded: usize,
    privileged: Option<Register>,
    /// What the aggregates count, the first [`limits::TERMS`] + 1 of them.
    counted: Vec<conditions::Counted>,
    /// The registers of the [`Labels::values`](crate::Labels::values).
    values: Vec<Register>,
}

impl Lowering<'_> {
    /// Gives a register to each of `nodes` that does not wait for a `for` value, a coin or `privileged`.
    fn lower(&mut self, nodes: impl Iterator<Item = Id>) {
        for id in nodes {
            self.registers[id] = self.node(id);
        }
    }

    fn node(&mut self, id: Id) -> Option<Register> {
        if self
            .tree
            .operands(id)
            .any(|operand| self.registers[operand].is_none())
        {
            return None;
        }
        let form = self.tree.expressions[id].form;
        Some(match form {
            Form::Size => self.builder.number(self.n as i64),
            Form::Parameter => self.builder.number(self.parameter?),
            Form::Random(index) => self.drawn[index]?,
            Form::Privileged => self.privileged?,
            Form::Position => self.builder.add(Operation::Read(Input::Position)),
            Form::Variable(side, variable) => self
                .builder
                .add(Operation::Read(Input::Variable(side, variable))),
            Form::Defined(index) => self.definition(index),
            Form::NeighbourPrivileged(side) => self.label(side, self.privileged?),
            Form::NeighbourLet(side, index) => {
                let value = self.definition(index);
                self.label(side, value)
            }
            Form::Aggregate(aggregate, argument) => {
                self.aggregate(aggregate, self.register(argument))
            }
            _ => self
                .builder
                .add(Operation::of(form, id, |operand| self.register(operand))?),
        })
    }

    fn register(&self, id: Id) -> Register {
        self.registers[id].expect("nodes are lowered before they are used")
    }

    fn definition(&mut self, index: usize) -> Register {
        match self.overrides[index] {
            Some(value) => self.builder.number(value),
            None => self.register(self.tree.definitions[index].value),
        }
    }

    /// The value of a node that reads only `n` and consts.
    fn number(&self, id: Id) -> Result<i64, PlacedError> {
        let value = self
            .builder
            .known(self.register(id))
            .expect("the checker saw that it is fixed");
        value.map_err(|fault| fault.problem(self.tree))
    }

    fn consts(&self) -> impl Iterator<Item = Result<(String, i64), PlacedError>> {
        let definitions = self.tree.definitions.iter().zip(&self.overrides);
        definitions
            .filter(|(definition, _)| definition.constant)
            .map(|(definition, given)| {
                let value = given.map_or_else(|| self.number(definition.value), Ok)?;
                Ok((definition.name.text.clone(), value))
            })
    }

    /// `n = 5, K = 3`
    fn setting(&self) -> String {
        let consts = self
            .consts()
            .flatten()
            .map(|(name, value)| format!(", {name} = {value}"));
        format!("n = {}{}", self.n, consts.collect::<String>())
    }

    fn set(&self, set: &Set) -> Result<Domain, PlacedError> {
        let ends = |&(low, high): &(Id, Id)| Ok((self.number(low)?, self.number(high)?));
        let ranges = set
            .ranges
            .iter()
            .map(ends)
            .collect::<Result<_, PlacedError>>()?;
        Domain::union(ranges)
            .ok_or_else(|| PlacedError::new(set.span, "a set has fewer than 2^64 values"))
    }

    fn domain(&self, set: &Set) -> Result<Domain, PlacedError> {
        let domain = self.set(set)?;
        if domain.is_empty() {
            return Err(PlacedError::new(set.span, "this domain is empty")
                .help("a range goes upwards; rule out sizes that are too small with `require`"));
        }
        Ok(domain)
    }

    fn positions(&self, set: &Set) -> Result<Domain, PlacedError> {
        let positions = self.set(set)?;
        let mut ends = positions.ranges().flat_map(|(low, high)| [low, high]);
        if let Some(outside) = ends.find(|end| !(0..self.n as i64).contains(end)) {
            return Err(
                PlacedError::new(set.span, format!("the ring has no position {outside}"))
                    .help("positions run from 0 to n-1"),
            );
        }
        drop(ends);
        Ok(positions)
    }

    fn layout(&self, variable: usize) -> Result<VariableLayout, PlacedError> {
        let whole = self.domain(&self.tree.variables[variable].domain)?;
        let mut narrowed: Vec<(usize, usize, Domain, &Narrowing)> = Vec::new();
        for narrowing in self
            .tree
            .narrowings
            .iter()
            .filter(|n| n.variable == variable)
        {
            let positions = self.positions(&narrowing.at)?;
            if positions.is_empty() {
                continue;
            }
            let domain = self.domain(&narrowing.domain)?;
            if !whole.includes(&domain) {
                let message = format!(
                    "{domain} is not within {whole}, the domain of `{}`",
                    narrowing.name.text
                );
                return Err(PlacedError::new(narrowing.domain.span, message)
                    .help("`at` can only narrow a domain"));
            }
            let ranges = positions.ranges();
            narrowed.extend(
                ranges.map(|(low, high)| (low as usize, high as usize, domain.clone(), narrowing)),
            );
        }
        narrowed.sort_by_key(|&(first, ..)| first);
        if let Some([(.., earlier), (position, .., later)]) =
            narrowed.array_windows().find(|[a, b]| b.0 <= a.1)
        {
            let message = format!(
                "`{}` is narrowed twice at position {position}",
                later.name.text
            );
            return Err(
                PlacedError::new(later.at.span, message).related(earlier.at.span, "also here")
            );
        }
        let narrowed = narrowed
            .into_iter()
            .map(|(first, last, domain, _)| (first..last + 1, domain));
        Ok(VariableLayout {
            whole,
            narrowed: narrowed.collect(),
        })
    }

    fn reach(&self, rule: &Rule) -> Result<Reach, PlacedError> {
        let positions = rule.at.as_ref().map(|at| self.positions(at)).transpose()?;
        Ok(Reach {
            positions: positions.filter(|positions| positions.len() < self.n as u64),
            values: rule
                .parameter
                .as_ref()
                .map(|(_, values)| self.set(values))
                .transpose()?,
        })
    }

    /// Allows for more `operations` in copies of `rule`.
    fn expand(&mut self, rule: &Rule, operations: usize) -> Result<(), PlacedError> {
        self.expanded = self.expanded.saturating_add(operations);
        if self.expanded > limits::EXPANSION {
            let message = format!(
                "the rules with `for` or `random` expand to more than {} operations",
                limits::EXPANSION
            );
            return Err(PlacedError::new(rule.name.span, message));
        }
        Ok(())
    }

    /// The rules with their `for`s expanded, and where each came from.
    fn actions(
        &mut self,
        reaches: &[Reach],
        layouts: &[VariableLayout],
    ) -> Result<(Vec<RuleRegisters>, Vec<RuleOrigin>), PlacedError> {
        let (mut actions, mut origins) = (Vec::new(), Vec::new());
        for (index, (rule, Reach { positions, values })) in
            self.tree.rules.iter().zip(reaches).enumerate()
        {
            let here = match positions.clone() {
                Some(at) => self.builder.add(Operation::Read(Input::At(Box::new(at)))),
                None => self.builder.number(1),
            };
            let copies = values.as_ref().map_or(1, Domain::len);
            if copies > (limits::RULES - actions.len()) as u64 {
                let message = format!(
                    "a model has at most {} rules, counting each value of a `for`",
                    limits::RULES
                );
                return Err(PlacedError::new(rule.name.span, message));
            }
            let values: Vec<_> = match values {
                Some(values) => values.values().map(Some).collect(),
                None => vec![None],
            };
            let size = rule.nodes.len() + rule.name.text.len() / 8;
            self.expand(rule, values.iter().flatten().count() * size)?;
            for value in values {
                self.parameter = value;
                self.lower(rule.nodes.clone());
                let effect = self.effect(rule, layouts)?;
                actions.push(RuleRegisters {
                    rule: RuleId(actions.len() as u32),
                    guard: self
                        .builder
                        .join(Binary::And, here, self.register(rule.guard)),
                    effect,
                });
                let suffix = value.map(|value| format!("({value})")).unwrap_or_default();
                origins.push(RuleOrigin {
                    name: rule.name.text.clone() + &suffix,
                    statement: index,
                });
            }
        }
        Ok((actions, origins))
    }

    fn privileges(&self, id: Id) -> Result<usize, PlacedError> {
        let k = self.number(id)?;
        usize::try_from(k).map_err(|_| {
            PlacedError::new(
                self.tree.span(id),
                format!("there cannot be {k} privileges"),
            )
        })
    }

    fn finish(mut self, model: &Model, set: &[(String, i64)]) -> Result<Instance, PlacedError> {
        let tree = self.tree;
        let consts = self.consts().collect::<Result<_, _>>()?;
        tree.requirements
            .iter()
            .try_for_each(|&id| self.number(id).map(drop))?;
        let layouts: Vec<_> = (0..tree.variables.len())
            .map(|v| self.layout(v))
            .collect::<Result<_, _>>()?;
        let reaches: Vec<_> = tree
            .rules
            .iter()
            .map(|rule| self.reach(rule))
            .collect::<Result<_, _>>()?;
        let (actions, rules) = self.actions(&reaches, &layouts)?;
        let never = self.builder.number(0);
        let either =
            |so_far, action: &RuleRegisters| self.builder.join(Binary::Or, so_far, action.guard);
        let privileged = actions.iter().fold(never, either);
        let (holes, privileged) = self.holes(privileged)?;
        self.privileged = Some(privileged);
        // Again from the start, so that the terms are numbered in the order written.
        self.counted.clear();
        self.values.clear();
        self.lower(tree.order.iter().copied());
        let k = tree.privileges.map(|id| self.privileges(id)).transpose()?;
        let token = tree.token.map_or(privileged, |id| self.register(id));
        let spec = Spec::of(tree, k);
        let (conditions, bits, aggregates) = self.conditions(token, spec, &layouts)?;
        let behaviour = Behaviour {
            program: Vec::new(),
            actions,
            labels: LabelRegisters {
                token,
                live: tree.live.map_or(never, |id| self.register(id)),
                bits,
                values: self.values,
            },
            holes,
            idle_labels: None,
        };
        Ok(Instance {
            model: model.clone(),
            n: self.n,
            spec,
            aggregates,
            overrides: set.to_vec(),
            consts,
            layouts,
            rules,
            reaches,
            behaviour: holes::both_ways(behaviour.keep(&self.builder.program)),
            conditions,
        })
    }
}
