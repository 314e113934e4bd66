//! The PRISM language, for PRISM and Storm.
//!
//! Each process is a module, and each step of the ring is one action that the movers share. The
//! daemon picks the action and one command in each module, and then the coins fall. A deadlock steps
//! to itself, as both tools have it.

use crate::expression::{Printer, number};
use crate::outline::{Level, Outline, identifier};
use crate::{Refusal, Target};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::syntax::{Branch, Rule, Set};
use ringcheck_model::{Daemon, Forbidden, Obligation, Process, Region, Tables, limits};
use std::collections::BTreeSet;

/// The most processes under the locally central daemon, which has an action for each set of movers.
pub(crate) const LOCAL_PROCESSES: usize = 16;
const BYTES: usize = 256 << 20;

/// What a process does in an action.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Waits,
    Moves,
    MayMove,
    MovesIfPrivileged,
}

/// The probability of each result, as factors, and its assignments.
type Distribution = Vec<(Vec<String>, Vec<String>)>;

pub(crate) fn write(ring: &Outline, daemon: Daemon, tables: &Tables) -> Result<String, Refusal> {
    let random = daemon == Daemon::Random;
    let mut outcomes = tables
        .protocol()
        .kinds()
        .iter()
        .flat_map(|it| it.outcomes());
    let chooses =
        ring.steps.waiting || outcomes.any(|it| !it.moves.iter().map(|m| m.rule).all_equal());
    let mut writer = PrismWriter {
        ring,
        printer: Printer::new(ring, Target::Prism),
        random,
        chain: random || !chooses,
        fairness: if random {
            Fairness::Unfair
        } else {
            ring.fairness
        },
        out: format!("// {}\n", ring.header().join("\n// ")),
    };
    writer.properties();
    writer.formulas();
    let actions = actions(ring)?;
    Process::all(ring.n).try_for_each(|process| writer.module(process, &actions))?;
    writer.starts();
    Ok(writer.out + "\nrewards \"steps\"\n  true : 1;\nendrewards\n")
}

/// Each action's name, and the part of each process in it. Every step belongs to just one.
fn actions(ring: &Outline) -> Result<Vec<(String, Vec<Role>)>, Refusal> {
    let (n, steps) = (ring.n, ring.steps);
    if !steps.waiting {
        return Ok(vec![("step".into(), vec![Role::MovesIfPrivileged; n])]);
    } else if steps.neighbours {
        let part = |first: Process, process: Process| match process.cmp(&first) {
            std::cmp::Ordering::Less => Role::Waits,
            std::cmp::Ordering::Equal => Role::Moves,
            std::cmp::Ordering::Greater => Role::MayMove,
        };
        let action = |first| {
            (
                format!("first_{first}"),
                Process::all(n).map(|p| part(first, p)).collect(),
            )
        };
        return Ok(Process::all(n).map(action).collect());
    } else if steps.several && n > LOCAL_PROCESSES {
        return Err(Refusal::LocalInPrism);
    }
    let sizes = 1..=if steps.several { n / 2 } else { 1 };
    let sets = sizes.flat_map(|size| Process::all(n).combinations(size));
    let action = |movers: Vec<Process>| {
        let part = |p: Process| {
            if movers.contains(&p) {
                Role::Moves
            } else {
                Role::Waits
            }
        };
        (
            format!("move_{}", movers.iter().join("_")),
            Process::all(n).map(part).collect(),
        )
    };
    Ok(sets
        .filter(|movers| steps.allows(movers, n, n))
        .map(action)
        .collect())
}

struct PrismWriter<'a> {
    ring: &'a Outline<'a>,
    printer: Printer<'a>,
    random: bool,
    /// The daemon never has a choice.
    chain: bool,
    /// Unless it is unfair, each process records whether it has just moved.
    fairness: Fairness,
    out: String,
}

impl<'a> PrismWriter<'a> {
    fn properties(&mut self) {
        let (ring, printer) = (self.ring, self.printer);
        let name = ring.instance.model().name();
        self.out += &format!(
            "//
// Save this as {name}.prism. The lines that start with //: are its properties, for PRISM or Storm.
//
//   sed -n 's|^//: ||p' {name}.prism > {name}.props
//
"
        );
        let fair = |process: Process| {
            let [privileged, moved] = ["privileged", "moved"].map(|it| printer.at(it, process));
            match self.fairness {
                Fairness::Weak => format!("(G F ({moved} | !{privileged}))"),
                _ => format!("((G F {moved}) | (F G !{privileged}))"),
            }
        };
        let never_stays = |stays: String| match self.fairness {
            Fairness::Unfair => format!("P>=1 [ F !{stays} ]"),
            _ => format!(
                "P<=0 [ (G {stays}) & {} ]",
                Process::all(ring.n).map(fair).join(" & ")
            ),
        };
        let formulas = |obligation| match obligation {
            Obligation::Empty(Forbidden::Configurations(set)) => {
                vec![printer.not(&printer.selected(set))]
            }
            Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                let (from, to) = (printer.selected(region.whole()), printer.escaped(region));
                vec![format!("!{from} | P<=0 [ X {to} ]")]
            }
            Obligation::NoLoop(set) => (0..set.starving.map_or(1, |_| ring.n))
                .map(|process| never_stays(printer.looping(set, &process.to_string())))
                .collect(),
        };
        let mut lines = Vec::new();
        for (property, obligations) in ring.claims() {
            let parts = obligations.into_iter().flat_map(formulas);
            let all = parts.map(|part| format!("({part})")).join(" & ");
            lines.push((identifier(property), format!("forall, {all}")));
        }
        let (max, outside) = (
            if self.chain { "" } else { "max" },
            Region::Illegitimate.whole(),
        );
        let steps = format!(
            "max, R{{\"steps\"}}{max}=? [ F !{} ]",
            printer.selected(outside)
        );
        lines.push(("expected_steps".into(), steps));
        for (name, filter) in lines {
            emit!(self.out, "//: \"{name}\": filter({filter}, \"init\");");
        }
    }

    fn at(&self, process: Process, value: Option<i64>) -> Printer<'a> {
        Printer {
            process,
            value,
            ..self.printer
        }
    }

    /// The rules of `process`, each with its printer and the name of its guard.
    fn rules(&self, process: Process) -> Vec<(&'a Rule, Printer<'a>, String)> {
        let rules = self.ring.expanded_rules().into_iter().enumerate();
        let here = rules.filter(|(_, (_, reach, _))| {
            (reach.positions.iter()).all(|at| at.contains(process.index() as i64))
        });
        here.map(|(index, (rule, _, value))| {
            let copy = value.map(|_| format!("for{index}_")).unwrap_or_default();
            let name = format!("{copy}rule_{}", rule.name.text);
            (
                rule,
                self.at(process, value),
                self.printer.at(&name, process),
            )
        })
        .collect()
    }

    fn formulas(&mut self) {
        let ring = self.ring;
        let kind = if self.chain { "dtmc" } else { "mdp" };
        emit!(self.out, "\n{kind}\n\nconst int N = {};", ring.n);
        for (name, value) in ring.consts() {
            emit!(self.out, "const int {name} = {value};");
        }
        self.out += &self.printer.definitions(Level::Fixed);
        for process in Process::all(ring.n) {
            self.out += &self.at(process, None).definitions(Level::View);
            let rules = self.rules(process);
            for (rule, printer, guard) in &rules {
                emit!(self.out, "formula {guard} = {};", printer.print(rule.guard));
            }
            let guards = rules.into_iter().map(|(.., guard)| guard);
            let any = guards.pad_using(1, |_| "false".into()).join(" | ");
            emit!(
                self.out,
                "formula {} = {any};",
                self.printer.at("privileged", process)
            );
        }
        for process in Process::all(ring.n) {
            self.out += &self.at(process, None).definitions(Level::Privileged);
        }
        self.out += &self.printer.definitions(Level::Whole);
        self.out += &self.printer.conditions();
    }

    fn module(&mut self, process: Process, actions: &[(String, Vec<Role>)]) -> Result<(), Refusal> {
        let (ring, printer) = (self.ring, self.printer);
        let [privileged, moved] = ["privileged", "moved"].map(|it| printer.at(it, process));
        emit!(self.out, "\nmodule p{process}");
        for variable in 0..ring.tree.variables.len() {
            let (low, high) = ring
                .instance
                .domain(process, variable)
                .hull()
                .unwrap_or_default();
            emit!(
                self.out,
                "  {} : [{low}..{high}];",
                printer.at(&ring.variable(variable), process)
            );
        }
        let records = self.fairness != Fairness::Unfair;
        if records {
            emit!(self.out, "  {moved} : bool;");
        }
        let mut commands = Vec::new();
        for (rule, printer, guard) in self.rules(process) {
            commands.push((guard, self.distribution(rule, printer)?));
        }
        if self.random {
            commands = vec![(privileged.clone(), drawn_rule(commands))];
        }
        let update = |(factors, assignments): (Vec<String>, Vec<String>)| {
            let all = assignments
                .into_iter()
                .chain(records.then(|| format!("({moved}' = true)")));
            let probability = factors.into_iter().pad_using(1, |_| "1".into()).join(" * ");
            format!(
                "{probability} : {}",
                all.pad_using(1, |_| "true".into()).join(" & ")
            )
        };
        let command = |(guard, results): (String, Distribution)| {
            let updates = results
                .into_iter()
                .map(update)
                .pad_using(1, |_| "true".into());
            format!("{guard} -> {};", updates.format("\n    + "))
        };
        let moves = commands.into_iter().map(command).collect_vec();
        let rest = if records {
            format!("({moved}' = false)")
        } else {
            "true".into()
        };
        for (name, parts) in actions {
            // A module that has no command for an action lets it happen.
            let waits = match parts[process] {
                Role::Waits if !records => None,
                Role::Moves => moves.is_empty().then(|| "false".into()),
                Role::Waits | Role::MayMove => Some("true".into()),
                Role::MovesIfPrivileged => Some(printer.not(&privileged)),
            };
            let moves = moves
                .iter()
                .filter(|_| parts[process] != Role::Waits)
                .cloned();
            for command in moves.chain(waits.map(|guard| format!("{guard} -> {rest};"))) {
                emit!(self.out, "  [{name}] {command}");
            }
            if self.out.len() > BYTES {
                return Err(Refusal::Size);
            }
        }
        emit!(self.out, "endmodule");
        Ok(())
    }

    fn distribution(&self, rule: &Rule, printer: Printer) -> Result<Distribution, Refusal> {
        let (ring, mut results) = (self.ring, Vec::new());
        let weight = |branch: &Branch| branch.weight.map(|id| printer.operand(id));
        let total = rule.branches.iter().filter_map(weight).join(" + ");
        for branch in &rule.branches {
            let draws = ring.tree.draws_in(branch).map(|(_, index)| {
                let values = self.candidates(&ring.tree.draws[index], printer)?;
                Ok(values.into_iter().map(|value| (index, value)).collect_vec())
            });
            let draws: Vec<_> = draws.try_collect()?;
            let ways = draws.iter().map(Vec::len).fold(1, usize::saturating_mul);
            if ways > limits::DRAWS {
                return Err(Refusal::Size);
            }
            for fallen in draws.iter().multi_cartesian_product() {
                let drawn = fallen
                    .iter()
                    .map(|(index, (value, _))| (*index, *value))
                    .collect_vec();
                let printer = Printer {
                    drawn: &drawn,
                    ..printer
                };
                let share = weight(branch).map(|weight| format!("{weight} / ({total})"));
                let factors = share
                    .into_iter()
                    .chain(fallen.iter().map(|it| it.1.1.clone()));
                let assignments = branch.effect.iter().map(|assignment| {
                    let name = printer.at(&ring.variable(assignment.variable), printer.process);
                    format!("({name}' = {})", printer.print(assignment.value))
                });
                results.push((factors.collect(), assignments.collect()));
            }
        }
        Ok(results)
    }

    /// Each value that a `random` of `set` might give, and its probability.
    fn candidates(&self, set: &Set, printer: Printer) -> Result<Vec<(i64, String)>, Refusal> {
        let (bounds, mut values) = (&self.ring.bounds, BTreeSet::new());
        for &(low, high) in &set.ranges {
            values.extend((bounds[low].0..=bounds[high].1).take(limits::DRAWS + 1));
            if values.len() > limits::DRAWS {
                return Err(Refusal::Size);
            }
        }
        let is_fixed = |id: usize| bounds[id].0 == bounds[id].1;
        if values.is_empty() {
            // The model has no error, so the value is never used.
            return Ok(vec![(0, "1".into())]);
        } else if set
            .ranges
            .iter()
            .all(|&(low, high)| is_fixed(low) && is_fixed(high))
        {
            let share = format!("(1 / {})", values.len());
            return Ok(values
                .into_iter()
                .map(|value| (value, share.clone()))
                .collect());
        } else if values.len().pow(2) * set.ranges.len() > limits::EXPANSION {
            return Err(Refusal::Size);
        }
        let holds = |&value: &i64| {
            let within = |&(low, high): &_| {
                let (low, high, value) =
                    (printer.operand(low), printer.operand(high), number(value));
                format!("({low} <= {value} & {value} <= {high})")
            };
            format!("(({}) ? 1 : 0)", set.ranges.iter().map(within).join(" | "))
        };
        let size = format!("({})", values.iter().map(holds).join(" + "));
        // Where the set is empty its value is not used, and the first stands in.
        let chance = |(index, value): (usize, &i64)| {
            let first = u8::from(index == 0);
            (
                *value,
                format!("({size} = 0 ? {first} : {} / max(1, {size}))", holds(value)),
            )
        };
        Ok(values.iter().enumerate().map(chance).collect())
    }

    /// Every configuration is initial. The properties excuse those that are assumed away, as Storm
    /// cannot take every expression here.
    fn starts(&mut self) {
        let (ring, printer) = (self.ring, self.printer);
        let mut parts = Vec::new();
        for (process, variable) in
            Process::all(ring.n).cartesian_product(0..ring.tree.variables.len())
        {
            let (domain, name) = (
                ring.instance.domain(process, variable),
                ring.variable(variable),
            );
            let name = printer.at(&name, process);
            let gaps = domain.ranges().tuple_windows();
            parts.extend(gaps.map(|((_, below), (above, _))| {
                format!(
                    "({name} <= {} | {name} >= {})",
                    number(below),
                    number(above)
                )
            }));
        }
        if self.fairness != Fairness::Unfair {
            parts.extend(
                Process::all(ring.n).map(|process| printer.not(&printer.at("moved", process))),
            );
        }
        emit!(self.out, "\ninit {} endinit", printer.all(parts));
    }
}

/// The rules of one process as one distribution, in which each enabled rule is equally likely. In a
/// Markov chain, each enabled action is equally likely too.
fn drawn_rule(rules: Vec<(String, Distribution)>) -> Distribution {
    let enabled = rules
        .iter()
        .map(|(guard, _)| format!("({guard} ? 1 : 0)"))
        .join(" + ");
    let mut all = Vec::new();
    for (guard, results) in rules {
        all.extend(results.into_iter().map(|(mut factors, assignments)| {
            factors.push(format!("1 / max(1, {enabled})"));
            (
                vec![format!("({guard} ? {} : 0)", factors.join(" * "))],
                assignments,
            )
        }));
    }
    all
}
