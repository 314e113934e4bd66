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
use ringcheck_model::syntax::Rule;
use ringcheck_model::{Forbidden, Obligation, Process, Selection};

pub(crate) fn write(ring: &Outline) -> Result<String, Refusal> {
    if !ring.spec.declared_legitimate {
        return Err(Refusal::InferredInPromela);
    }
    let mut writer = PromelaWriter {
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

struct PromelaWriter<'a> {
    ring: &'a Outline<'a>,
    printer: Printer<'a>,
    out: String,
}

impl PromelaWriter<'_> {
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
        for (property, _) in ring.claims() {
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
            let hidden = if ring.steps.several { "" } else { "hidden " };
            emit!(self.out, "{hidden}{kind} new_{name}[N];");
        }
        if ring.steps.several {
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
        emit!(self.out, "{}", self.printer.conditions());
    }

    /// Where one process moves at a time this changes the state; elsewhere it prepares the change.
    fn effect(&self, rule: &Rule) -> String {
        let effect = rule
            .assignments()
            .map(|a| (self.ring.variable(a.variable), self.printer.print(a.value)));
        let prepare = effect
            .clone()
            .map(|(name, value)| format!("new_{name}[i] = {value}"));
        let statements: Vec<_> = match (self.ring.steps.several, rule.assignments().count()) {
            (false, 0) => vec!["skip".into()],
            (false, 1) => effect
                .map(|(name, value)| format!("{name}[i] = {value}"))
                .collect(),
            (false, _) => prepare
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
            Fairness::Unfair => return,
            Fairness::Weak => {
                emit!(
                    out,
                    "/* Weak fairness: the turn passes a process that moves or is not privileged. */"
                );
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
                let rests = Process::all(n)
                    .map(|p| format!("!(frozen[{p}] && privileged({p}))"))
                    .join(" && ");
                emit!(out, "#define frozen_rest ({rests})");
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
        for (process, variable) in
            Process::all(ring.n).cartesian_product(0..ring.tree.variables.len())
        {
            let name = ring.variable(variable);
            let values = ring.instance.domain(process, variable).values();
            let mut options = values.map(|value| format!(":: {name}[{process}] = {value}"));
            emit!(self.out, "    if {} fi;", options.join(" "));
        }
        if ring.fairness == Fairness::Strong {
            for process in Process::all(ring.n) {
                emit!(
                    self.out,
                    "    if :: frozen[{process}] = false :: frozen[{process}] = true fi;"
                );
            }
        }
        emit!(self.out, "  }}\nend:\n  do");
        match ring.steps.several {
            true => self.joint_step(),
            false => Process::all(ring.n).for_each(|process| self.central_steps(process)),
        }
        emit!(self.out, "  od\n}}");
    }

    /// The guard and the effect of each rule that `process` has.
    fn options(&self, process: Process) -> Vec<[String; 2]> {
        let rules = self.ring.expanded_rules().into_iter();
        rules
            .filter(|(_, reach, _)| {
                reach
                    .positions
                    .as_ref()
                    .is_none_or(|at| at.contains(process.index() as i64))
            })
            .map(|(rule, _, value)| {
                ["guard", "rule"].map(|kind| call(kind, rule, process, value.map(number)))
            })
            .collect()
    }

    fn central_steps(&mut self, process: Process) {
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
        let cells = || {
            Process::all(ring.n).flat_map(|p| variables().map(move |name| format!("{name}[{p}]")))
        };
        emit!(self.out, "  :: atomic {{\n    can_move;");
        emit!(
            self.out,
            "    d_step {{ {} }};",
            cells()
                .map(|cell| format!("new_{cell} = {cell}"))
                .join("; ")
        );
        for process in Process::all(ring.n) {
            emit!(self.out, "    if");
            // Of two neighbours, the one that chooses later gives way.
            let [left, _, right] = process.neighbourhood(ring.n);
            let earlier = [left, right]
                .into_iter()
                .filter(|&p| !ring.steps.neighbours && p < process);
            let apart = earlier.dedup().map(|p| format!(" && !moves[{p}]")).join("");
            for [guard, effect] in self.options(process) {
                emit!(self.out, "    :: {guard}{apart} -> {effect}");
            }
            // A process may rest if another one has moved or still can.
            let others = Process::all(ring.n).filter(|&other| other != process);
            let mut others = others.map(|p| {
                if p < process {
                    format!("moves[{p}]")
                } else {
                    format!("privileged({p})")
                }
            });
            match ring.steps.waiting {
                true => emit!(self.out, "    :: {}\n    fi;", others.join(" || ")),
                false => emit!(self.out, "    :: !privileged({process})\n    fi;"),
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
            Process::all(ring.n)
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
        for (property, obligations) in ring.claims() {
            emit!(self.out, "never {} {{\n  true;", identifier(property));
            match obligations[..] {
                // With no choice to make, the claim adds no state.
                [Obligation::NoLoop(set)] if set.starving.is_none() => {
                    self.for_ever(set, Process(0), 0)
                }
                _ => self.any_broken(&obligations),
            }
            emit!(self.out, "}}");
        }
    }

    /// Guesses an obligation, and for a loop the process that starves in it.
    fn any_broken(&mut self, obligations: &[Obligation]) {
        let printer = self.printer;
        let mut loops = Vec::new();
        emit!(self.out, "  if");
        for &obligation in obligations {
            match obligation {
                Obligation::Empty(Forbidden::Configurations(set)) => {
                    emit!(self.out, "  :: assert(!{})", printer.selected(set));
                }
                Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                    let (from, to) = (printer.selected(region.whole()), printer.escaped(region));
                    emit!(self.out, "  :: {from} -> assert(!({to}))");
                }
                Obligation::NoLoop(set) => {
                    for process in Process::all(set.starving.map_or(1, |_| self.ring.n)) {
                        let within = printer.selected(set.region.whole());
                        emit!(self.out, "  :: {within} -> goto stay_{}", loops.len());
                        loops.push((set, process));
                    }
                }
            }
        }
        // The claim blocks, since to reach its end would count as an error.
        emit!(self.out, "  fi;\n  false;");
        for (label, (set, process)) in loops.into_iter().enumerate() {
            self.for_ever(set, process, label);
        }
    }

    /// Accepts the permitted infinite executions that stay in `set`.
    fn for_ever(&mut self, set: Selection, starving: Process, label: usize) {
        let mut stays = self.printer.looping(set, &starving.to_string());
        match self.ring.fairness {
            Fairness::Unfair => {
                return emit!(
                    self.out,
                    "accept_{label}: stay_{label}:\n  do :: {stays} od;"
                );
            }
            Fairness::Weak => {}
            Fairness::Strong => stays += " && frozen_rest",
        }
        self.out += &format!(
            "stay_{label}:
  do
  :: turn != N && {stays}
  :: turn == N && {stays} -> goto accept_{label}
  od;
accept_{label}:
  {stays} -> goto stay_{label};
"
        );
    }
}
