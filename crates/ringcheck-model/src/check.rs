//! Checks types, and that each expression reads only what its place can see.

use crate::diagnostic::PlacedError;
use crate::syntax::{Aggregate, Binary, Form, Id, Reads, Set, Tree, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Type {
    Number,
    Condition,
}

/// What an expression may read.
#[derive(Clone, Copy)]
enum Visibility {
    /// Numbers, `n` and consts.
    Fixed,
    /// One view, but not `privileged`, which the rules define.
    Rule,
    /// One view.
    View,
    /// One view, and the `privileged` and the lets of the neighbours.
    Counted,
    /// Aggregates.
    Ring,
}

/// Checks a tree whose names are resolved, and returns what each node reads.
pub(crate) fn check(tree: &Tree) -> Result<Vec<Reads>, PlacedError> {
    let expected = tree.expects.iter().flat_map(|expect| expect.nodes.clone());
    let checker = TypeChecker::of(tree, tree.order.iter().copied().chain(expected))?;
    checker.statements()?;
    complete(tree)?;
    Ok(checker.reads)
}

/// Checks a tree that has no names, and holds only `set`.
pub(crate) fn numbers(tree: &Tree, set: &Set) -> Result<(), PlacedError> {
    let checker = TypeChecker::of(tree, 0..tree.expressions.len())?;
    let mut ends = set.ranges.iter().flat_map(|&(low, high)| [low, high]);
    ends.try_for_each(|end| checker.has(end, Type::Number))
}

fn complete(tree: &Tree) -> Result<(), PlacedError> {
    let lacking = |what: &str| PlacedError::new(tree.name.span, format!("the model has {what}"));
    if tree.variables.is_empty() {
        return Err(lacking("no variable").help("declare one, as in `var x: 0..1`"));
    }
    if let (Some(legitimate), Some(eventually)) = (tree.legitimate, tree.eventually) {
        let message = "`eventually` stands in place of `legitimate`";
        return Err(PlacedError::new(tree.span(eventually), message)
            .related(tree.span(legitimate), "the model has that too"));
    }
    match (
        tree.privileges,
        tree.legitimate.or(tree.eventually),
        tree.token,
    ) {
        (None, None, _) => Err(lacking("neither `legitimate` nor `privileges`").help(
            "say what it stabilizes to, as in `privileges 1`, `legitimate all(x == left.x)` \
             or `eventually all(x == left.x)`",
        )),
        (None, _, Some(token)) => Err(PlacedError::new(
            tree.span(token),
            "`token` has no effect without `privileges`",
        )
        .help("say how many tokens there should be, as in `privileges 1`")),
        _ => Ok(()),
    }
}

struct TypeChecker<'a> {
    tree: &'a Tree,
    types: Vec<Type>,
    reads: Vec<Reads>,
}

impl<'a> TypeChecker<'a> {
    /// Checks `nodes`, of which each follows its operands.
    fn of(tree: &'a Tree, nodes: impl Iterator<Item = Id>) -> Result<Self, PlacedError> {
        let mut checker = Self {
            tree,
            types: vec![Type::Number; tree.expressions.len()],
            reads: vec![Reads::default(); tree.expressions.len()],
        };
        for id in nodes {
            checker.types[id] = checker.kind(id)?;
            checker.reads[id] = checker.reads(id);
        }
        Ok(checker)
    }

    fn reads(&self, id: Id) -> Reads {
        let mut reads = Reads::default();
        for operand in self.tree.operands(id) {
            let operand = self.reads[operand];
            reads.view = reads.view.or(operand.view);
            reads.privileged = reads.privileged.or(operand.privileged);
            reads.aggregate = reads.aggregate.or(operand.aggregate);
            reads.neighbour = reads.neighbour.or(operand.neighbour);
        }
        match self.tree.expressions[id].form {
            Form::Variable(..) | Form::Position | Form::Random(_) => reads.view = Some(id),
            Form::Privileged => (reads.view, reads.privileged) = (Some(id), Some(id)),
            Form::NeighbourPrivileged(_) | Form::NeighbourLet(..) => {
                (reads.view, reads.neighbour) = (Some(id), Some(id));
            }
            Form::Aggregate(..) => {
                (reads.view, reads.neighbour, reads.aggregate) = (None, None, Some(id));
            }
            _ => {}
        }
        reads
    }

    fn kind(&self, id: Id) -> Result<Type, PlacedError> {
        use Binary::{And, AtLeast, AtMost, Equal, Greater, Less, Or, Unequal};
        use Type::{Condition, Number};
        let signature = |operands: Type, result: Type| {
            self.tree
                .operands(id)
                .try_for_each(|operand| self.has(operand, operands))?;
            Ok(result)
        };
        match self.tree.expressions[id].form {
            Form::Truth(_) | Form::Privileged | Form::NeighbourPrivileged(_) => Ok(Condition),
            Form::NeighbourLet(_, index) => {
                let value = self.tree.definitions[index].value;
                self.fits(value, self.types[value], Visibility::View)
                    .map_err(|problem| problem.related(self.tree.span(id), "it is used here"))?;
                Ok(self.types[value])
            }
            Form::Aggregate(Aggregate::Distinct, value) => {
                self.fits(value, self.types[value], Visibility::View)?;
                Ok(Condition)
            }
            Form::Defined(index) => Ok(self.types[self.tree.definitions[index].value]),
            Form::Unary(Unary::Not, _) | Form::Binary(And | Or, ..) => {
                signature(Condition, Condition)
            }
            Form::Binary(Equal | Unequal, a, b) => {
                // Where they differ, the condition is more often the mistake.
                let conditions = self.types[a] == Condition && self.types[b] == Condition;
                signature(if conditions { Condition } else { Number }, Condition)
            }
            Form::Binary(Less | AtMost | Greater | AtLeast, ..) => signature(Number, Condition),
            Form::If(condition, a, b) => {
                self.has(condition, Condition)?;
                self.has(b, self.types[a])?;
                Ok(self.types[a])
            }
            Form::Aggregate(aggregate, condition) => {
                self.fits(condition, Condition, Visibility::Counted)?;
                Ok(if aggregate == Aggregate::Count {
                    Number
                } else {
                    Condition
                })
            }
            _ => signature(Number, Number),
        }
    }

    fn has(&self, id: Id, wanted: Type) -> Result<(), PlacedError> {
        if self.types[id] == wanted {
            return Ok(());
        }
        let span = self.tree.span(id);
        Err(match wanted {
            _ if self.tree.expressions[id].form == Form::Privileged => {
                PlacedError::new(span, "expected a number, found a condition")
                    .help("the number of privileges is `count(privileged)`")
            }
            Type::Condition => PlacedError::new(span, "expected a condition, found a number")
                .help("compare it, as in `x == 1`; `!` binds more tightly than `==`"),
            Type::Number => PlacedError::new(span, "expected a number, found a condition")
                .help("variables and consts hold numbers: write 0 and 1, or `if c then 1 else 0`"),
        })
    }

    fn fits(&self, id: Id, wanted: Type, place: Visibility) -> Result<(), PlacedError> {
        let reads = self.reads[id];
        let (culprit, message, help) = match (place, reads.view, reads.privileged, reads.aggregate)
        {
            (Visibility::Fixed, Some(culprit), ..) | (Visibility::Fixed, .., Some(culprit)) => (
                culprit,
                "this value must be the same for every process and at all times",
                "only numbers, `n` and consts can stand here; `let` names an expression that varies",
            ),
            (Visibility::Rule | Visibility::View | Visibility::Counted, .., Some(culprit)) => (
                culprit,
                "a process sees only itself and its neighbours",
                "`all`, `any`, `count` and `distinct` belong in `legitimate`, `eventually` and \
                 `assume`, and not inside one another",
            ),
            (Visibility::Rule | Visibility::View, ..) if let Some(culprit) = reads.neighbour => (
                culprit,
                "a process reads only the variables of its two neighbours",
                "a neighbour's `privileged` or `let` stands only inside `all`, `any` and `count`",
            ),
            (Visibility::Rule, _, Some(culprit), _) => (
                culprit,
                "a rule cannot use `privileged`, which the rules' guards define",
                "name the guard with `let`, and use that name",
            ),
            (Visibility::Ring, Some(culprit), ..) => (
                culprit,
                "the statement is about the whole ring, and this is about one process",
                "put it inside `all(...)`, `any(...)` or `count(...)`",
            ),
            _ => return self.has(id, wanted),
        };
        let (whole, part) = (self.tree.span(id), self.tree.span(culprit));
        let problem = PlacedError::new(part, message).help(help);
        Err(if whole.range().contains(&part.range().start) {
            problem
        } else {
            problem.related(whole, "it is used here")
        })
    }

    fn statements(&self) -> Result<(), PlacedError> {
        let tree = self.tree;
        let fixed = |id: Id| self.fits(id, Type::Number, Visibility::Fixed);
        let set = |set: &Set| {
            set.ranges
                .iter()
                .try_for_each(|&(low, high)| fixed(low).and(fixed(high)))
        };
        let positions = |at: &Set| {
            set(at).map_err(|problem| {
                problem
                    .help("`at` takes positions, as in `at 0` or `at 1..n-1`; a guard can test `i`")
            })
        };
        for definition in tree.definitions.iter().filter(|d| d.constant) {
            fixed(definition.value)?;
        }
        for &requirement in &tree.requirements {
            self.fits(requirement, Type::Condition, Visibility::Fixed)?;
        }
        for variable in &tree.variables {
            set(&variable.domain)?;
        }
        for narrowing in &tree.narrowings {
            positions(&narrowing.at)?;
            set(&narrowing.domain)?;
        }
        for rule in &tree.rules {
            rule.at.iter().try_for_each(positions)?;
            rule.parameter
                .iter()
                .try_for_each(|(_, values)| set(values))?;
            self.fits(rule.guard, Type::Condition, Visibility::Rule)?;
            let weights = rule.branches.iter().filter_map(|branch| branch.weight);
            for number in weights.chain(rule.assignments().map(|assignment| assignment.value)) {
                self.fits(number, Type::Number, Visibility::Rule)?;
            }
        }
        for hole in &tree.holes {
            hole.at.iter().try_for_each(positions)?;
            (hole.when.iter())
                .try_for_each(|&when| self.fits(when, Type::Condition, Visibility::Rule))?;
        }
        for &(low, high) in tree.draws.iter().flat_map(|set| &set.ranges) {
            self.fits(low, Type::Number, Visibility::Rule)?;
            self.fits(high, Type::Number, Visibility::Rule)?;
        }
        for expect in &tree.expects {
            set(&expect.sizes)?;
            expect.set.iter().try_for_each(|&(_, value)| fixed(value))?;
        }
        for condition in [tree.token, tree.live].into_iter().flatten() {
            self.fits(condition, Type::Condition, Visibility::View)?;
        }
        let targets = tree.legitimate.iter().chain(&tree.eventually);
        for &condition in targets.chain(&tree.assumptions) {
            self.fits(condition, Type::Condition, Visibility::Ring)?;
        }
        tree.privileges.map_or(Ok(()), fixed)
    }
}
