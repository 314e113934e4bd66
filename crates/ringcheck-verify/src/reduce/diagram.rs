//! Sets of configurations that are described by their views, as decision diagrams.
//!
//! A configuration is a walk round the ring that picks one state after another. How a walk can go
//! on depends only on how it began, on the view that waits for its right neighbour, and on a
//! [`Total`] of the views so far. Walks that agree on those share a node, so a set can be counted, or found
//! to be empty, without being listed.

use super::counting::{Contribution, CountAutomaton, Requirement, Total, ViewQuery};
use super::pairs::LinkPairs;
use crate::Undecided;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::{Class, Local, OutcomeId, Process, Tables};

/// An index into [`Diagram::edges`].
type DiagramNode = u32;
/// The node at which every complete configuration ends.
const END: DiagramNode = 0;

/// A set of configurations.
pub(super) struct Diagram {
    n: usize,
    /// Those of each node. A node comes after its children, and the last is the root.
    edges: Jagged<(Local, DiagramNode)>,
}

impl Diagram {
    /// The configurations that match `query` and meet `demands`, or just one of them if `one` is set. It gives up
    /// after about `effort` steps.
    pub fn new(
        tables: &Tables,
        query: &ViewQuery,
        demands: &[Requirement],
        one: bool,
        effort: u64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let n = tables.n();
        let mut automaton = CountAutomaton::new(n, query, demands);
        let rows = Rows::new(tables, &mut automaton, budget)?;
        let mut builder = DiagramBuilder {
            tables,
            pairs: query.pairs,
            rows: &rows,
            automaton,
            one,
            effort,
            budget,
            first_row: 0,
            first: Local(0),
            known: HashMap::new(),
            pending: Vec::new(),
            diagram: Self {
                n,
                edges: Jagged::new(),
            },
        };
        builder.node(0);
        if builder.automaton.can_be_witnessed() {
            builder.start()?;
        }
        builder.node(0);
        Ok(builder.diagram)
    }

    fn root(&self) -> usize {
        self.edges.len() - 1
    }

    /// The number of configurations.
    pub fn count(&self) -> BigUint {
        let mut counts = vec![BigUint::from(1u8)];
        for node in 1..=self.root() {
            let children = self.edges[node].iter();
            counts.push(children.map(|&(_, child)| &counts[child as usize]).sum());
        }
        counts.swap_remove(self.root())
    }

    /// Visits the configurations in a fixed order, until `visit` returns something.
    pub fn find_map<T>(
        &self,
        mut visit: impl FnMut(&[Local]) -> Result<Option<T>, Limit>,
    ) -> Result<Option<T>, Limit> {
        let mut x = vec![Local(0); self.n];
        let mut path = vec![self.edges[self.root()].iter()];
        while let Some(edges) = path.last_mut() {
            let Some(&(state, child)) = edges.next() else {
                path.pop();
                continue;
            };
            x[path.len() - 1] = state;
            if child != END {
                path.push(self.edges[child as usize].iter());
            } else if let Some(found) = visit(&x)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// A view whose right neighbour is still to be chosen.
struct OpenView {
    /// By class of that neighbour. `None` where the query rules the view out.
    letters: Vec<Option<Contribution>>,
    distinct: Vec<Contribution>,
}

type StatesByRow = Vec<(u32, Vec<Local>)>;

/// The distinct rows of all tables.
struct Rows {
    rows: Vec<OpenView>,
    /// By kind of table and class of left neighbour: the own states that have each row, for the
    /// rows that leave some view.
    by_left: Vec<Vec<StatesByRow>>,
    /// The row of process 0, by its state and the class of its left neighbour.
    first_rows: Vec<Vec<u32>>,
}

impl Rows {
    fn new(
        tables: &Tables,
        automaton: &mut CountAutomaton,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (mut rows, mut by_left) = (Vec::<OpenView>::new(), Vec::new());
        let mut first_rows = vec![Vec::new(); tables.states(Process(0))];
        for process in tables
            .processes()
            .unique_by(|&process| tables.kind(process))
        {
            let (table, states) = (tables.at(process), tables.states(process));
            let mut by_class = vec![Vec::new(); table.left_class_count()];
            let mut interned: HashMap<Vec<Option<Contribution>>, u32> = HashMap::new();
            for own in Local::all(states) {
                budget.check()?;
                let (mut letter_of, mut row_of) = (HashMap::new(), HashMap::new());
                for (class, states) in Class::enumerate(&mut by_class) {
                    let ids = table.row(class, own);
                    let row = *row_of.entry(ids).or_insert_with(|| {
                        let letter = |&id: &OutcomeId| {
                            let outcome = &table.outcomes()[id];
                            *letter_of
                                .entry(id)
                                .or_insert_with(|| automaton.letter(outcome, own))
                        };
                        *interned
                            .entry(ids.iter().map(letter).collect())
                            .or_insert_with_key(|letters| {
                                let distinct = letters.iter().flatten().copied().unique().collect();
                                rows.push(OpenView {
                                    letters: letters.clone(),
                                    distinct,
                                });
                                rows.len() as u32 - 1
                            })
                    });
                    if process == Process(0) {
                        first_rows[own].push(row);
                    }
                    if !rows[row as usize].distinct.is_empty() {
                        states.push((row, own));
                    }
                }
            }
            let by_row = |mut states: Vec<(u32, Local)>| {
                states.sort_unstable();
                let runs = states.chunk_by(|a, b| a.0 == b.0);
                runs.map(|run| (run[0].0, run.iter().map(|&(_, own)| own).collect()))
                    .collect()
            };
            by_left.push(by_class.into_iter().map(by_row).collect());
        }
        Ok(Self {
            rows,
            by_left,
            first_rows,
        })
    }

    /// The states of `process` after a left neighbour of this class, by row.
    fn after(&self, tables: &Tables, process: Process, left_class: Class) -> &StatesByRow {
        &self.by_left[tables.kind(process)][left_class]
    }
}

struct DiagramBuilder<'a> {
    tables: &'a Tables,
    pairs: Option<&'a LinkPairs>,
    rows: &'a Rows,
    automaton: CountAutomaton<'a>,
    one: bool,
    effort: u64,
    budget: &'a Budget,
    /// The state of process 0.
    first: Local,
    /// The row that the last state is going to give process 0.
    first_row: u32,
    /// For that start, by the arguments of [`DiagramBuilder::extend`].
    known: HashMap<(u8, Local, u32, Total), Option<DiagramNode>>,
    /// The edges of the nodes under construction.
    pending: Vec<(Local, DiagramNode)>,
    diagram: Diagram,
}

impl DiagramBuilder<'_> {
    /// Process 0 sees the last state, which is chosen last. So each row that it can give process 0
    /// is assumed in turn.
    fn start(&mut self) -> Result<(), Limit> {
        for (first, rows) in Local::enumerate(&self.rows.first_rows) {
            for &row in rows.iter().unique() {
                self.known.clear();
                (self.first, self.first_row) = (first, row);
                if self.follow(Process(0), self.first, row, Total::EMPTY)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Adds an edge for `state` at `process` if the walk can be completed. True once one is enough.
    #[inline]
    fn follow(
        &mut self,
        process: Process,
        state: Local,
        row: u32,
        total: Total,
    ) -> Result<bool, Limit> {
        let child = self.extend(process, state, row, total)?;
        self.pending.extend(child.map(|child| (state, child)));
        Ok(self.one && child.is_some())
    }

    /// The node for the ways to go on after `state` at `process`, whose view is `row`, with `total`
    /// for the views before it. The depth of the recursion is n, which is at most 128.
    fn extend(
        &mut self,
        process: Process,
        state: Local,
        row: u32,
        total: Total,
    ) -> Result<Option<DiagramNode>, Limit> {
        let (tables, rows, last) = (self.tables, self.rows, Process(self.tables.n() - 1));
        if process == last {
            let first_class = tables.at(last).right_classes()[self.first];
            let last_class = tables.at(Process(0)).left_classes()[state];
            let closes = rows.first_rows[self.first][last_class] == self.first_row
                && self
                    .pairs
                    .is_none_or(|pairs| pairs.contains(last.index(), state, self.first));
            let letter = rows.rows[row as usize].letters[first_class].filter(|_| closes);
            return Ok(letter
                .and_then(|letter| self.automaton.add(total, letter))
                .map(|_| END));
        }
        let key = (process.index() as u8, state, row, total);
        if let Some(&node) = self.known.get(&key) {
            return Ok(node);
        }
        let (row, right_classes) = (&rows.rows[row as usize], tables.at(process).right_classes());
        let right = process.right(tables.n());
        let class = tables.at(right).left_classes()[state];
        let (from, mut steps) = (self.pending.len(), 0);
        'search: for (next_row, states) in rows.after(tables, right, class) {
            // Looking one view ahead rules out all the states with this row at once.
            let ahead = &rows.rows[*next_row as usize].distinct;
            steps += 1;
            if let [letter] = row.distinct[..]
                && !self.may_go_on(total, letter, ahead)
            {
                continue;
            }
            steps += states.len();
            for &next in states {
                if let Some(letter) = row.letters[right_classes[next]]
                    && self
                        .pairs
                        .is_none_or(|pairs| pairs.contains(process.index(), state, next))
                    && let Some(total) = self.automaton.add(total, letter)
                    && self.follow(right, next, *next_row, total)?
                {
                    break 'search;
                }
            }
        }
        self.spend(steps)?;
        let node = (self.pending.len() > from).then(|| self.node(from));
        self.known.insert(key, node);
        Ok(node)
    }

    fn may_go_on(&mut self, total: Total, letter: Contribution, ahead: &[Contribution]) -> bool {
        let sum = self.automaton.add(total, letter);
        sum.is_some_and(|sum| {
            ahead
                .iter()
                .any(|&letter| self.automaton.add(sum, letter).is_some())
        })
    }

    /// Makes a node of the pending edges from this index on.
    fn node(&mut self, from: usize) -> DiagramNode {
        self.diagram.edges.push_list(self.pending.drain(from..)) as DiagramNode
    }

    /// Each node costs at least 16 steps, so an effort below 2^36 keeps their number within a `DiagramNode`.
    fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        let before = self.effort;
        self.effort = before
            .checked_sub(steps as u64 + 16)
            .ok_or(Undecided::Diagram)?;
        if before >> 16 != self.effort >> 16 {
            self.budget.check()?;
        }
        Ok(())
    }
}
