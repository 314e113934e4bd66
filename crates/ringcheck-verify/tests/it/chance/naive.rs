//! Random models with coins, and the textbook algorithms on their whole decision processes.

use itertools::Itertools;
use petgraph::graph::DiGraph;
use ringcheck_base::Fairness;
use ringcheck_model::{Configuration, Daemon, Instance, Process, Scratch, Values};

/// The text of a model with `live` and a declared L, and a size for it.
pub fn random_model(seed: u64, coins: bool) -> (String, usize) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (n, top) = [(2, 2), (3, 1), (3, 2), (4, 1), (5, 1)][rng.usize(..5)];
    let mut pick = |choices: &[&'static str]| rng.choice(choices.iter().copied()).unwrap();
    let mut source = format!("model random const T = {top} var x: 0..T silent\n");
    source += pick(&["", "", "", "var x at 1: 0..1 "]);
    let conditions = [
        "true",
        "x > 0",
        "x > 0",
        "x == left.x",
        "x != left.x",
        "x != right.x",
        "x < right.x",
        "left.x == 0",
        "left.x == 1 && x > 0",
        "left.x == right.x",
    ];
    for rule in ["A", "B", "C"] {
        let effects = [
            "skip",
            "x := 0",
            "x := min(left.x, 1)",
            "x := random(0..1)",
            "x := random(0..x)",
            "x := if x > 1 then random(1..x) else 1 - x",
            "{ 1 + right.x: x := 0 | left.x: x := 1 }",
            "{ 2: skip | 1: x := (random(0..1) + random({0, x, left.x})) % 2 }",
        ];
        let at = pick(&["", "", "", "", "", "at 0", "at 1"]);
        let guard = if rule == "C" {
            pick(&["false", "x > 0"])
        } else {
            pick(&conditions)
        };
        source += &format!(
            "rule {rule} {at}: {guard} -> {}\n",
            pick(&effects[..if coins { effects.len() } else { 3 }])
        );
    }
    if coins {
        source += "rule Coin: false -> x := random(0..1)\n";
        source += pick(&["", "", "", "assume !all(x == 1)\n"]);
    }
    let targets = [
        "all(x == 0)",
        "all(x == left.x)",
        "count(x == 0) == 1",
        "any(x == 0)",
        "!any(privileged)",
    ];
    (
        source + &format!("live {} legitimate {}", pick(&conditions), pick(&targets)),
        n,
    )
}

struct Choice {
    movers: Vec<usize>,
    /// An outcome that is assumed away has no number.
    outcomes: Vec<(Option<usize>, f64)>,
}

struct State {
    legitimate: bool,
    privileged: Vec<bool>,
    live: Vec<bool>,
    choices: Vec<Choice>,
}

pub struct Explicit {
    states: Vec<State>,
    /// Whether fairness can rule anything out.
    owes: bool,
}

/// For each enabled rule, its results.
fn rules(ring: &Instance, x: &Configuration, process: usize) -> Vec<Vec<(Values, f64)>> {
    let (view, mut all) = (ring.view(x, Process(process)), Vec::new());
    let visit = |rule, next: &[i64], chance: ringcheck_model::Probability| {
        all.push((rule, (next.to_vec(), chance.get())));
    };
    ring.visit_moves(Process(process), view, &mut Scratch::default(), visit)
        .unwrap();
    let rules = all.chunk_by(|a, b| a.0 == b.0);
    rules
        .map(|results| results.iter().map(|it| it.1.clone()).collect())
        .collect()
}

impl Explicit {
    pub fn new(ring: &Instance, daemon: Daemon) -> Self {
        let (n, conditions) = (ring.n(), ring.conditions());
        let meets = |x: &Configuration, condition: &ringcheck_model::RingCondition| {
            let labels = ring.labels(x).unwrap();
            condition.holds_in(n, |p| &labels[p])
        };
        let domains =
            Process::all(n).map(|p| ring.domain(p, 0).values().map(|v| vec![v]).collect_vec());
        let exists = |x: &Configuration| conditions.assumption.iter().all(|it| meets(x, it));
        let all = domains
            .multi_cartesian_product()
            .filter(exists)
            .collect_vec();
        let state = |x: &Configuration| {
            let rules = (0..n).map(|p| rules(ring, x, p)).collect_vec();
            let privileged = (0..n).filter(|&p| !rules[p].is_empty()).collect_vec();
            let mut choices = Vec::new();
            for movers in privileged.iter().copied().powerset().skip(1) {
                let allowed = match daemon {
                    Daemon::Central | Daemon::Random => movers.len() == 1,
                    Daemon::Distributed => true,
                    Daemon::Synchronous => movers == privileged,
                    Daemon::LocallyCentral => {
                        movers.iter().all(|p| !movers.contains(&((p + 1) % n)))
                    }
                };
                let taken = movers.iter().map(|&p| &rules[p]).multi_cartesian_product();
                for taken in taken.filter(|_| allowed) {
                    let outcome = |fallen: Vec<&(Values, f64)>| {
                        let mut y = x.clone();
                        movers
                            .iter()
                            .zip(&fallen)
                            .for_each(|(&p, it)| y[p] = it.0.clone());
                        (
                            all.binary_search(&y).ok(),
                            fallen.iter().map(|it| it.1).product(),
                        )
                    };
                    let outcomes = taken
                        .into_iter()
                        .multi_cartesian_product()
                        .map(outcome)
                        .collect();
                    choices.push(Choice {
                        movers: movers.clone(),
                        outcomes,
                    });
                }
            }
            if daemon == Daemon::Random && !choices.is_empty() {
                let drawn = |choice: Choice| {
                    let ways = (privileged.len() * rules[choice.movers[0]].len()) as f64;
                    choice
                        .outcomes
                        .into_iter()
                        .map(move |(y, chance)| (y, chance / ways))
                };
                let outcomes = choices.into_iter().flat_map(drawn).collect();
                choices = vec![Choice {
                    movers: privileged.clone(),
                    outcomes,
                }];
            }
            State {
                legitimate: meets(x, &conditions.target),
                privileged: rules.iter().map(|it| !it.is_empty()).collect(),
                live: ring.labels(x).unwrap().iter().map(|it| it.live).collect(),
                choices,
            }
        };
        Self {
            states: all.iter().map(state).collect(),
            owes: daemon != Daemon::Random,
        }
    }

    fn select(&self, test: impl Fn(&State) -> bool) -> Vec<usize> {
        self.states.iter().positions(test).collect()
    }

    /// Splits `set` into maximal end components, and those that are not strongly fair again.
    fn has_fair_end_component(&self, set: &[usize], fairness: Fairness) -> bool {
        let safe = |x: usize| {
            self.states[x].choices.iter().filter(|choice| {
                let mut outcomes = choice.outcomes.iter().filter_map(|it| it.0).peekable();
                outcomes.peek().is_some() && outcomes.all(|y| set.contains(&y))
            })
        };
        let mut graph = DiGraph::<(), (), usize>::default();
        for &x in set {
            for y in safe(x).flat_map(|it| &it.outcomes).filter_map(|it| it.0) {
                graph.extend_with_edges([(x, y)]);
            }
        }
        petgraph::algo::tarjan_scc(&graph).into_iter().any(|part| {
            if graph.neighbors(part[0]).next().is_none() {
                return false;
            }
            let mut part = part.into_iter().map(|node| node.index()).collect_vec();
            if part.len() < set.len() {
                return self.has_fair_end_component(&part, fairness);
            }
            let moves = |p| {
                part.iter()
                    .flat_map(|&x| safe(x))
                    .any(|it| it.movers.contains(&p))
            };
            let idle = (0..self.states[0].live.len())
                .filter(|&p| self.owes && !moves(p))
                .collect_vec();
            let waits = |x: &usize, p: &usize| self.states[*x].privileged[*p];
            match fairness {
                Fairness::Unfair => true,
                Fairness::Weak => idle.iter().all(|p| !part.iter().all(|x| waits(x, p))),
                Fairness::Strong => {
                    part.retain(|x| !idle.iter().any(|p| waits(x, p)));
                    part.len() == set.len() || self.has_fair_end_component(&part, fairness)
                }
            }
        })
    }

    pub fn livelocks(&self, fairness: Fairness) -> bool {
        self.has_fair_end_component(&self.select(|it| !it.legitimate), fairness)
    }

    pub fn starves(&self, fairness: Fairness) -> bool {
        (0..self.states[0].live.len()).any(|p| {
            let set = self.select(|it| it.legitimate && !it.live[p]);
            set.iter().any(|&x| self.states[x].choices.is_empty())
                || self.has_fair_end_component(&set, fairness)
        })
    }

    /// Whether a step from outside L may be assumed away.
    pub fn leaves_assumption(&self) -> bool {
        let choices = self
            .states
            .iter()
            .filter(|it| !it.legitimate)
            .flat_map(|it| &it.choices);
        choices.flat_map(|it| &it.outcomes).any(|it| it.0.is_none())
    }

    /// One step of value iteration, with 0 on L.
    fn iterate(&self, values: &[f64], cost: f64) -> Vec<f64> {
        let mean = |it: &Choice| {
            it.outcomes
                .iter()
                .map(|(y, p)| p * values[y.unwrap()])
                .sum()
        };
        let value = |state: &State| match state.legitimate {
            true => 0.0,
            false => {
                cost + state
                    .choices
                    .iter()
                    .map(mean)
                    .reduce(f64::max)
                    .unwrap_or(1.0)
            }
        };
        self.states.iter().map(value).collect()
    }

    /// The worst and the mean, if they are bounded.
    pub fn expected_steps(&self) -> Option<(f64, f64)> {
        let stuck = self.select(|it| !it.legitimate && it.choices.is_empty());
        if !stuck.is_empty() || self.livelocks(Fairness::Unfair) || self.leaves_assumption() {
            return None;
        }
        let zero = vec![0.0; self.states.len()];
        let iterates = std::iter::successors(Some(zero), |values| Some(self.iterate(values, 1.0)));
        let (values, _) = iterates.tuple_windows().find(|(last, next)| last == next)?;
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Some((values.into_iter().fold(0.0, f64::max), mean))
    }

    pub fn within(&self, steps: usize) -> f64 {
        let outside = self
            .states
            .iter()
            .map(|it| f64::from(!it.legitimate))
            .collect_vec();
        let still = (0..steps).fold(outside, |values, _| self.iterate(&values, 0.0));
        (1.0 - still.into_iter().fold(0.0, f64::max)).max(0.0)
    }
}
