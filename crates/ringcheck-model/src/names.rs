//! Resolves names, and orders the expressions so that each follows what it uses.

use crate::diagnostic::PlacedError;
use crate::syntax::{Form, Hole, Name, Side, Span, Tree};
use crate::{lexer, limits};
use hashbrown::HashMap;

/// Replaces each [`Form::Name`] by what it means, and fills in [`Tree::order`].
pub(crate) fn resolve(tree: &mut Tree, text: &str) -> Result<(), PlacedError> {
    let scope = GlobalNames::of(tree)?;
    for narrowing in &mut tree.narrowings {
        narrowing.variable = scope
            .variable(&narrowing.name.text, narrowing.name.span)
            .map_err(|problem| {
                problem.note("`var x at ...` narrows a variable that a plain `var x: ...` declares")
            })?;
    }
    for hole in &mut tree.holes {
        scope.resolve_hole(hole, tree.variables.len())?;
    }
    let mut rules = HashMap::new();
    for rule in &mut tree.rules {
        if let Some(first) = rules.insert(rule.name.text.clone(), rule.name.span) {
            return Err(twice(&rule.name, first, "the name of another rule"));
        }
        for branch in &mut rule.branches {
            let mut assigned = HashMap::new();
            for assignment in &mut branch.effect {
                let name = &assignment.name;
                assignment.variable = scope.variable(&name.text, name.span)?;
                if let Some(first) = assigned.insert(assignment.variable, name.span) {
                    return Err(twice(name, first, "assigned in this rule"));
                }
            }
        }
        let parameter = rule.parameter.as_ref().map(|(name, _)| name);
        if let Some(name) = parameter {
            scope.check_free(name)?;
        }
        let parameter = parameter.map(|name| name.text.as_str());
        for expression in &mut tree.expressions[rule.nodes.clone()] {
            expression.form = scope.meaning(expression.form, text, parameter)?;
        }
    }
    for expression in &mut tree.expressions {
        expression.form = scope.meaning(expression.form, text, None)?;
    }
    tree.order = order(tree)?;
    Ok(())
}

fn twice(name: &Name, first: Span, what: &str) -> PlacedError {
    PlacedError::new(name.span, format!("`{}` is already {what}", name.text)).related(first, "here")
}

/// The consts, lets and variables, which are visible in the whole file.
#[derive(Default)]
struct GlobalNames {
    meanings: HashMap<String, (Form, Span)>,
    /// In a fixed order, for suggestions.
    names: Vec<String>,
    /// For each definition, whether it is a const.
    constant: Vec<bool>,
}

impl GlobalNames {
    fn of(tree: &Tree) -> Result<Self, PlacedError> {
        if let Some(extra) = tree.variables.get(limits::VARIABLES) {
            let message = format!("a model has at most {} variables", limits::VARIABLES);
            return Err(PlacedError::new(extra.name.span, message));
        }
        let variables = tree.variables.iter().enumerate();
        let definitions = tree.definitions.iter().enumerate();
        let mut declared: Vec<_> = variables
            .map(|(index, variable)| (&variable.name, Form::Variable(Side::Own, index)))
            .chain(definitions.map(|(index, definition)| (&definition.name, Form::Defined(index))))
            .collect();
        declared.sort_by_key(|(name, _)| name.span.range().start);
        let mut scope = Self {
            constant: tree.definitions.iter().map(|d| d.constant).collect(),
            ..Self::default()
        };
        for (name, form) in declared {
            scope.check_free(name)?;
            scope.meanings.insert(name.text.clone(), (form, name.span));
            scope.names.push(name.text.clone());
        }
        Ok(scope)
    }

    fn resolve_hole(&self, hole: &mut Hole, variables: usize) -> Result<(), PlacedError> {
        let index = |name: &Name| self.variable(&name.text, name.span);
        let mut listed = Vec::new();
        for (side, name) in &hole.read_names {
            listed.push((*side, name.as_ref().map(index).transpose()?));
        }
        let is_read = |&(side, variable): &(Side, usize)| {
            side == Side::Own
                || listed.is_empty()
                || listed.contains(&(side, None))
                || listed.contains(&(side, Some(variable)))
        };
        let all = itertools::iproduct!([Side::Left, Side::Own, Side::Right], 0..variables);
        hole.inputs = all.filter(is_read).collect();
        hole.writes = match &hole.written_names[..] {
            [] => (0..variables).collect(),
            names => names.iter().map(index).collect::<Result<_, _>>()?,
        };
        Ok(())
    }

    fn check_free(&self, name: &Name) -> Result<(), PlacedError> {
        match self.meanings.get(&name.text) {
            Some(&(_, first)) => Err(twice(name, first, "defined")),
            None => Ok(()),
        }
    }

    fn variable(&self, name: &str, span: Span) -> Result<usize, PlacedError> {
        match self.meanings.get(name) {
            Some(&(Form::Variable(_, index), _)) => Ok(index),
            Some(&(_, definition)) => Err(PlacedError::new(
                span,
                format!("`{name}` is not a variable"),
            )
            .related(definition, "it is defined here")
            .help("only a `var` can be assigned, or read from a neighbour")),
            None => {
                let is_variable =
                    |name: &&str| matches!(self.meanings[*name].0, Form::Variable(..));
                let variables: Vec<_> = self
                    .names
                    .iter()
                    .map(String::as_str)
                    .filter(is_variable)
                    .collect();
                let problem = PlacedError::new(span, format!("there is no variable `{name}`"));
                Err(match variables.as_slice() {
                    [] => problem.help(format!("declare it, as in `var {name}: 0..1`")),
                    [only] => problem.help(format!("did you mean `{only}`?")),
                    _ => problem
                        .help(format!("the variables are {}", variables.join(", ")))
                        .suggest(name, variables),
                })
            }
        }
    }

    fn meaning(
        &self,
        form: Form,
        text: &str,
        parameter: Option<&str>,
    ) -> Result<Form, PlacedError> {
        let Form::Name(side, span) = form else {
            return Ok(form);
        };
        let name = &text[span.range()];
        if side != Side::Own {
            if let Some(&(Form::Defined(index), _)) = self.meanings.get(name)
                && !self.constant[index]
            {
                return Ok(Form::NeighbourLet(side, index));
            }
            return Ok(Form::Variable(side, self.variable(name, span)?));
        }
        if parameter == Some(name) {
            return Ok(Form::Parameter);
        }
        self.meanings
            .get(name)
            .map(|&(form, _)| form)
            .ok_or_else(|| {
                let problem = PlacedError::new(span, format!("`{name}` is not defined"));
                let known = self.names.iter().map(String::as_str).chain(parameter);
                match (name, lexer::cure(name)) {
                    (_, Some(cure)) => problem.help(cure),
                    ("bool" | "boolean" | "bit" | "int", _) => {
                        problem.help("a domain is a range or a set of numbers, such as `0..1`")
                    }
                    _ => problem
                        .help("declare it with `var`, `const` or `let`")
                        .suggest(name, known.chain(["n", "i", "privileged", "true", "false"])),
                }
            })
    }
}

/// The definitions' nodes, each definition after those it names, and then the other nodes.
fn order(tree: &Tree) -> Result<Vec<usize>, PlacedError> {
    let mut order = Vec::new();
    let mut placed = vec![false; tree.expressions.len()];
    let mut entered = vec![false; tree.definitions.len()];
    for root in 0..tree.definitions.len() {
        let mut open = Vec::new();
        if !std::mem::replace(&mut entered[root], true) {
            open.push(tree.definitions[root].nodes.clone());
        }
        while let Some(nodes) = open.last_mut() {
            let Some(id) = nodes.clone().next() else {
                open.pop();
                continue;
            };
            match tree.expressions[id].form {
                Form::Defined(used) | Form::NeighbourLet(_, used)
                    if !placed[tree.definitions[used].value] =>
                {
                    let definition = &tree.definitions[used];
                    if std::mem::replace(&mut entered[used], true) {
                        let message =
                            format!("`{}` is defined in terms of itself", definition.name.text);
                        return Err(PlacedError::new(tree.span(id), message));
                    }
                    open.push(definition.nodes.clone());
                }
                _ => {
                    nodes.next();
                    placed[id] = true;
                    order.push(id);
                }
            }
        }
    }
    for expect in &tree.expects {
        placed[expect.nodes.clone()].fill(true);
    }
    order.extend((0..placed.len()).filter(|&id| !placed[id]));
    Ok(order)
}
