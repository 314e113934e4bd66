//! Seeded random models, both as plain tables and as `.ring` text.

use std::collections::BTreeMap;
use std::fmt::Write;

/// Left, own and right state.
pub type View = [usize; 3];

/// A condition on views: true on those listed.
pub type Views = Vec<View>;

/// The shapes of `legitimate` line that are drawn.
#[derive(Debug)]
pub enum Legitimate {
    Inferred,
    Privileged(usize),
    All(Views),
    /// `any(first) && count(second) <= bound || count(privileged) == 1`
    Mixed(Views, Views, usize),
    /// `eventually all(views)`
    Eventually(Views),
    /// `all(!(privileged && right.privileged) || left.views && left.behind <= ahead)`, where
    /// `behind` and `ahead` are the states of a process's neighbours.
    Neighbours(Views),
}

/// The shapes of `assume` line that are drawn.
#[derive(Debug)]
pub enum Assumption {
    /// `count(views) <= most`
    AtMost(Views, usize),
    /// No two processes have one state.
    Distinct,
    /// `any(views && !right.privileged)`
    Beside(Views),
}

#[derive(Debug)]
pub struct RandomModel {
    pub n: usize,
    /// The number of states at each position.
    pub sizes: Vec<usize>,
    /// The next states for each view, at each position.
    pub moves: Vec<BTreeMap<View, Vec<usize>>>,
    pub uniform: bool,
    pub privileges: Option<usize>,
    pub legitimate: Legitimate,
    pub token: Option<Views>,
    pub live: Option<Views>,
    pub silent: bool,
    pub assumption: Option<Assumption>,
    /// A state is `x + 2 * y`, and not just `x`.
    pub two_variables: bool,
    /// No rule assigns `y`.
    pub has_input: bool,
}

impl RandomModel {
    /// A model of at most `most` configurations, with n >= `least_n`.
    pub fn new(seed: u64, least_n: usize, most: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (n, states) = loop {
            let (n, states) = (rng.usize(least_n..10), [2usize, 3, 4, 4, 6][rng.usize(..5)]);
            if (most / 60..=most).contains(&states.pow(n as u32)) {
                break (n, states);
            }
        };
        let two_variables = states > 3 && rng.u8(..3) > 0;
        let has_input = two_variables && rng.bool();
        let all: Views = (0..states.pow(3))
            .map(|v| [v / states / states, v / states % states, v % states])
            .collect();
        let uniform = rng.bool();
        let narrowed = |_| {
            if !uniform && !two_variables && rng.u8(..5) == 0 {
                rng.usize(1..=states)
            } else {
                states
            }
        };
        let sizes: Vec<usize> = (0..n).map(narrowed).collect();

        // Sparse rules and rules that mostly count down make passes as common as failures.
        let density = [0.15, 0.4, 0.6, 0.9][rng.usize(..4)];
        let stutters = [0.0, 0.0, 0.1, 0.4][rng.usize(..4)];
        let upwards = [0.0, 0.1, 0.4, 1.0][rng.usize(..4)];
        let mut table = |size: usize| {
            let mut table = BTreeMap::<View, Vec<usize>>::new();
            for &view in all.iter().filter(|view| view[1] < size) {
                let mut chance = density;
                while rng.f64() < chance {
                    let next = if rng.f64() < stutters {
                        view[1]
                    } else if has_input {
                        view[1] & !1 | rng.usize(..2)
                    } else {
                        rng.usize(..size)
                    };
                    if next < view[1]
                        || rng.f64()
                            < if next == view[1] {
                                2.0 * stutters
                            } else {
                                upwards
                            }
                    {
                        table.entry(view).or_default().push(next);
                    }
                    chance = 0.3;
                }
            }
            table
        };
        let moves = if uniform {
            vec![table(states); n]
        } else {
            sizes.iter().map(|&size| table(size)).collect()
        };

        let views = |rng: &mut fastrand::Rng, share: f64| {
            all.iter().copied().filter(|_| rng.f64() < share).collect()
        };
        let k = rng.usize(..3);
        let legitimate = match rng.u8(..6) {
            0 => Legitimate::Inferred,
            1 => Legitimate::Privileged(k),
            2 => Legitimate::All(views(&mut rng, 0.8)),
            3 => Legitimate::Eventually(views(&mut rng, 0.9)),
            4 => Legitimate::Neighbours(views(&mut rng, 0.5)),
            _ => Legitimate::Mixed(views(&mut rng, 0.3), views(&mut rng, 0.5), rng.usize(..n)),
        };
        let assumption = match rng.u8(..12) {
            0 => Some(Assumption::AtMost(views(&mut rng, 0.3), rng.usize(..n))),
            1 => Some(Assumption::Beside(views(&mut rng, 0.6))),
            2 if n <= states => Some(Assumption::Distinct),
            _ => None,
        };
        let privileges =
            (matches!(legitimate, Legitimate::Inferred) || rng.u8(..4) > 0).then_some(k);
        Self {
            assumption,
            two_variables,
            has_input,
            privileges,
            token: (privileges.is_some() && rng.u8(..4) == 0).then(|| views(&mut rng, 0.4)),
            live: (rng.u8(..4) == 0).then(|| views(&mut rng, 0.6)),
            silent: rng.u8(..4) == 0,
            n,
            sizes,
            moves,
            uniform,
            legitimate,
        }
    }

    pub fn source(&self) -> String {
        let condition = |views: &[View]| {
            let one = |[left, own, right]: &View| {
                format!("behind == {left} && own == {own} && ahead == {right}")
            };
            let any: Vec<String> = views.iter().map(one).collect();
            if any.is_empty() {
                "false".to_owned()
            } else {
                any.join(" || ")
            }
        };
        let states = self.sizes.iter().max().unwrap();
        let mut text = match self.two_variables {
            true => format!("model random\nvar x: 0..1\nvar y: 0..{}\n", states / 2 - 1),
            false => format!("model random\nvar x: 0..{}\n", states - 1),
        };
        for (name, side) in [("behind", "left."), ("own", ""), ("ahead", "right.")] {
            let high = self.two_variables.then(|| format!(" + 2 * {side}y"));
            writeln!(text, "let {name} = {side}x{}", high.unwrap_or_default()).unwrap();
        }
        for (position, size) in self
            .sizes
            .iter()
            .enumerate()
            .filter(|&(_, size)| size < states)
        {
            writeln!(text, "var x at {position}: 0..{}", size - 1).unwrap();
        }
        text += "rule Never: false -> skip\n";
        for position in 0..if self.uniform { 1 } else { self.n } {
            let at = if self.uniform {
                String::new()
            } else {
                format!(" at {position}")
            };
            let moves = self.moves[position]
                .iter()
                .flat_map(|(view, all)| all.iter().map(move |next| (view, next)));
            for (number, (view, next)) in moves.enumerate() {
                writeln!(
                    text,
                    "rule R{position}_{number}{at}: {} -> {}",
                    condition(&[*view]),
                    match (self.two_variables, self.has_input) {
                        (false, _) => format!("x := {next}"),
                        (true, true) => format!("x := {}", next % 2),
                        (true, false) => format!("x := {}, y := {}", next % 2, next / 2),
                    }
                )
                .unwrap();
            }
        }
        let lines = [
            self.privileges.map(|k| format!("privileges {k}")),
            self.token
                .as_ref()
                .filter(|_| self.privileges.is_some())
                .map(|views| format!("token {}", condition(views))),
            self.live
                .as_ref()
                .map(|views| format!("live {}", condition(views))),
            self.silent.then(|| "silent".to_owned()),
            self.assumption.as_ref().map(|assumption| match assumption {
                Assumption::AtMost(views, most) => {
                    format!("assume count({}) <= {most}", condition(views))
                }
                Assumption::Distinct => "assume distinct(own)".to_owned(),
                Assumption::Beside(views) => {
                    format!("assume any(({}) && !right.privileged)", condition(views))
                }
            }),
            match &self.legitimate {
                Legitimate::Eventually(views) => {
                    Some(format!("eventually all({})", condition(views)))
                }
                Legitimate::Neighbours(views) => Some(format!(
                    "let listed = {}\nlegitimate all(!(privileged && right.privileged) \
                     || left.listed && left.behind <= ahead)",
                    condition(views)
                )),
                Legitimate::Inferred => None,
                Legitimate::Privileged(k) => Some(format!("legitimate count(privileged) == {k}")),
                Legitimate::All(views) => Some(format!("legitimate all({})", condition(views))),
                Legitimate::Mixed(first, second, bound) => Some(format!(
                    "legitimate any({}) && count({}) <= {bound} || count(privileged) == 1",
                    condition(first),
                    condition(second)
                )),
            },
        ];
        lines
            .into_iter()
            .flatten()
            .fold(text, |text, line| text + &line + "\n")
    }
}
