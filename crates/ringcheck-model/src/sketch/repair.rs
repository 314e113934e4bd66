//! Opens every row of a model's table to a repair, by one `synthesize` statement for each kind.

use crate::behaviour::{Behaviour, LabelRegisters};
use crate::diagnostic::PlacedError;
use crate::program::{Input, Operation};
use crate::syntax::Side;
use crate::{Domain, Instance, InstanceError, Model, Process};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

/// The positions that have the same rules.
#[derive(Default)]
struct RuleSet {
    /// For each size.
    positions: BTreeMap<usize, Vec<usize>>,
    reads: BTreeSet<String>,
}

impl Model {
    /// The model followed by statements under which each kind of process on these rings reads what
    /// its rules read, and writes any variable but the inputs.
    pub fn opened(&self, sizes: &[usize], set: &[(String, i64)]) -> Result<Self, InstanceError> {
        // Programs may hold n, so across sizes a kind is known by the statements that it has.
        let mut kinds = BTreeMap::<(Vec<usize>, usize), RuleSet>::new();
        let (mut variables, mut writes) = (Vec::new(), Vec::new());
        for &n in sizes {
            let instance = self.instantiate(n, set)?;
            variables = instance.variables();
            let inputs = instance.inputs();
            writes = (0..variables.len())
                .filter(|v| !inputs.contains(v))
                .collect();
            let mut programs = BTreeMap::<Vec<usize>, Vec<Behaviour>>::new();
            for position in 0..n {
                let rules = rules_at(&instance, Process(position));
                let statements = rules
                    .actions
                    .iter()
                    .map(|a| instance.rule_statement(a.rule));
                let statements = statements.dedup().collect_vec();
                let alike = programs.entry(statements.clone()).or_default();
                let index = alike
                    .iter()
                    .position(|other| *other == rules)
                    .unwrap_or(alike.len());
                let kind = kinds.entry((statements, index)).or_default();
                kind.positions.entry(n).or_default().push(position);
                kind.reads.extend(
                    rules
                        .program
                        .iter()
                        .filter_map(|operation| match *operation {
                            Operation::Read(Input::Variable(side, variable))
                                if side != Side::Own =>
                            {
                                Some(side.qualify(&variables[variable]))
                            }
                            _ => None,
                        }),
                );
                if index == alike.len() {
                    alike.push(rules);
                }
            }
        }
        let writes = writes
            .iter()
            .map(|&variable| &variables[variable])
            .join(", ");
        if writes.is_empty() {
            let problem = PlacedError::new(self.tree().name.span, "no rule assigns a variable")
                .help("a repair never writes an input; to find all the rules, use `synthesize`");
            return Err(InstanceError::Invalid(self.diagnose(problem)));
        }
        let mut text = self.source().to_owned();
        for kind in kinds
            .values()
            .sorted_by_key(|kind| kind.positions.values().next_back())
        {
            let reads = kind.reads.iter().chain(&variables[..1]).join(", ");
            text += &format!("\nsynthesize reads {reads} writes {writes}");
            if kinds.len() > 1 {
                text += &format!(" when {}", kind.condition(sizes));
            }
        }
        Self::parse(self.name(), &text).map_err(InstanceError::Invalid)
    }
}

/// The rules of one process, without what only the labels need.
fn rules_at(instance: &Instance, process: Process) -> Behaviour {
    let mut rules = instance.behaviour.clone();
    rules.labels = LabelRegisters {
        token: rules.program.len(),
        live: rules.program.len(),
        bits: Vec::new(),
        values: Vec::new(),
    };
    rules.program.push(Operation::Known(Ok(0)));
    rules.specialise(process)
}

impl RuleSet {
    /// A condition on `i` and `n` that holds at just its positions. Where it can, it counts from the
    /// ends of the ring, and then it means the same at other sizes.
    fn condition(&self, sizes: &[usize]) -> String {
        let runs = |positions: &[usize]| {
            let points = positions.iter().map(|&p| (p as i64, p as i64)).collect();
            Domain::union(points)
                .expect("they are few")
                .ranges()
                .collect_vec()
        };
        let between = |low: String, high: String| match low == high {
            true => format!("i == {low}"),
            false => format!("i >= {low} && i <= {high}"),
        };
        let (&largest, positions) = self.positions.last_key_value().expect("a kind occurs");
        let (largest, pattern) = (largest as i64, runs(positions));
        let from_end = |end: i64| 2 * end >= largest;
        let fits = |&n: &usize| {
            let place = |end| {
                if from_end(end) {
                    end - largest + n as i64
                } else {
                    end
                }
            };
            let here = |&p: &usize| {
                pattern
                    .iter()
                    .any(|&(a, b)| (place(a)..=place(b)).contains(&(p as i64)))
            };
            (0..n)
                .filter(here)
                .eq(self.positions.get(&n).into_iter().flatten().copied())
        };
        if sizes.iter().all(fits) {
            let end = |end| match from_end(end) {
                true => format!("n - {}", largest - end),
                false => end.to_string(),
            };
            return pattern
                .iter()
                .map(|&(low, high)| between(end(low), end(high)))
                .join(" || ");
        }
        let listed = self.positions.iter().flat_map(|(n, positions)| {
            let run = move |(low, high): (i64, i64)| {
                format!("n == {n} && {}", between(low.to_string(), high.to_string()))
            };
            runs(positions).into_iter().map(run)
        });
        listed.collect_vec().join(" || ")
    }
}
