//! An execution on a ring, in the form that the terminal, the page and the diagram show.

use crate::format::{counted, process_list};
use itertools::Itertools;
use ringcheck_jobs::Result;
use ringcheck_model::{Configuration, Instance, Process, RingCondition, Spec, Trace};

/// A loop of more steps than this is folded, if it repeats itself.
const LONGEST_UNFOLDED: usize = 12;

/// One configuration, and the step that leaves it.
#[derive(Default)]
pub struct Frame {
    /// Each process's values.
    pub values: Configuration,
    /// Each process's state, such as `2.2.0`.
    pub states: Vec<String>,
    /// The privileged processes, in ascending order.
    pub privileged: Vec<Process>,
    /// The processes at which the model's `token` holds, likewise.
    pub tokens: Vec<Process>,
    /// The processes that move next, likewise, each with its rule. The last frame has none.
    pub moves: Vec<(Process, String)>,
    /// A few words on this configuration, such as `legitimate`, or none.
    pub remark: String,
}

/// At least one frame. A loop ends in a copy of the frame `loop_start`.
pub struct Execution {
    /// Whether the model has a `token` line.
    pub has_token: bool,
    /// What a state is made of, such as `label.tag.phase`.
    pub legend: String,
    /// The configurations, in order.
    pub frames: Vec<Frame>,
    /// The frame that the last one repeats.
    pub loop_start: Option<usize>,
}

/// A loop that is its first `period` steps over and over, each time turned by `turn` places.
#[derive(Debug, PartialEq, Eq)]
pub struct Fold {
    /// The steps of one round.
    pub period: usize,
    /// The places to the right.
    pub turn: usize,
}

/// A process's state as traces print it: `2.2.0`.
pub fn state(values: &[i64]) -> String {
    if values.is_empty() {
        "-".to_owned()
    } else {
        values.iter().join(".")
    }
}

/// A rotation by `turn` places to the right on a ring of `n`, told the shorter way round.
pub fn turned(turn: usize, n: usize) -> String {
    let (places, side) = if 2 * turn <= n {
        (turn, "right")
    } else {
        (n - turn, "left")
    };
    format!("turned {} to the {side}", counted(places, "place"))
}

/// So many of what exclusion counts.
pub fn holders(count: usize, spec: Spec) -> String {
    counted(
        count,
        if spec.has_token {
            "token"
        } else {
            "privileged process"
        },
    )
}

impl Execution {
    /// A trace of `instance`, with what the model says of each configuration.
    pub fn of(instance: &Instance, trace: &Trace) -> Result<Self> {
        let (mut frames, has_token) = (Vec::new(), instance.spec().has_token);
        for (step, configuration) in trace.configurations.iter().enumerate() {
            let views = instance.labels(configuration)?;
            let mut remarks = Vec::new();
            let meets = |condition: &RingCondition| condition.holds_in(views.len(), |p| &views[p]);
            let conditions = instance.conditions();
            if !conditions.assumption.iter().all(meets) {
                remarks.push("breaks `assume`".to_owned());
            } else if instance.spec().declared_legitimate && meets(&conditions.target) {
                remarks.push("legitimate".to_owned());
            }
            let tokens = views
                .iter()
                .positions(|view| has_token && view.token)
                .map(Process);
            let tokens = tokens.collect_vec();
            if has_token {
                remarks.push(match tokens.len() {
                    0 => "no token".to_owned(),
                    _ => format!("token at {}", process_list(&tokens)),
                });
            }
            let firings = trace.steps.get(step).into_iter().flatten();
            frames.push(Frame {
                values: configuration.clone(),
                tokens,
                states: configuration.iter().map(|values| state(values)).collect(),
                privileged: views
                    .iter()
                    .positions(|view| view.privileged)
                    .map(Process)
                    .collect(),
                moves: firings
                    .map(|firing| (firing.process, firing.rule.clone()))
                    .sorted()
                    .collect(),
                remark: remarks.join(", "),
            });
        }
        Ok(Self {
            has_token,
            legend: trace.variables.join("."),
            frames,
            loop_start: trace.loop_start,
        })
    }

    /// The same, with a remark on each configuration in which a round begins.
    pub fn with_rounds(mut self) -> Self {
        let (mut owed, mut round) = (Vec::new(), 0);
        for frame in self
            .frames
            .iter_mut()
            .filter(|frame| !frame.moves.is_empty())
        {
            owed.retain(|process| frame.privileged.binary_search(process).is_ok());
            if owed.is_empty() {
                (owed, round) = (frame.privileged.clone(), round + 1);
                frame.add_remark(&format!("round {round} begins"));
            }
            owed.retain(|&process| !frame.is_mover(process));
        }
        self
    }

    /// The same, with a remark on each later configuration that says how many moves led to it.
    pub fn with_moves(mut self) -> Self {
        let mut moves = 0;
        for frame in &mut self.frames {
            if moves > 0 {
                frame.add_remark(&format!("after {}", counted(moves, "move")));
            }
            moves += frame.moves.len();
        }
        self
    }

    /// How a long loop is cut to its first round, if it is, and the last step that is then shown.
    pub fn folded(&self) -> (Option<Fold>, usize) {
        let fold = self
            .fold()
            .filter(|_| self.looped().len() > LONGEST_UNFOLDED);
        let end = fold.as_ref().zip(self.loop_start);
        let last = end.map_or(self.frames.len() - 1, |(fold, start)| start + fold.period);
        (fold, last)
    }

    /// The sentence under a loop that is cut to its first round.
    pub fn rounds(&self, fold: &Fold) -> String {
        format!(
            "The loop is {} rounds of {}, each turned like the one shown.",
            self.looped().len() / fold.period,
            counted(fold.period, "step")
        )
    }

    /// The place of `step` in the loop, if it is the first or the `last` one shown.
    pub fn place_in_loop(&self, step: usize, last: usize, fold: Option<&Fold>) -> Option<String> {
        let (start, n) = (self.loop_start?, self.frames[0].states.len());
        match fold {
            _ if step == start => Some("the loop starts".to_owned()),
            _ if step != last => None,
            None => Some(format!("the same as step {start}")),
            Some(fold) => Some(format!("step {start}, {}", turned(fold.turn, n))),
        }
    }

    /// The remark on `step`, and its [place in the loop](Self::place_in_loop).
    pub fn remarks(&self, step: usize, last: usize, fold: Option<&Fold>) -> String {
        let remark = Some(self.frames[step].remark.clone()).filter(|remark| !remark.is_empty());
        remark
            .into_iter()
            .chain(self.place_in_loop(step, last, fold))
            .join("; ")
    }

    /// The frames of the loop, without the copy that ends it.
    pub fn looped(&self) -> &[Frame] {
        let end = self.frames.len() - 1;
        &self.frames[self.loop_start.unwrap_or(end)..end]
    }

    /// The shortest stretch that the loop repeats under rotation, if it is shorter than the loop.
    pub fn fold(&self) -> Option<Fold> {
        let looped = self.looped();
        let mut periods = (1..looped.len()).filter(|&period| looped.len().is_multiple_of(period));
        periods.find_map(|period| {
            let repeats = |&turn: &usize| {
                let later = looped.iter().cycle().skip(period);
                looped.iter().zip(later).all(|(frame, later)| {
                    frame.turns_into(later, turn) && frame.moves_like(later, turn)
                })
            };
            let turn = (1..looped[0].states.len()).find(repeats)?;
            Some(Fold { period, turn })
        })
    }
}

impl Frame {
    /// Whether `process` moves next.
    pub fn is_mover(&self, process: Process) -> bool {
        self.moves
            .binary_search_by_key(&process, |(mover, _)| *mover)
            .is_ok()
    }

    /// The movers, grouped by rule: `Advance at 0; Copy at 1..4,6`.
    pub fn moves_by_rule(&self) -> String {
        let groups = self.moves.iter().map(|(process, rule)| (rule, *process));
        let groups = groups.into_group_map().into_iter();
        let groups = groups.sorted_by_key(|(_, movers)| movers[0]);
        groups
            .map(|(rule, movers)| format!("{rule} at {}", process_list(&movers)))
            .join("; ")
    }

    fn add_remark(&mut self, remark: &str) {
        if !self.remark.is_empty() {
            self.remark += ", ";
        }
        self.remark += remark;
    }

    /// Whether each state here is `turn` places to the right in `other`.
    pub fn turns_into(&self, other: &Self, turn: usize) -> bool {
        let turned = other.states[turn..].iter().chain(&other.states[..turn]);
        self.states.iter().eq(turned)
    }

    fn moves_like(&self, other: &Self, turn: usize) -> bool {
        let n = self.states.len();
        let turned = self
            .moves
            .iter()
            .map(|(process, rule)| (Process((process.index() + turn) % n), rule));
        turned.sorted().eq(other
            .moves
            .iter()
            .map(|(process, rule)| (*process, rule))
            .sorted())
    }
}
