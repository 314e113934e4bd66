//! Sets of configurations that are described by their views, as decision diagrams.
//!
//! A configuration is a walk round the ring that picks one state after another. How a walk can go
//! on depends only on how it began, on the view that waits for its right neighbour, and on a
//! [`Tallies`] entry. Walks that agree on those share a node, so a set can be counted, or found
//! to be empty, without being listed.

use super::pairs::Pairs;
use super::tally::{Mark, Query, Tallies, Tally};
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use ringcheck_base::{Budget, Limit, Reservation};
use ringcheck_model::{Local, Tables};

/// An index into [`Diagram::starts`].
type Node = u32;
/// The node at which every complete configuration ends.
const END: Node = 0;

/// A set of configurations.
pub(super) struct Diagram {
    n: usize,
    /// Node v has the edges `starts[v]..starts[v + 1]`. It comes after its children, and the last
    /// node is the root.
    starts: Vec<usize>,
    edges: Vec<(Local, Node)>,
    memory: Reservation,
}

impl Diagram {
    /// The configurations that match `query`, or just one of them if `one` is set. It gives up
    /// after about `effort` steps.
    pub fn new(
        tables: &Tables,
        query: &Query,
        one: bool,
        effort: u64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let n = tables.n();
        let mut tallies = Tallies::new(tables, query);
        let rows = Rows::new(tables, query, &mut tallies, budget)?;
        let mut builder = Builder {
            tables,
            pairs: query.pairs,
            rows: &rows,
            tallies,
            one,
            effort,
            budget,
            first_row: 0,
            first: 0,
            known: HashMap::new(),
            pending: Vec::new(),
            diagram: Self {
                n,
                starts: vec![0, 0],
                edges: Vec::new(),
                memory: budget.reserve(0)?,
            },
        };
        if builder.tallies.can_be_witnessed() {
            builder.start()?;
        }
        builder.node(0);
        let mut diagram = builder.diagram;
        diagram.memory.resize(diagram.bytes())?;
        Ok(diagram)
    }

    fn bytes(&self) -> u64 {
        (self.edges.capacity() * 8 + self.starts.capacity() * 8) as u64
    }

    fn edges(&self, node: usize) -> &[(Local, Node)] {
        &self.edges[self.starts[node]..self.starts[node + 1]]
    }

    fn root(&self) -> usize {
        self.starts.len() - 2
    }

    /// The number of configurations.
    pub fn count(&self) -> BigUint {
        let mut counts = vec![BigUint::from(1u8)];
        for node in 1..=self.root() {
            let children = self.edges(node).iter();
            counts.push(children.map(|&(_, child)| &counts[child as usize]).sum());
        }
        counts.swap_remove(self.root())
    }

    /// Visits the configurations in a fixed order, until `visit` returns something.
    pub fn find_map<T>(
        &self,
        mut visit: impl FnMut(&[Local]) -> Result<Option<T>, Limit>,
    ) -> Result<Option<T>, Limit> {
        let mut x = vec![0; self.n];
        let mut path = vec![self.edges(self.root()).iter()];
        while let Some(edges) = path.last_mut() {
            let Some(&(state, child)) = edges.next() else {
                path.pop();
                continue;
            };
            x[path.len() - 1] = state;
            if child != END {
                path.push(self.edges(child as usize).iter());
            } else if let Some(found) = visit(&x)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// A view whose right neighbour is still to be chosen.
struct Row {
    /// By class of that neighbour. `None` where the query rules the view out.
    marks: Vec<Option<Mark>>,
    distinct: Vec<Mark>,
}

type Fan = Vec<(u32, Vec<Local>)>;

/// The distinct rows of all tables.
struct Rows {
    rows: Vec<Row>,
    /// By kind of table and class of left neighbour: the own states that have each row, for the
    /// rows that leave some view.
    fans: Vec<Vec<Fan>>,
    /// The row of process 0, by its state and the class of its left neighbour.
    first_rows: Vec<Vec<u32>>,
    _memory: Reservation,
}

impl Rows {
    fn new(
        tables: &Tables,
        query: &Query,
        tallies: &mut Tallies,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (mut rows, mut fans) = (Vec::<Row>::new(), Vec::new());
        let mut first_rows = vec![Vec::new(); tables.states(0)];
        let (mut memory, mut bytes) = (budget.reserve(0)?, 0);
        for process in (0..tables.n()).unique_by(|&process| tables.kind(process)) {
            let (table, states) = (tables.at(process), tables.states(process));
            let mut by_class = vec![Vec::new(); table.left_class_count()];
            let mut interned: HashMap<Vec<Option<Mark>>, u32> = HashMap::new();
            for own in (0..states).map(|own| own as Local) {
                budget.check()?;
                let (mut mark_of, mut row_of) = (HashMap::new(), HashMap::new());
                for (class, states) in by_class.iter_mut().enumerate() {
                    let ids = table.row(class as Local, own);
                    let row = *row_of.entry(ids).or_insert_with(|| {
                        let mark = |&id: &u32| {
                            let outcome = &table.outcomes()[id as usize];
                            *mark_of
                                .entry(id)
                                .or_insert_with(|| tallies.mark(query, outcome, own))
                        };
                        *interned
                            .entry(ids.iter().map(mark).collect())
                            .or_insert_with_key(|marks| {
                                bytes += 200 + 20 * marks.len();
                                let distinct = marks.iter().flatten().copied().unique().collect();
                                rows.push(Row {
                                    marks: marks.clone(),
                                    distinct,
                                });
                                rows.len() as u32 - 1
                            })
                    });
                    if process == 0 {
                        bytes += 8;
                        first_rows[usize::from(own)].push(row);
                    }
                    if !rows[row as usize].distinct.is_empty() {
                        bytes += 64;
                        states.push((row, own));
                    }
                }
                memory.resize(bytes as u64)?;
            }
            let fan = |mut states: Vec<(u32, Local)>| {
                states.sort_unstable();
                let runs = states.chunk_by(|a, b| a.0 == b.0);
                runs.map(|run| (run[0].0, run.iter().map(|&(_, own)| own).collect()))
                    .collect()
            };
            fans.push(by_class.into_iter().map(fan).collect());
        }
        Ok(Self {
            rows,
            fans,
            first_rows,
            _memory: memory,
        })
    }

    /// The states of `process` after a left neighbour of this class, by row.
    fn after(&self, tables: &Tables, process: usize, left_class: Local) -> &Fan {
        &self.fans[tables.kind(process)][usize::from(left_class)]
    }
}

struct Builder<'a> {
    tables: &'a Tables,
    pairs: Option<&'a Pairs>,
    rows: &'a Rows,
    tallies: Tallies<'a>,
    one: bool,
    effort: u64,
    budget: &'a Budget,
    /// The state of process 0.
    first: Local,
    /// The row that the last state is going to give process 0.
    first_row: u32,
    /// For that start, by the arguments of [`Builder::extend`].
    known: HashMap<(u8, Local, u32, Tally), Option<Node>>,
    /// The edges of the nodes under construction.
    pending: Vec<(Local, Node)>,
    diagram: Diagram,
}

impl Builder<'_> {
    /// Process 0 sees the last state, which is chosen last. So each row that it can give process 0
    /// is assumed in turn.
    fn start(&mut self) -> Result<(), Limit> {
        for (first, rows) in self.rows.first_rows.iter().enumerate() {
            for &row in rows.iter().unique() {
                self.known.clear();
                (self.first, self.first_row) = (first as Local, row);
                if self.follow(0, self.first, row, Tallies::EMPTY)? {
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
        process: usize,
        state: Local,
        row: u32,
        tally: Tally,
    ) -> Result<bool, Limit> {
        let child = self.extend(process, state, row, tally)?;
        self.pending.extend(child.map(|child| (state, child)));
        Ok(self.one && child.is_some())
    }

    /// The node for the ways to go on after `state` at `process`, whose view is `row`, with `tally`
    /// for the views before it. The depth of the recursion is n, which is at most 128.
    fn extend(
        &mut self,
        process: usize,
        state: Local,
        row: u32,
        tally: Tally,
    ) -> Result<Option<Node>, Limit> {
        let (tables, rows, last) = (self.tables, self.rows, self.tables.n() - 1);
        if process == last {
            let first_class = tables.at(last).right_classes()[usize::from(self.first)];
            let last_class = tables.at(0).left_classes()[usize::from(state)];
            let closes = rows.first_rows[usize::from(self.first)][usize::from(last_class)]
                == self.first_row
                && self
                    .pairs
                    .is_none_or(|pairs| pairs.contains(last, state, self.first));
            let mark = rows.rows[row as usize].marks[usize::from(first_class)].filter(|_| closes);
            return Ok(mark
                .and_then(|mark| self.tallies.add(tally, mark))
                .map(|_| END));
        }
        let key = (process as u8, state, row, tally);
        if let Some(&node) = self.known.get(&key) {
            return Ok(node);
        }
        let (row, right_classes) = (&rows.rows[row as usize], tables.at(process).right_classes());
        let class = tables.at(process + 1).left_classes()[usize::from(state)];
        let (from, mut steps) = (self.pending.len(), 0);
        'search: for (next_row, states) in rows.after(tables, process + 1, class) {
            // Looking one view ahead rules out all the states with this row at once.
            let ahead = &rows.rows[*next_row as usize].distinct;
            steps += 1;
            if let [mark] = row.distinct[..]
                && !self.may_go_on(tally, mark, ahead)
            {
                continue;
            }
            steps += states.len();
            for &next in states {
                if let Some(mark) = row.marks[usize::from(right_classes[usize::from(next)])]
                    && self
                        .pairs
                        .is_none_or(|pairs| pairs.contains(process, state, next))
                    && let Some(tally) = self.tallies.add(tally, mark)
                    && self.follow(process + 1, next, *next_row, tally)?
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

    fn may_go_on(&mut self, tally: Tally, mark: Mark, ahead: &[Mark]) -> bool {
        let sum = self.tallies.add(tally, mark);
        sum.is_some_and(|sum| {
            ahead
                .iter()
                .any(|&mark| self.tallies.add(sum, mark).is_some())
        })
    }

    /// Makes a node of the pending edges from this index on.
    fn node(&mut self, from: usize) -> Node {
        self.diagram.edges.extend(self.pending.drain(from..));
        self.diagram.starts.push(self.diagram.edges.len());
        self.diagram.root() as Node
    }

    /// Each node costs at least 16 steps, so an effort below 2^36 keeps their number within a `Node`.
    fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        let too_many = || Limit::Method("the configurations to look through are too varied".into());
        let before = self.effort;
        self.effort = before.checked_sub(steps as u64 + 16).ok_or_else(too_many)?;
        if before >> 16 != self.effort >> 16 {
            self.budget.check()?;
            let held = self.known.allocation_size() as u64 + self.tallies.bytes();
            self.diagram
                .memory
                .resize(2 * (self.diagram.bytes() + held))?;
        }
        Ok(())
    }
}
