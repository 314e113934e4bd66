//! What a model's `expect` lines ask for.

use crate::diagnostic::PlacedError;
use crate::program::{self, Input, Operation, Value};
use crate::syntax::{Expect, Form, Id, Tree};
use crate::{Daemon, Domain, Property, Spec, limits};
use hashbrown::HashSet;
use ringcheck_base::Fairness;

/// The verdicts that an `expect` line promises. A line whose consts depend on `n` gives one for
/// each run of sizes with equal consts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// The ring sizes, ascending.
    pub sizes: Vec<usize>,
    /// It is about all sizes from the one in `sizes` on.
    pub onwards: bool,
    /// The consts that it overrides.
    pub set: Vec<(String, i64)>,
    /// The daemon in force.
    pub daemon: Daemon,
    /// The fairness in force.
    pub fairness: Fairness,
    /// Exactly the properties that fail, in the order of reports.
    pub failing: Vec<Property>,
    /// Its line in the file, from 1.
    pub line: usize,
}

/// The expectations of a checked tree, whose own daemon and fairness are given.
pub(crate) fn expectations(
    tree: &Tree,
    text: &str,
    daemon: Daemon,
    fairness: Fairness,
) -> Result<Vec<Expectation>, PlacedError> {
    let consts = || {
        tree.definitions
            .iter()
            .filter(|d| d.constant)
            .map(|d| d.name.text.as_str())
    };
    let known: HashSet<_> = consts().collect();
    let mut expectations = Vec::new();
    let (mut line, mut counted) = (1, 0);
    let (mut checks, mut work) = (0usize, 0usize);
    for expect in &tree.expects {
        let span = expect.sizes.span;
        line += text[counted..span.range().start].matches('\n').count();
        counted = span.range().start;
        if let Some((name, _)) = expect
            .set
            .iter()
            .find(|(name, _)| !known.contains(name.text.as_str()))
        {
            return Err(PlacedError::new(
                name.span,
                format!("the model has no const `{}`", name.text),
            )
            .suggest(&name.text, consts().chain(["daemon", "fairness"])));
        }
        let failing = failing(tree, expect)?;
        let values = Arithmetic::of(tree, expect)?;
        let sizes = values.sizes()?;
        checks += sizes.len() as usize;
        work = work.saturating_add((sizes.len() as usize).saturating_mul(expect.nodes.len()));
        if checks > limits::EXPECTATIONS || work > limits::EXPANSION {
            let message = format!(
                "the `expect` lines ask for more than {} checks or {} operations",
                limits::EXPECTATIONS,
                limits::EXPANSION
            );
            return Err(PlacedError::new(span, message));
        }
        let mut runs: Vec<Expectation> = Vec::new();
        for n in sizes.values() {
            let set = values.consts(n)?;
            match runs.last_mut().filter(|run| run.set == set) {
                Some(run) => run.sizes.push(n as usize),
                None => runs.push(Expectation {
                    sizes: vec![n as usize],
                    onwards: expect.onwards,
                    set,
                    daemon: expect.daemon.unwrap_or(daemon),
                    fairness: expect.fairness.unwrap_or(fairness),
                    failing: failing.clone(),
                    line,
                }),
            }
        }
        expectations.append(&mut runs);
    }
    Ok(expectations)
}

fn failing(tree: &Tree, expect: &Expect) -> Result<Vec<Property>, PlacedError> {
    let mut reported = Spec::at_any_size(tree).properties();
    if let Some(&(property, span)) = expect.failing.iter().find(|(p, _)| !reported.contains(p)) {
        let needed = match property {
            Property::Silence => "silent",
            Property::Liveness => "live",
            Property::Assumption => "assume",
            _ => "privileges",
        };
        return Err(
            PlacedError::new(span, format!("`{property}` is not checked for this model"))
                .help(format!("it needs a `{needed}` line")),
        );
    }
    reported.retain(|property| {
        expect
            .failing
            .iter()
            .any(|(failing, _)| failing == property)
    });
    Ok(reported)
}

/// The expressions of one line, as a program whose only input is `n`.
struct Arithmetic<'a> {
    tree: &'a Tree,
    expect: &'a Expect,
    program: Vec<Operation>,
}

impl<'a> Arithmetic<'a> {
    fn of(tree: &'a Tree, expect: &'a Expect) -> Result<Self, PlacedError> {
        let operation = |id: Id| {
            let (form, span) = (tree.expressions[id].form, tree.span(id));
            if form == Form::Size && span.range().start >= expect.sizes.span.range().end {
                if expect.onwards {
                    let message = "in an open range, a const has one value for all sizes";
                    return Err(PlacedError::new(span, message).help("give the range an upper end"));
                }
                return Ok(Operation::Read(Input::Position));
            }
            Operation::of(form, id, |operand| operand - expect.nodes.start).ok_or_else(|| {
                PlacedError::new(
                    span,
                    "in `expect`, sizes are numbers, and values use only numbers and `n`",
                )
            })
        };
        let program = expect
            .nodes
            .clone()
            .map(operation)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            tree,
            expect,
            program,
        })
    }

    fn number(&self, registers: &[Value], id: Id) -> Result<i64, PlacedError> {
        registers[id - self.expect.nodes.start].map_err(|fault| fault.problem(self.tree))
    }

    fn sizes(&self) -> Result<Domain, PlacedError> {
        let registers = program::run(&self.program, |_| 0);
        let ends = |&(low, high): &(Id, Id)| {
            Ok((
                self.number(&registers, low)?,
                self.number(&registers, high)?,
            ))
        };
        let ranges = self
            .expect
            .sizes
            .ranges
            .iter()
            .map(ends)
            .collect::<Result<_, PlacedError>>()?;
        let allowed = |(low, high)| 2 <= low && high <= limits::PROCESSES as i64;
        Domain::union(ranges)
            .filter(|sizes| !sizes.is_empty() && sizes.ranges().all(allowed))
            .ok_or_else(|| {
                let message = format!(
                    "`expect` needs one or more sizes from 2 to {}",
                    limits::PROCESSES
                );
                PlacedError::new(self.expect.sizes.span, message)
            })
    }

    fn consts(&self, n: i64) -> Result<Vec<(String, i64)>, PlacedError> {
        let registers = program::run(&self.program, |_| n);
        let set = self.expect.set.iter();
        set.map(|(name, value)| Ok((name.text.clone(), self.number(&registers, *value)?)))
            .collect()
    }
}
