//! Promela for SPIN.
//!
//! One process plays the daemon. It picks a configuration, and then each step of the ring is one
//! indivisible step of that process, so SPIN stores one state for each configuration. As every
//! configuration is initial, a never claim has to look only at executions that are wrong from their
//! start, and needs no state of its own for "not yet".

use crate::expression::{Printer, number};
use crate::outline::{Level, Outline, identifier};
use crate::{Refusal, Target};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::syntax::{Aggregate, Rule};
use ringcheck_model::{Daemon, Property};

pub(crate) fn write(ring: &Outline) -> Result<String, Refusal> {
    if !ring.spec.declared_legitimate {
        return Err(Refusal::InferredInPromela);
    }
    let mut writer = Writer {
        ring,
        printer: Printer::new(ring, Target::Promela),
        out: String::new(),
    };
    writer.header();
    writer.state();
    writer.definitions();
    writer.fairness();
    writer.daemon();
    writer.claims();
    Ok(writer.out)
}

/// `guard_A(i)`, or with a `for`, `guard_A(i, v)`.
fn call(kind: &str, rule: &Rule, process: impl ToString, value: Option<String>) -> String {
    format!(
        "{kind}_{}({})",
        rule.name.text,
        [process.to_string()].into_iter().chain(value).join(", ")
    )
}

struct Writer<'a> {
    ring: &'a Outline<'a>,
    printer: Printer<'a>,
    out: String,
}

impl Writer<'_> {
    fn header(&mut self) {
        let ring = self.ring;
        let name = ring.instance.model().name();
        let vector = 1024 + ring.n * (8 * ring.tree.variables.len() + 2);
        emit!(self.out, "/* {}", ring.header().join("\n * "));
        emit!(
            self.out,
            " *\n * Save this as {name}.pml. A property holds if its run reports \"errors: 0\".\n *"
        );
        emit!(self.out, " *   spin -a {name}.pml");
        emit!(
            self.out,
            " *   gcc -O2 -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR -DVECTORSZ={vector} -o pan pan.c"
        );
        for property in ring.spec.properties() {
            emit!(
                self.out,
                " *   ./pan -a -n -b -m1000000 -N {}",
                identifier(property)
            );
        }
        emit!(
            self.out,
            " *\n * Fairness is part of the model, so pan needs no -f. If it reports that the depth"
        );
        emit!(self.out, " * limit was reached, raise -m.\n */\n");
    }

    fn state(&mut self) {
        let ring = self.ring;
        emit!(self.out, "#define N {}", ring.n);
        for (name, value) in ring.consts() {
            emit!(self.out, "#define {name} {}", number(value));
        }
        emit!(
            self.out,
            "#define left(i) ((i + N - 1) % N)\n#define right(i) ((i + 1) % N)\n"
        );
        for variable in 0..ring.tree.variables.len() {
            let kind = match ring.instance.whole_domain(variable).hull() {
                Some((0.., ..=255)) => "byte",
                Some((-32768.., ..=32767)) => "short",
                _ => "int",
            };
            let name = ring.variable(variable);
            emit!(self.out, "{kind} {name}[N];");
            // SPIN does not restore a hidden variable when it backtracks, so it can carry a value
            // within a deterministic step only.
            match ring.daemon {
                Daemon::Central => emit!(self.out, "hidden {kind} new_{name}[N];"),
                _ => emit!(self.out, "{kind} new_{name}[N];"),
            }
        }
        if ring.daemon != Daemon::Central {
            emit!(self.out, "bool moves[N];");
        }
        emit!(self.out);
    }

    fn definitions(&mut self) {
        let ring = self.ring;
        self.out += &self.printer.definitions(Level::Fixed);
        self.out += &self.printer.definitions(Level::View);
        for (rule, reach) in ring.rules() {
            let parameter = || reach.values.as_ref().map(|_| "v".to_owned());
            let guard = self.printer.guard(reach.positions.as_ref(), rule.guard);
            emit!(
                self.out,
                "\n#define {} ({guard})",
                call("guard", rule, "i", parameter())
            );
            emit!(
                self.out,
                "#define {} {}",
                call("rule", rule, "i", parameter()),
                self.effect(rule)
            );
        }
        let rules = ring.expanded_rules().into_iter();
        let guards = rules.map(|(rule, _, value)| call("guard", rule, "i", value.map(number)));
        emit!(
            self.out,
            "\n#define privileged(i) ({})",
            guards.pad_using(1, |_| "false".into()).join(" || ")
        );
        self.out += &self.printer.definitions(Level::Privileged);
        self.out += &self.printer.definitions(Level::Whole);
        emit!(
            self.out,
            "#define can_move {}\n",
            self.printer.aggregate(Aggregate::Any, "privileged")
        );
    }

    /// Under the central daemon this changes the state; under the others it prepares the change.
    fn effect(&self, rule: &Rule) -> String {
        let effect = rule
            .effect
            .iter()
            .map(|a| (self.ring.variable(a.variable), self.printer.print(a.value)));
        let prepare = effect
            .clone()
            .map(|(name, value)| format!("new_{name}[i] = {value}"));
        let statements: Vec<_> = match (self.ring.daemon, rule.effect.len()) {
            (Daemon::Central, 0) => vec!["skip".into()],
            (Daemon::Central, 1) => effect
                .map(|(name, value)| format!("{name}[i] = {value}"))
                .collect(),
            (Daemon::Central, _) => prepare
                .chain(effect.map(|(name, _)| format!("{name}[i] = new_{name}[i]")))
                .collect(),
            _ => prepare.chain(["moves[i] = true".into()]).collect(),
        };
        statements.join("; ")
    }

    /// A turn goes round the ring, and passes a process when that has had its due. An execution is
    /// fair if and only if some choice of `frozen` lets the turn go round for ever.
    fn fairness(&mut self) {
        let (n, out) = (self.ring.n, &mut self.out);
        let excused = match self.ring.fairness {
            Fairness::Unfair => return emit!(out, "#define goes_on can_move\n"),
            Fairness::Weak => {
                emit!(
                    out,
                    "/* Weak fairness: the turn passes a process that moves or is not privileged. */"
                );
                emit!(out, "#define goes_on can_move");
                "!privileged(turn)"
            }
            Fairness::Strong => {
                emit!(
                    out,
                    "/* Strong fairness: the turn passes a process that moves, or that is frozen: chosen at"
                );
                emit!(
                    out,
                    " * the start never to be privileged. */\nbool frozen[N];"
                );
                let rests = (0..n)
                    .map(|p| format!("!(frozen[{p}] && privileged({p}))"))
                    .join(" && ");
                emit!(out, "#define goes_on (can_move && {rests})");
                "frozen[turn]"
            }
        };
        emit!(out, "short turn; /* N when a round is complete */");
        emit!(
            out,
            "#define pass_turn(moved) turn = (turn == N -> 0 : ((moved) || {excused} -> turn + 1 : turn))\n"
        );
    }

    fn daemon(&mut self) {
        let ring = self.ring;
        emit!(
            self.out,
            "active proctype daemon() {{\n  atomic {{ /* any configuration */"
        );
        for (process, variable) in (0..ring.n).cartesian_product(0..ring.tree.variables.len()) {
            let name = ring.variable(variable);
            let values = ring.instance.domain(process, variable).values();
            let mut options = values.map(|value| format!(":: {name}[{process}] = {value}"));
            emit!(self.out, "    if {} fi;", options.join(" "));
        }
        if ring.fairness == Fairness::Strong {
            for process in 0..ring.n {
                emit!(
                    self.out,
                    "    if :: frozen[{process}] = false :: frozen[{process}] = true fi;"
                );
            }
        }
        emit!(self.out, "  }}\nend:\n  do");
        match ring.daemon {
            Daemon::Central => (0..ring.n).for_each(|process| self.central_steps(process)),
            _ => self.joint_step(),
        }
        emit!(self.out, "  od\n}}");
    }

    /// The guard and the effect of each rule that `process` has.
    fn options(&self, process: usize) -> Vec<[String; 2]> {
        let rules = self.ring.expanded_rules().into_iter();
        rules
            .filter(|(_, reach, _)| {
                reach
                    .positions
                    .as_ref()
                    .is_none_or(|at| at.contains(process as i64))
            })
            .map(|(rule, _, value)| {
                ["guard", "rule"].map(|kind| call(kind, rule, process, value.map(number)))
            })
            .collect()
    }

    fn central_steps(&mut self, process: usize) {
        let turn = match self.ring.fairness {
            Fairness::Unfair => String::new(),
            _ => format!("pass_turn(turn == {process}); "),
        };
        // A process without rules gets an option too, so that the loop always has one.
        for [guard, effect] in self
            .options(process)
            .into_iter()
            .pad_using(1, |_| ["false".into(), "skip".into()])
        {
            emit!(self.out, "  :: d_step {{ {guard} -> {turn}{effect} }}");
        }
    }

    fn joint_step(&mut self) {
        let ring = self.ring;
        let variables = || (0..ring.tree.variables.len()).map(|variable| ring.variable(variable));
        let cells =
            || (0..ring.n).flat_map(|p| variables().map(move |name| format!("{name}[{p}]")));
        emit!(self.out, "  :: atomic {{\n    can_move;");
        emit!(
            self.out,
            "    d_step {{ {} }};",
            cells()
                .map(|cell| format!("new_{cell} = {cell}"))
                .join("; ")
        );
        for process in 0..ring.n {
            emit!(self.out, "    if");
            for [guard, effect] in self.options(process) {
                emit!(self.out, "    :: {guard} -> {effect}");
            }
            // A process may rest if another one has moved or still can.
            let others = (0..ring.n).filter(|&other| other != process);
            let mut others = others.map(|p| {
                if p < process {
                    format!("moves[{p}]")
                } else {
                    format!("privileged({p})")
                }
            });
            match ring.daemon {
                Daemon::Distributed => emit!(self.out, "    :: {}\n    fi;", others.join(" || ")),
                _ => emit!(self.out, "    :: !privileged({process})\n    fi;"),
            }
        }
        emit!(self.out, "    d_step {{");
        if ring.fairness != Fairness::Unfair {
            emit!(self.out, "      pass_turn(moves[turn]);");
        }
        for cell in cells() {
            emit!(self.out, "      {cell} = new_{cell}; new_{cell} = 0;");
        }
        emit!(
            self.out,
            "      {}",
            (0..ring.n)
                .map(|p| format!("moves[{p}] = false"))
                .join("; ")
        );
        emit!(self.out, "    }}\n  }}");
    }

    fn claims(&mut self) {
        let ring = self.ring;
        emit!(
            self.out,
            "\n/* Every configuration is initial, so a claim looks only at executions that are wrong from"
        );
        emit!(
            self.out,
            " * their start. Its first step waits for the configuration to be chosen. */"
        );
        for property in ring.spec.properties() {
            emit!(self.out, "never {} {{\n  true;", identifier(property));
            match property {
                Property::NoDeadlock if ring.spec.silent => {
                    self.assertion("can_move || legitimate")
                }
                Property::NoDeadlock => self.assertion("can_move"),
                Property::Closure => {
                    emit!(self.out, "  legitimate;");
                    self.assertion("legitimate");
                }
                Property::Exclusion => {
                    let tokens = self.printer.aggregate(Aggregate::Count, ring.token());
                    self.assertion(&format!(
                        "!legitimate || {tokens} == {}",
                        ring.spec.privileges.unwrap_or(0)
                    ));
                }
                Property::Silence => self.assertion("!legitimate || !can_move"),
                Property::NoLivelock => self.for_ever("", "!legitimate"),
                Property::Fairness => self.starvation(ring.token()),
                Property::Liveness => self.starvation("live"),
            }
            emit!(self.out, "}}");
        }
    }

    /// The claim blocks afterwards, since to reach its end would count as an error.
    fn assertion(&mut self, condition: &str) {
        emit!(self.out, "  assert({condition});\n  false");
    }

    /// Accepts the permitted infinite executions in which `condition` always holds.
    fn for_ever(&mut self, label: &str, condition: &str) {
        let condition = format!("{condition} && goes_on");
        if self.ring.fairness == Fairness::Unfair {
            return emit!(
                self.out,
                "accept{label}: stay{label}:\n  do :: {condition} od;"
            );
        }
        emit!(
            self.out,
            "stay{label}:\n  do\n  :: turn != N && {condition}"
        );
        emit!(
            self.out,
            "  :: turn == N && {condition} -> goto accept{label}\n  od;"
        );
        emit!(
            self.out,
            "accept{label}:\n  {condition} -> goto stay{label};"
        );
    }

    fn starvation(&mut self, served: &str) {
        let mut choices =
            (0..self.ring.n).map(|process| format!(":: legitimate -> goto stay_{process}"));
        emit!(self.out, "  if\n  {}\n  fi;", choices.join("\n  "));
        for process in 0..self.ring.n {
            self.for_ever(
                &format!("_{process}"),
                &format!("legitimate && !{served}({process})"),
            );
        }
    }
}
