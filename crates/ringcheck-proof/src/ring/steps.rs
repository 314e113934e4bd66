//! Redoes the steps of a reduction, one move at a time.
//!
//! A cycle of configurations brings every pair of neighbours back to where it began. So if no
//! move on it raises a pair's rank, or the sum of all weights, then none lowers it either. By
//! induction over the steps, a cycle makes only stutters and moves that survive them all.

use super::{PairTable, Reduction, Rule, Step, invalid};
use crate::Rejection;
use hashbrown::HashMap;
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Local, Process, Tables, View};

/// For each view of one process, the other states that it may move to.
pub(super) type Moves = HashMap<View, Vec<Local>>;

/// The moves that survive every step.
pub(super) struct Core {
    /// One entry for each process, or one for all.
    moves: Vec<Moves>,
}

impl Core {
    /// Whether turning the ring maps these moves to themselves.
    pub fn is_uniform(&self) -> bool {
        self.moves.len() == 1
    }

    pub fn at(&self, process: Process) -> &Moves {
        &self.moves[if self.is_uniform() {
            Process(0)
        } else {
            process
        }]
    }
}

/// Checks the inequalities of every step, and returns what is left.
pub(super) fn core(
    instance: &Instance,
    tables: &Tables,
    reduction: &Reduction,
    budget: &Budget,
) -> Result<Core, Rejection> {
    let n = tables.n();
    let mut all = reduction.steps.iter().flat_map(|step| &step.tables);
    if let Some(link) = all
        .clone()
        .flat_map(|t| &t.links)
        .flatten()
        .find(|link| link.index() >= n)
    {
        return invalid(format!("a ring of {n} has no link {link}"));
    }
    // With the same rules and the same numbers everywhere, process 0 stands for all.
    let uniform = tables.is_uniform() && all.all(|table| table.links.is_none());
    let (processes, copies) = if uniform { (1, n as u64) } else { (n, 1) };
    let mut moves = Vec::new();
    let mut count = 0;
    for process in Process::all(processes) {
        let (left, right) = (process.left(n), process.right(n));
        let mut steps = Vec::new();
        for (number, step) in (1..).zip(&reduction.steps) {
            let behind = PairNumbers::new(instance, tables, step, number, left)?;
            let ahead = PairNumbers::new(instance, tables, step, number, process)?;
            if behind.is_some() || ahead.is_some() {
                steps.push((number, step.rule, behind, ahead));
            }
        }
        // Of the moves from `b` to `next` after `a`, keeps those before the `rights` that survive.
        let sift = |[a, b, next]: [Local; 3], rights: &mut Vec<Local>| {
            for (number, rule, behind, ahead) in &steps {
                let first = behind.as_ref().map_or(0, |t| t.row(a)(next) - t.row(a)(b));
                let ahead = ahead.as_ref().map(|t| (t.row(next), t.row(b)));
                let mut raised = None;
                rights.retain(|&c| {
                    let second = ahead.as_ref().map_or(0, |(new, old)| new(c) - old(c));
                    let raises = match rule {
                        Rule::Cycle => first > 0 || second > 0,
                        Rule::Weight => first + second > 0,
                    };
                    raised = raised.or(raises.then_some(c));
                    first + second == 0
                });
                if let Some(c) = raised {
                    let view = [(left, a), (process, b), (right, c)];
                    return invalid(format!(
                        "in step {number}, process {process} raises {} when it moves to {:?} \
                         from the view {:?}",
                        if *rule == Rule::Cycle {
                            "a rank"
                        } else {
                            "the total weight"
                        },
                        instance.values(process, next),
                        view.map(|(position, state)| instance.values(position, state)),
                    ));
                } else if rights.is_empty() {
                    break;
                }
            }
            Ok(())
        };
        let table = tables.at(process);
        let mut members = vec![Vec::new(); table.right_class_count()];
        for (c, &class) in Local::enumerate(table.right_classes()) {
            members[class].push(c);
        }
        let (mut kept, mut rights) = (Moves::new(), vec![Vec::new(); table.states()]);
        let mut targets = Vec::new();
        for (a, b) in itertools::iproduct!(states(tables, left), states(tables, process)) {
            budget.check()?;
            for (&id, members) in table.row(table.left_classes()[a], b).iter().zip(&members) {
                for next in table.outcomes()[id].next_states().filter(|&next| next != b) {
                    targets.extend(rights[next].is_empty().then_some(next));
                    rights[next].extend_from_slice(members);
                }
            }
            for next in targets.drain(..) {
                sift([a, b, next], &mut rights[next])?;
                for c in rights[next].drain(..) {
                    kept.entry([a, b, c]).or_default().push(next);
                    count += copies;
                }
            }
            if count > reduction.moves_left {
                return invalid("the steps leave more moves than it says");
            }
        }
        moves.push(kept);
    }
    if count < reduction.moves_left {
        return invalid("the steps leave fewer moves than it says");
    }
    Ok(Core { moves })
}

/// Every state of one process.
pub(super) fn states(
    tables: &Tables,
    process: Process,
) -> impl Iterator<Item = Local> + Clone + use<> {
    Local::all(tables.states(process))
}

/// The numbers that one step gives to the pairs on one link.
struct PairNumbers<'a> {
    rows: &'a [Vec<i64>],
    row_of: Vec<usize>,
    column_of: Vec<usize>,
}

impl<'a> PairNumbers<'a> {
    /// `None` if the step has no table for `link`.
    fn new(
        instance: &Instance,
        tables: &Tables,
        step: &'a Step,
        number: usize,
        link: Process,
    ) -> Result<Option<Self>, Rejection> {
        let covers = |t: &&PairTable| t.links.as_ref().is_none_or(|links| links.contains(&link));
        let table = match step.tables.iter().filter(covers).collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [table] => table,
            _ => return invalid(format!("step {number} has two tables for link {link}")),
        };
        let names = instance.variables();
        let seen: Vec<usize> = (0..names.len())
            .filter(|&v| table.variable.as_ref().is_none_or(|name| *name == names[v]))
            .collect();
        if seen.is_empty() && table.variable.is_some() {
            return invalid(format!(
                "step {number} names a variable that the model lacks"
            ));
        }
        let (height, row_of) = order(instance, tables, link, &seen);
        let (width, column_of) = order(instance, tables, link.right(tables.n()), &seen);
        if table.rows.len() != height || table.rows.iter().any(|row| row.len() != width) {
            return invalid(format!(
                "step {number} must have {height} rows of {width} numbers for link {link}"
            ));
        }
        Ok(Some(Self {
            rows: &table.rows,
            row_of,
            column_of,
        }))
    }

    /// The number of `left` and each right state. In 128 bits, so that no sum of four can overflow.
    fn row(&self, left: Local) -> impl Fn(Local) -> i128 {
        let row = &self.rows[self.row_of[left]][..];
        move |right| row[self.column_of[right]].into()
    }
}

/// How many values the variables `seen` take together at `process`, and the place of each state
/// among them in ascending order.
fn order(
    instance: &Instance,
    tables: &Tables,
    process: Process,
    seen: &[usize],
) -> (usize, Vec<usize>) {
    let project = |state| {
        let values = instance.values(process, state);
        seen.iter().map(|&v| values[v]).collect::<Vec<_>>()
    };
    let keys: Vec<_> = states(tables, process).map(project).collect();
    let mut sorted = keys.clone();
    sorted.sort();
    sorted.dedup();
    let place = |key| sorted.partition_point(|other| other < key);
    (sorted.len(), keys.iter().map(place).collect())
}
