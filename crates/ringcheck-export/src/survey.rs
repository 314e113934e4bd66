//! Finds the expressions that an export needs, and refuses those that no target could take.

use crate::{Refusal, Target};
use ringcheck_model::Instance;
use ringcheck_model::syntax::{Aggregate, Binary, Form, Id, Tree, Unary};
use std::collections::HashSet;

pub(crate) const PROCESSES: usize = 1024;
/// Small enough for the sum of two values to fit the targets' 32 bits.
pub(crate) const MAGNITUDE: i64 = 1_000_000_000;
/// This also bounds the recursion that prints an expression.
pub(crate) const DEPTH: usize = 500;
/// The operations of the whole ring, with every `let` and `for` written out, as macros are.
pub(crate) const SIZE: u64 = 5_000_000;
pub(crate) const NAME: usize = 100;

/// Whether node `id` is used, for each node.
pub(crate) fn survey(
    instance: &Instance,
    bounds: &[(i64, i64)],
    target: Target,
) -> Result<Vec<bool>, Refusal> {
    if instance.n() > PROCESSES {
        return Err(Refusal::Processes);
    }
    let tree = instance.model().tree();
    let used = used(tree);
    let fits = |(low, high): (i64, i64)| -MAGNITUDE <= low && high <= MAGNITUDE;
    let variables = (0..tree.variables.len()).map(|variable| instance.whole_domain(variable));
    let parameters = instance.reaches().iter().flat_map(|reach| &reach.values);
    let ranges = variables
        .chain(parameters)
        .filter_map(|domain| domain.hull());
    let nodes = (0..used.len()).filter(|&id| used[id]);
    if !ranges.chain(nodes.map(|id| bounds[id])).all(fits)
        || instance.spec().privileges > Some(MAGNITUDE as usize)
    {
        return Err(Refusal::Magnitude);
    }
    let names = (tree.variables.iter().map(|variable| &variable.name))
        .chain(tree.definitions.iter().map(|definition| &definition.name))
        .chain(tree.rules.iter().map(|rule| &rule.name))
        .chain([&tree.name]);
    if names.map(|name| name.text.len()).max() > Some(NAME) {
        return Err(Refusal::Name);
    }
    check_size(instance, bounds, &used, target)?;
    Ok(used)
}

/// Whether a divisor is positive by its bounds alone, and is printed without a choice in it.
pub(crate) fn is_safe_divisor(tree: &Tree, bounds: &[(i64, i64)], divisor: Id) -> bool {
    let (mut pending, mut seen) = (vec![divisor], HashSet::new());
    while let Some(id) = pending.pop() {
        match tree.expressions[id].form {
            Form::If(..)
            | Form::Aggregate(..)
            | Form::Unary(Unary::Abs, _)
            | Form::Binary(Binary::Min | Binary::Max | Binary::Divide | Binary::Remainder, ..) => {
                return false;
            }
            _ => pending.extend(operands(tree, id).filter(|&operand| seen.insert(operand))),
        }
    }
    bounds[divisor].0 > 0
}

/// The operands that are printed: a const is printed by its name and value alone.
fn operands(tree: &Tree, id: Id) -> impl Iterator<Item = Id> {
    let is_const = matches!(tree.expressions[id].form, Form::Defined(d) | Form::NeighbourLet(_, d) if tree.definitions[d].constant);
    tree.operands(id).filter(move |_| !is_const)
}

fn ring_conditions(tree: &Tree) -> impl Iterator<Item = Id> {
    let targets = tree.legitimate.iter().chain(&tree.eventually);
    targets.chain(&tree.assumptions).copied()
}

fn used(tree: &Tree) -> Vec<bool> {
    let mut used = vec![false; tree.expressions.len()];
    for rule in &tree.rules {
        used[rule.nodes.clone()].fill(true);
    }
    for root in ring_conditions(tree).chain(tree.token).chain(tree.live) {
        used[root] = true;
    }
    for &id in tree.order.iter().rev() {
        if used[id] {
            operands(tree, id).for_each(|operand| used[operand] = true);
        }
    }
    used
}

fn check_size(
    instance: &Instance,
    bounds: &[(i64, i64)],
    used: &[bool],
    target: Target,
) -> Result<(), Refusal> {
    let tree = instance.model().tree();
    let n = instance.n() as u64;
    let mut depths = vec![0; used.len()];
    let mut sizes = vec![0u64; used.len()];
    let rules = |sizes: &[u64]| {
        let rules = tree.rules.iter().zip(instance.reaches());
        let size = rules.map(|(rule, reach)| {
            let effect: u64 = rule
                .assignments()
                .map(|assignment| sizes[assignment.value])
                .sum();
            let positions = reach
                .positions
                .as_ref()
                .map_or(0, |at| at.ranges().count() as u64);
            (sizes[rule.guard] + effect + positions)
                * reach.values.as_ref().map_or(1, |values| values.len())
        });
        size.fold(0, u64::saturating_add).min(SIZE)
    };
    // The rules are measured in the first round, and stand for `privileged` in the second.
    for _ in 0..2 {
        let privileged = rules(&sizes);
        for &id in tree.order.iter().filter(|&&id| used[id]) {
            let copies = match tree.expressions[id].form {
                Form::Aggregate(Aggregate::Distinct, _) if target != Target::Tla => n * (n - 1),
                Form::Aggregate(..) => n,
                // These are written with an operand repeated.
                Form::Unary(Unary::Abs, _) | Form::Binary(Binary::Min | Binary::Max, ..) => 3,
                Form::Binary(Binary::Divide | Binary::Remainder, _, b)
                    if target == Target::Smv && !is_safe_divisor(tree, bounds, b) =>
                {
                    bounds[b].0.abs_diff(bounds[b].1) + 1
                }
                _ => 1,
            };
            let own = match tree.expressions[id].form {
                Form::Privileged | Form::NeighbourPrivileged(_) => privileged,
                Form::Binary(Binary::Divide | Binary::Remainder, a, b) => {
                    sizes[a] + 30 * (sizes[b] - 1)
                }
                _ => 1,
            };
            sizes[id] = (own
                + copies
                    * operands(tree, id)
                        .map(|operand| sizes[operand])
                        .sum::<u64>())
            .min(SIZE);
            depths[id] = 1 + operands(tree, id)
                .map(|operand| depths[operand])
                .max()
                .unwrap_or(0);
        }
    }
    if depths.iter().any(|&depth| depth > DEPTH) {
        return Err(Refusal::Depth);
    }
    let values = (0..tree.variables.len()).map(|variable| instance.whole_domain(variable).len());
    let conditions = [tree.token, tree.live]
        .into_iter()
        .flatten()
        .map(|id| sizes[id]);
    let process = rules(&sizes) + values.chain(conditions).sum::<u64>();
    if n * process + ring_conditions(tree).map(|id| sizes[id]).sum::<u64>() >= SIZE {
        return Err(Refusal::Size);
    }
    Ok(())
}
