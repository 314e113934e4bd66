//! TLA+ for TLC.
//!
//! The rules are operators over any configuration, so that an inferred legitimate set can be defined
//! from them. TLA+ cannot tell a stutter from no step at all, so each step flips a bit.

use crate::Target;
use crate::expression::{Printer, number};
use crate::outline::{Level, Outline};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_model::{Domain, Forbidden, Obligation, Process, Property, Region};

pub(crate) fn write(ring: &Outline) -> String {
    let mut writer = TlaWriter {
        ring,
        printer: Printer::new(ring, Target::Tla),
        out: String::new(),
    };
    writer.header();
    writer.configurations();
    writer.rules();
    writer.daemon();
    writer.legitimate();
    writer.behaviour();
    writer.properties();
    writer.out + "====\n"
}

fn set(domain: &Domain) -> String {
    let range = |(low, high)| match low == high {
        true => format!("{{{low}}}"),
        false => format!("{}..{}", number(low), number(high)),
    };
    domain.ranges().map(range).join(" \\cup ")
}

/// `NoLivelock` for `no-livelock`.
fn capitalized(property: Property) -> String {
    let word = |word: &str| word[..1].to_uppercase() + &word[1..];
    property.name().split('-').map(word).collect()
}

/// Whether these speak of single configurations only.
fn is_invariant(obligations: &[Obligation]) -> bool {
    matches!(
        obligations,
        [Obligation::Empty(Forbidden::Configurations(_))]
    )
}

struct TlaWriter<'a> {
    ring: &'a Outline<'a>,
    printer: Printer<'a>,
    out: String,
}

impl TlaWriter<'_> {
    fn header(&mut self) {
        let module = format!(
            "Ring_{}",
            self.ring.instance.model().name().replace('-', "_")
        );
        emit!(
            self.out,
            "---- MODULE {module} ----\n\\* {}",
            self.ring.header().join("\n\\* ")
        );
        emit!(
            self.out,
            "\\*\n\\* Save this as {module}.tla. TLC stops at the first failure, so each property has a run.\n\\*"
        );
        for (property, obligations) in self.ring.claims() {
            let name = capitalized(property);
            let keyword = if is_invariant(&obligations) {
                "INVARIANT"
            } else {
                "PROPERTY"
            };
            emit!(
                self.out,
                "\\*   echo SPECIFICATION Spec {keyword} {name} > {name}.cfg"
            );
            emit!(
                self.out,
                "\\*   java -Xss64m -cp tla2tools.jar tlc2.TLC -deadlock -config {name}.cfg {module}"
            );
        }
        emit!(self.out, "EXTENDS Integers, FiniteSets\n");
    }

    fn configurations(&mut self) {
        let ring = self.ring;
        let variables = || 0..ring.tree.variables.len();
        emit!(self.out, "N == {}", ring.n);
        for (name, value) in ring.consts() {
            emit!(self.out, "{name} == {value}");
        }
        emit!(
            self.out,
            "Process == 0..(N - 1)\nleft(i) == (i + N - 1) % N\nright(i) == (i + 1) % N\n"
        );
        let mut fields = variables().map(|v| {
            format!(
                "{} : {}",
                ring.variable(v),
                set(ring.instance.whole_domain(v))
            )
        });
        emit!(self.out, "State == [{}]", fields.join(", "));
        let narrowed = Process::all(ring.n)
            .cartesian_product(variables())
            .filter_map(|(process, variable)| {
                let domain = ring.instance.domain(process, variable);
                let narrower = domain != ring.instance.whole_domain(variable);
                narrower.then(|| {
                    format!(
                        "c[{process}].{} \\in {}",
                        ring.variable(variable),
                        set(domain)
                    )
                })
            });
        emit!(
            self.out,
            "WellFormed(c) == {}\n",
            narrowed.pad_using(1, |_| "TRUE".into()).join(" /\\ ")
        );
    }

    fn rules(&mut self) {
        let ring = self.ring;
        self.out += &self.printer.definitions(Level::Fixed);
        self.out += &self.printer.definitions(Level::View);
        emit!(
            self.out,
            "\n\\* A rule is the set of states that it lets process i of configuration c move to."
        );
        let mut calls = Vec::new();
        for (rule, reach) in ring.rules() {
            let parameter = if reach.values.is_some() { ", v" } else { "" };
            let call = format!("rule_{}(c, i{parameter})", rule.name.text);
            let mut changes = rule.assignments().map(|a| {
                format!(
                    "!.{} = {}",
                    ring.variable(a.variable),
                    self.printer.print(a.value)
                )
            });
            let next = match rule.assignments().next().is_none() {
                true => "c[i]".into(),
                false => format!("[c[i] EXCEPT {}]", changes.join(", ")),
            };
            let guard = self.printer.guard(reach.positions.as_ref(), rule.guard);
            emit!(
                self.out,
                "{call} ==\n  IF {guard}\n  THEN {{{next}}} ELSE {{}}"
            );
            calls.push(match &reach.values {
                Some(values) => format!("(UNION {{{call} : v \\in {}}})", set(values)),
                None => call,
            });
        }
        emit!(
            self.out,
            "\nMoves(c, i) == {}",
            calls
                .into_iter()
                .pad_using(1, |_| "{}".into())
                .join(" \\cup ")
        );
        emit!(self.out, "privileged(c, i) == Moves(c, i) # {{}}");
        self.out += &self.printer.definitions(Level::Privileged);
    }

    fn daemon(&mut self) {
        let steps = self.ring.steps;
        let choices = match (steps.waiting, steps.several, steps.neighbours) {
            (false, ..) => r"{Privileged(c)} \ {{}}",
            (_, false, _) => r"{{p} : p \in Privileged(c)}",
            (.., true) => r"(SUBSET Privileged(c)) \ {{}}",
            (.., false) => {
                r"{P \in SUBSET Privileged(c) : P # {} /\ \A p \in P : right(p) \notin P}"
            }
        };
        self.out += &format!(
            r"
\* DOMAIN c is Process. It keeps TLC from taking a ring in which no rule applies for one without Next.
Privileged(c) == {{p \in DOMAIN c : privileged(c, p)}}
\* The sets of processes that the daemon may move, and where moving one such set leads.
Choices(c) == {choices}
Picks(c, P) == {{f \in [P -> UNION {{Moves(c, p) : p \in P}}] : \A p \in P : f[p] \in Moves(c, p)}}
After(c, P) == {{[p \in Process |-> IF p \in P THEN f[p] ELSE c[p]] : f \in Picks(c, P)}}

"
        );
    }

    fn legitimate(&mut self) {
        self.out += &self.printer.definitions(Level::Whole);
        self.out += &self.printer.conditions();
        if self.ring.spec.declared_legitimate {
            return;
        }
        let exists = self.printer.selected(Region::Anywhere.whole());
        self.out += &format!(
            r"\* The largest closed set of configurations within the target.
exists(c) == WellFormed(c) /\ {exists}
RECURSIVE Closed(_)
Closed(S) ==
  LET T == {{c \in S : \A P \in Choices(c) : \A d \in After(c, P) : exists(d) => d \in S}}
  IN IF T = S THEN S ELSE Closed(T)
Legitimate == Closed({{c \in [Process -> State] : exists(c) /\ target(c)}})
legitimate(c) == c \in Legitimate
"
        );
    }

    fn behaviour(&mut self) {
        self.out += r"
\* A move that changes nothing is still a step: it shows in `moved` and `tick`.
VARIABLES ring, moved, tick
vars == <<ring, moved, tick>>
Init == ring \in [Process -> State] /\ WellFormed(ring) /\ moved = {} /\ tick = FALSE
Step(P) == ring' \in After(ring, P) /\ moved' = P /\ tick' = ~tick
Next == \E P \in Choices(ring) : Step(P)
Move(p) == \E P \in Choices(ring) : p \in P /\ Step(P)
";
        let fairness = match self.ring.fairness {
            Fairness::Unfair => "WF_vars(Next)",
            Fairness::Weak => r"\A p \in Process : WF_vars(Move(p))",
            Fairness::Strong => r"\A p \in Process : SF_vars(Move(p))",
        };
        emit!(self.out, "Spec == Init /\\ [][Next]_vars /\\ {fairness}");
    }

    fn properties(&mut self) {
        let of = |configuration| Printer {
            configuration,
            ..self.printer
        };
        let (now, next) = (of("ring"), of("ring'"));
        emit!(self.out);
        for (property, obligations) in self.ring.claims() {
            let always = if is_invariant(&obligations) { "" } else { "[]" };
            let formula = |obligation| match obligation {
                Obligation::Empty(Forbidden::Configurations(set)) => {
                    format!("{always}(~{})", now.selected(set))
                }
                Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                    let (from, to) = (now.selected(region.whole()), next.escaped(region));
                    format!("[][{from} => ~({to})]_vars")
                }
                Obligation::NoLoop(set) => {
                    let each = set.starving.map_or("", |_| r"\A q \in Process : ");
                    format!("({each}[]<>(~{}))", now.looping(set, "q"))
                }
            };
            let formula = obligations.into_iter().map(formula).join(r" /\ ");
            emit!(self.out, "{} == {formula}", capitalized(property));
        }
    }
}
