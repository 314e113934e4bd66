//! An execution on a ring, in the form that the terminal and the HTML viewer show.

use crate::format::{abridged, counted};
use itertools::Itertools;
use ringcheck_jobs::Result;
use ringcheck_model::{Instance, RingCondition, Spec, Trace};
use serde::Serialize;

/// One configuration, and the step that leaves it.
#[derive(Serialize)]
pub struct Frame {
    /// Each process's state, such as `2.2.0`.
    pub states: Vec<String>,
    /// The privileged processes, in ascending order.
    pub privileged: Vec<usize>,
    /// The processes that move next, each with its rule. The last frame has none.
    pub moves: Vec<(usize, String)>,
    /// A few words on this configuration, such as `legitimate`, or none.
    pub remark: String,
}

/// At least one frame. A loop ends in a copy of the frame `loop_start`.
#[derive(Serialize)]
pub struct Execution {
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
        let mut frames = Vec::new();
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
            if instance.spec().has_token {
                let holders: Vec<_> = views.iter().positions(|view| view.token).collect();
                remarks.push(match holders.len() {
                    0 => "no token".to_owned(),
                    _ => format!("token at {}", abridged(&holders)),
                });
            }
            let firings = trace.steps.get(step).into_iter().flatten();
            frames.push(Frame {
                states: configuration.iter().map(|values| state(values)).collect(),
                privileged: views.iter().positions(|view| view.privileged).collect(),
                moves: firings
                    .map(|firing| (firing.process, firing.rule.clone()))
                    .collect(),
                remark: remarks.join(", "),
            });
        }
        Ok(Self {
            legend: trace.variables.join("."),
            frames,
            loop_start: trace.loop_start,
        })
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
            .map(|(process, rule)| ((process + turn) % n, rule));
        turned.sorted().eq(other
            .moves
            .iter()
            .map(|(process, rule)| (*process, rule))
            .sorted())
    }
}
