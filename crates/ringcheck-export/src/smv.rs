//! SMV for NuSMV and nuXmv.
//!
//! Each process records the rule by which it last moved, which makes stutters and fairness visible.
//! A deadlock steps to itself, as SMV needs a successor for every state, and the properties about
//! infinite executions excuse it.

use crate::expression::{Printer, number};
use crate::outline::{Level, Outline, identifier};
use crate::{Refusal, Target};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::syntax::{Aggregate, Rule};
use ringcheck_model::{Domain, Forbidden, Obligation, Process};

pub(crate) fn write(ring: &Outline) -> Result<String, Refusal> {
    if !ring.spec.declared_legitimate && ring.fairness == Fairness::Strong {
        return Err(Refusal::InferredInLtl);
    }
    let mut writer = SmvWriter {
        ring,
        printer: Printer::new(ring, Target::Smv),
        out: format!("-- {}\n", ring.header().join("\n-- ")),
    };
    writer.commands();
    writer.process();
    writer.main();
    writer.properties();
    Ok(writer.out)
}

/// `A`, or with a `for`, `A#2`. No name of a model has a `#` or a `$`.
fn label(rule: &Rule, value: Option<i64>) -> String {
    let value = value.map(|value| format!("#{value}").replace('-', "$"));
    format!("{}{}", rule.name.text, value.unwrap_or_default())
}

fn values(domain: &Domain) -> String {
    match domain.ranges().exactly_one() {
        Ok((low, high)) => format!("{low}..{high}"),
        Err(_) => format!("{{{}}}", domain.values().join(", ")),
    }
}

struct SmvWriter<'a> {
    ring: &'a Outline<'a>,
    printer: Printer<'a>,
    out: String,
}

impl SmvWriter<'_> {
    fn commands(&mut self) {
        let name = self.ring.instance.model().name();
        let is_ltl = self.ring.fairness == Fairness::Strong;
        let flags = if is_ltl { "-dcx -int" } else { "-int" };
        self.out += &format!(
            "--
-- Save this as {name}.smv. Run on the whole file, NuSMV reports the properties in an order of
-- its own and without their names, so each property has a run.
--
"
        );
        for property in self.ring.claims().map(|(property, _)| identifier(property)) {
            emit!(
                self.out,
                r"--   printf 'go\ncheck_property -P {property}\nquit\n' | NuSMV {flags} {name}.smv"
            );
        }
        if is_ltl {
            self.out += "--
-- -dcx leaves out the counterexample: under COMPASSION, NuSMV can hang or abort while it builds one.
-- A property that is true may come with a warning that the set of initial states is empty. That set
-- is the starts of the fair executions that break the property, so the verdict stands.
";
        }
        emit!(self.out);
    }

    /// Modules share no names, so each has these.
    fn constants(&mut self) {
        emit!(self.out, "DEFINE\n  N := {};", self.ring.n);
        for (name, value) in self.ring.consts() {
            emit!(self.out, "  {name} := {};", number(value));
        }
        self.out += &self.printer.definitions(Level::Fixed);
    }

    fn process(&mut self) {
        let ring = self.ring;
        let rules = ring.expanded_rules();
        let labels: Vec<_> = rules
            .iter()
            .map(|&(rule, _, value)| label(rule, value))
            .collect();
        let variables = || 0..ring.tree.variables.len();
        emit!(self.out, "MODULE node(i, left, right)\nVAR");
        for variable in variables() {
            emit!(
                self.out,
                "  {} : {};",
                ring.variable(variable),
                values(ring.instance.whole_domain(variable))
            );
        }
        emit!(
            self.out,
            "  last : {{idle{}}};",
            labels
                .iter()
                .map(|label| format!(", rule_{label}"))
                .join("")
        );
        self.constants();
        self.out += &self.printer.definitions(Level::View);
        for (&(rule, reach, value), label) in rules.iter().zip(&labels) {
            let printer = Printer {
                value,
                ..self.printer
            };
            emit!(
                self.out,
                "  guard_{label} := {};",
                printer.guard(reach.positions.as_ref(), rule.guard)
            );
        }
        let guards = labels.iter().map(|label| format!("guard_{label}"));
        emit!(
            self.out,
            "  privileged := {};",
            guards.pad_using(1, |_| "FALSE".into()).join(" | ")
        );
        self.out += &self.printer.definitions(Level::Privileged);
        emit!(
            self.out,
            "  moved := last != idle;\n  moves := next(last) != idle;\nINIT last = idle"
        );
        let mut kept =
            variables().map(|variable| format!("next({0}) = {0}", ring.variable(variable)));
        emit!(self.out, "TRANS next(last) = idle -> {}", kept.join(" & "));
        for (&(rule, _, value), label) in rules.iter().zip(&labels) {
            let printer = Printer {
                value,
                ..self.printer
            };
            let mut effect = variables().map(|variable| {
                let name = ring.variable(variable);
                let assignment = rule
                    .assignments()
                    .find(|assignment| assignment.variable == variable);
                format!(
                    "next({name}) = {}",
                    assignment.map_or(name.clone(), |a| printer.operand(a.value))
                )
            });
            emit!(
                self.out,
                "TRANS next(last) = rule_{label} -> guard_{label} & {}",
                effect.join(" & ")
            );
        }
        if !ring.steps.waiting {
            emit!(self.out, "TRANS moves = privileged");
        }
        if ring.steps.several && !ring.steps.neighbours {
            emit!(self.out, "TRANS !(moves & right.moves)");
        }
        match ring.fairness {
            Fairness::Unfair => {}
            Fairness::Weak => emit!(self.out, "JUSTICE moved | !privileged"),
            Fairness::Strong => emit!(self.out, "COMPASSION (privileged, moved)"),
        }
    }

    fn main(&mut self) {
        let (ring, printer) = (self.ring, self.printer);
        emit!(self.out, "\nMODULE main\nVAR");
        for process in Process::all(ring.n) {
            let [left, _, right] = process.neighbourhood(ring.n);
            emit!(
                self.out,
                "  p{process} : node({process}, p{left}, p{right});"
            );
        }
        self.constants();
        self.out += &self.printer.definitions(Level::Whole);
        self.out += &printer.conditions();
        for (process, variable) in
            Process::all(ring.n).cartesian_product(0..ring.tree.variables.len())
        {
            let domain = ring.instance.domain(process, variable);
            if domain != ring.instance.whole_domain(variable) {
                emit!(
                    self.out,
                    "INVAR p{process}.{} in {}",
                    ring.variable(variable),
                    values(domain)
                );
            }
        }
        let movers = match ring.steps.several {
            true => printer.aggregate(Aggregate::Any, "moves"),
            false => printer.aggregate(Aggregate::Count, "moves") + " = 1",
        };
        emit!(self.out, "TRANS can_move -> {movers}");
    }

    /// Every configuration is initial, so no property needs an outer "always". Every finite path
    /// goes on to a fair one, so fairness does not change what `AX` and `AG` say.
    fn properties(&mut self) {
        let ring = self.ring;
        // CTL is faster, and only LTL heeds COMPASSION.
        let (logic, next, eventually) = match ring.fairness {
            Fairness::Strong => ("LTLSPEC", "X", "F"),
            _ => ("CTLSPEC", "AX", "AF"),
        };
        let printer = self.printer;
        let formulas = |obligation| match obligation {
            Obligation::Empty(Forbidden::Configurations(set)) => {
                vec![printer.not(&printer.selected(set))]
            }
            Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                let (from, to) = (printer.selected(region.whole()), printer.escaped(region));
                vec![format!("({from} -> {next} !({to}))")]
            }
            Obligation::NoLoop(set) => (0..set.starving.map_or(1, |_| ring.n))
                .map(|process| printer.looping(set, &process.to_string()))
                .map(|stays| format!("({eventually} !{stays})"))
                .collect(),
        };
        emit!(
            self.out,
            "\n-- Every configuration is initial, so the properties need no outer \"always\"."
        );
        for (property, obligations) in ring.claims() {
            let formula = obligations.into_iter().flat_map(formulas).join("\n  & ");
            emit!(
                self.out,
                "{logic} NAME {} := {formula}",
                identifier(property)
            );
        }
    }
}
