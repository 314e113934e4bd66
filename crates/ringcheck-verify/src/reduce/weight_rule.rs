//! The weight rule: if no move raises the total weight of the pairs, one that lowers it is on no cycle.
//!
//! A linear program proposes the weights. It computes in floating point, so it is only a source of
//! guesses: they are rounded to integers, and [`Weights::apply`] checks them exactly.

use super::moves::{CandidateMoves, Group, ProcessClass};
use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};
use microlp::{ComparisonOp, OptimizationDirection, Problem};
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Instance, Local, Process, Tables};

/// A cap on the size of a linear program.
#[derive(Clone, Copy)]
pub(super) struct ProgramSize {
    rows: usize,
    /// The rows times the weights.
    cells: usize,
}

impl ProgramSize {
    /// Solved without first asking whether it is needed.
    pub const SMALL: Self = Self {
        rows: 4_096,
        cells: 1 << 18,
    };
    /// Solved in seconds.
    pub const LARGE: Self = Self {
        rows: 12_000,
        cells: 1 << 25,
    };
}

/// What a weight may depend on. A coarser projection gives a smaller program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Projection {
    /// Whether the two values of this variable are equal.
    Equality(usize),
    /// Their difference, modulo the number of values.
    Difference(usize),
    /// Both values.
    Values(usize),
    /// Both whole states.
    States,
}

impl Projection {
    /// Every projection for a model with so many variables, the coarsest first.
    pub fn all(variables: usize) -> Vec<Self> {
        let kinds = [Self::Equality, Self::Difference, Self::Values];
        let of_one = iproduct!(kinds, 0..variables).map(|(kind, variable)| kind(variable));
        of_one
            .chain((variables > 1).then_some(Self::States))
            .collect()
    }

    pub fn variable(self) -> Option<usize> {
        match self {
            Self::Equality(v) | Self::Difference(v) | Self::Values(v) => Some(v),
            Self::States => None,
        }
    }
}

/// One class of links, under a projection.
struct ProjectedLink {
    /// For each state on the left, the index of what the projection sees of it.
    left: Vec<usize>,
    right: Vec<usize>,
    height: usize,
    width: usize,
}

impl ProjectedLink {
    fn new(
        projection: Projection,
        ends: [Process; 2],
        instance: &Instance,
        tables: &Tables,
    ) -> Self {
        let project = |process: Process| -> (Vec<usize>, usize) {
            let states = tables.states(process);
            let Some(variable) = projection.variable() else {
                return ((0..states).collect(), states);
            };
            // States are mixed-radix numbers, with the first variable most significant.
            let size = |v| instance.domain(process, v).len() as usize;
            let unit = states / (0..=variable).map(size).product::<usize>();
            let values = size(variable);
            ((0..states).map(|s| s / unit % values).collect(), values)
        };
        let [(left, height), (right, width)] = ends.map(project);
        Self {
            left,
            right,
            height,
            width,
        }
    }

    /// Pairs with equal keys share a weight.
    fn key(&self, projection: Projection, row: usize, column: usize) -> usize {
        let modulus = self.height.max(self.width);
        match projection {
            Projection::Equality(_) => usize::from(row == column),
            Projection::Difference(_) if column >= row => column - row,
            Projection::Difference(_) => column + modulus - row,
            Projection::Values(_) | Projection::States => row * self.width + column,
        }
    }
}

/// An unknown of the program: a class of links, and a key.
type Unknown = (usize, usize);
/// What a move does to the total: two weights that it adds, and two that it takes away.
type WeightChange = [Unknown; 4];

/// Integer weights for every class of links.
pub(super) struct Weights {
    links: Vec<ProjectedLink>,
    /// By class, row and column.
    pub tables: Vec<Vec<Vec<i64>>>,
}

impl Weights {
    /// Weights that seem to lower the total for as many moves as possible. `None` if there are
    /// none, or if the program would be larger than `size`.
    pub fn propose(
        moves: &CandidateMoves,
        projection: Projection,
        size: ProgramSize,
        (instance, tables): (&Instance, &Tables),
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let classes = moves.classes.iter();
        let links: Vec<_> = classes
            .map(|c| ProjectedLink::new(projection, c.ends, instance, tables))
            .collect();
        let Some(changes) = changes(moves, projection, &links, size.rows) else {
            return Ok(None);
        };
        if matches!(projection, Projection::Values(_)) && is_shift_invariant(&changes, &links) {
            return Ok(None);
        }
        let Some(solution) = solve(&changes, size.cells, budget)? else {
            return Ok(None);
        };
        let cells: usize = links.iter().map(|link| link.height * link.width).sum();
        budget.admit((cells * size_of::<i64>()) as u64)?;
        let table = |(class, link): (usize, &ProjectedLink)| {
            let weight = |row, column| {
                solution
                    .get(&(class, link.key(projection, row, column)))
                    .map_or(0, |&w| w)
            };
            let row = |row| (0..link.width).map(|column| weight(row, column)).collect();
            (0..link.height).map(row).collect()
        };
        let tables = links.iter().enumerate().map(table).collect();
        Ok(Some(Self { links, tables }))
    }

    /// Drops the moves that lower the total, provided that none raises it. Says whether any went.
    pub fn apply(&self, moves: &mut CandidateMoves) -> bool {
        let weight = |class: usize, left: Local, right: Local| {
            let link = &self.links[class];
            self.tables[class][link.left[left]][link.right[right]]
        };
        let behind =
            |class, g: &Group, left| weight(class, left, g.next) - weight(class, left, g.own);
        let ahead =
            |class, g: &Group, right| weight(class, g.next, right) - weight(class, g.own, right);
        // The two changes of a move are independent, so a group's worst move makes the worst of each.
        let worst = |site: &ProcessClass, g: &Group| {
            let first = g
                .lefts
                .iter()
                .map(|&left| behind(site.behind, g, left))
                .max();
            let second = g
                .rights
                .iter()
                .map(|&right| ahead(site.ahead, g, right))
                .max();
            first.zip(second).expect("a group is not empty")
        };
        let worsts = |site: &ProcessClass| site.groups.iter().map(|g| worst(site, g)).collect_vec();
        let worsts = moves.sites.iter().map(worsts).collect_vec();
        if worsts
            .iter()
            .flatten()
            .any(|(first, second)| first + second > 0)
        {
            return false;
        }
        let before = moves.count();
        for (site, worsts) in moves.sites.iter_mut().zip(worsts) {
            let groups = std::mem::take(&mut site.groups).into_iter().zip(worsts);
            for (mut g, (first, second)) in groups.filter(|(_, (a, b))| a + b == 0) {
                let (mut lefts, mut rights) =
                    (std::mem::take(&mut g.lefts), std::mem::take(&mut g.rights));
                lefts.retain(|&left| behind(site.behind, &g, left) == first);
                rights.retain(|&right| ahead(site.ahead, &g, right) == second);
                site.groups.push(Group { lefts, rights, ..g });
            }
        }
        moves.count() < before
    }
}

/// The distinct changes that the moves make, sorted, unless there are more than `max_rows`.
fn changes(
    moves: &CandidateMoves,
    projection: Projection,
    links: &[ProjectedLink],
    max_rows: usize,
) -> Option<Vec<WeightChange>> {
    let mut changes = HashSet::new();
    let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
    for site in &moves.sites {
        let (behind, ahead) = (&links[site.behind], &links[site.ahead]);
        for group in &site.groups {
            let [own, next] = [group.own, group.next].map(|state| ahead.left[state]);
            if own == next {
                continue;
            }
            distinct(&mut firsts, &group.lefts, &behind.left, |row| {
                [next, own].map(|column| behind.key(projection, row, column))
            });
            distinct(&mut seconds, &group.rights, &ahead.right, |column| {
                [next, own].map(|row| ahead.key(projection, row, column))
            });
            for (first, second) in iproduct!(&firsts, &seconds) {
                let [a, b] = [0, 1].map(|i| [(site.behind, first[i]), (site.ahead, second[i])]);
                // A move and its mirror image often change the total alike.
                changes.insert([
                    a[0].min(a[1]),
                    a[0].max(a[1]),
                    b[0].min(b[1]),
                    b[0].max(b[1]),
                ]);
                if changes.len() > max_rows {
                    return None;
                }
            }
        }
    }
    Some(changes.into_iter().sorted_unstable().collect())
}

/// Whether adding 1 to every value maps the changes to themselves. Then weights that work can be
/// summed over all such shifts, so those that look only at differences have already done as well.
fn is_shift_invariant(changes: &[WeightChange], links: &[ProjectedLink]) -> bool {
    let values = links[0].width;
    let shifted = |(class, key): Unknown| {
        (
            class,
            (key / values + 1) % values * values + (key + 1) % values,
        )
    };
    links
        .iter()
        .all(|link| (link.height, link.width) == (values, values))
        && changes.iter().all(|change| {
            let [a, b, c, d] = change.map(shifted);
            changes
                .binary_search(&[a.min(b), a.max(b), c.min(d), c.max(d)])
                .is_ok()
        })
}

/// Fills `keys` with the distinct keys of `states`.
fn distinct(
    keys: &mut Vec<[usize; 2]>,
    states: &[Local],
    seen_as: &[usize],
    key: impl Fn(usize) -> [usize; 2],
) {
    keys.clear();
    let values = states.iter().map(|&state| seen_as[state]);
    keys.extend(values.dedup().map(key).dedup());
    keys.sort_unstable();
    keys.dedup();
}

/// Maximises the sum of s over the changes, with change + s <= 0 and 0 <= s <= 1. Weights can be
/// scaled up at will, so the optimum has s = 1 for every change that any weights can lower.
fn solve(
    changes: &[WeightChange],
    max_cells: usize,
    budget: &Budget,
) -> Result<Option<HashMap<Unknown, i64>>, Limit> {
    budget.check()?;
    let mut program = Problem::new(OptimizationDirection::Maximize);
    // Adding a constant to all weights changes nothing, so they need not be negative.
    let unknowns = changes
        .iter()
        .flatten()
        .copied()
        .sorted_unstable()
        .dedup()
        .collect_vec();
    if unknowns.len() * changes.len() > max_cells {
        return Ok(None);
    }
    let weights = unknowns
        .iter()
        .map(|_| program.add_var(0.0, (0.0, f64::INFINITY)))
        .collect_vec();
    for change in changes {
        let terms = change
            .iter()
            .zip([1.0, 1.0, -1.0, -1.0])
            .sorted_by_key(|term| term.0);
        let terms = terms.coalesce(|a, b| {
            if a.0 == b.0 {
                Ok((a.0, a.1 + b.1))
            } else {
                Err((a, b))
            }
        });
        let weight = |unknown| weights[unknowns.partition_point(|other| other < unknown)];
        let mut row = terms
            .filter(|term| term.1 != 0.0)
            .map(|(u, factor)| (weight(u), factor))
            .collect_vec();
        if !row.is_empty() {
            row.push((program.add_var(1.0, (0.0, 1.0)), 1.0));
            program.add_constraint(row, ComparisonOp::Le, 0.0);
        }
    }
    if let Some(time) = budget.time_left() {
        program.set_time_limit(time);
    }
    let solution = program
        .solve()
        .ok()
        .and_then(|outcome| outcome.into_solution().ok());
    budget.check()?;
    let Some(solution) = solution.filter(|solution| solution.objective() > 0.5) else {
        return Ok(None);
    };
    let reals = weights
        .iter()
        .map(|&weight| solution.var_value(weight))
        .collect_vec();
    Ok(integers(&reals).map(|integers| unknowns.into_iter().zip(integers).collect()))
}

/// The least multiple of `reals` that is all but integral, if it is small enough that no sum of
/// four weights can overflow.
fn integers(reals: &[f64]) -> Option<Vec<i64>> {
    const MAX_DENOMINATOR: u32 = 10_000;
    const MAX_WEIGHT: f64 = 1e12;
    let mut scale = 1.0;
    for real in reals {
        let integral = |&factor: &f64| {
            let scaled = real * scale * factor;
            (scaled - scaled.round()).abs() < 1e-5
        };
        scale *= (1..=MAX_DENOMINATOR).map(f64::from).find(integral)?;
    }
    let scaled = reals.iter().map(|real| (real * scale).round());
    scaled
        .map(|weight| (weight.abs() <= MAX_WEIGHT).then_some(weight as i64))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduce::joint::Serial;
    use ringcheck_model::Model;

    #[test]
    fn rationals_are_scaled_to_the_least_integers() {
        assert_eq!(integers(&[0.5, 2.0 / 3.0 + 1e-9, 0.0]), Some(vec![3, 4, 0]));
        assert_eq!(integers(&[1e300]), None);
        assert_eq!(integers(&[f64::NAN]), None);
    }

    #[test]
    fn weights_that_some_move_raises_are_not_used() {
        let source = "model copy var x: 0..1 rule Copy: left.x != x -> x := left.x privileges 1";
        let instance = Model::parse("copy", source)
            .unwrap()
            .instantiate(3, &[])
            .unwrap();
        let budget = Budget::default();
        let tables = instance.tabulate(&budget).unwrap();
        let mut moves = CandidateMoves::new(&tables, Serial::Itself, &budget).unwrap();
        let weigh = |rows: [[i64; 2]; 2]| Weights {
            links: vec![ProjectedLink::new(
                Projection::States,
                [0, 1].map(Process),
                &instance,
                &tables,
            )],
            tables: vec![rows.map(Vec::from).into()],
        };
        assert!(!weigh([[0, 1], [1, 1]]).apply(&mut moves));
        assert_eq!(moves.count(), 3 * 4);
        assert!(weigh([[0, 1], [1, 0]]).apply(&mut moves));
        assert_eq!(moves.count(), 3 * 2);
    }
}
