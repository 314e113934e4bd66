//! The symmetry argument in words, with one round of its daemon.

use crate::document::{Block, Grid, Section};
use crate::format::grouped;
use itertools::Itertools;
use ringcheck_cnf::Setting;

/// The most processes that the printed round shows. A larger ring is shown a class at a time.
const SHOWN: usize = 10;

/// The most classes that the printed round of a larger ring shows.
const SHOWN_CLASSES: usize = 5;

/// The largest ring of which the page shows every turn.
const DRAWN: usize = 64;

pub fn section(setting: Setting, period: Option<usize>) -> Section {
    let Setting { n, k, .. } = setting;
    let blocks = match period {
        Some(period) => Round { n, period }.blocks(k),
        None => vec![Block::Paragraph(format!(
            "It does not apply. It needs a period d >= 2 that divides n = {}, such that n/d does \
             not divide k = {k}.",
            grouped(n)
        ))],
    };
    Section {
        heading: "The symmetry argument, for any number of states".into(),
        blocks,
    }
}

/// The classes of processes take their turns in order. Class c goes from state `xc` to `yc`.
struct Round {
    n: usize,
    period: usize,
}

impl Round {
    fn blocks(&self, k: usize) -> Vec<Block> {
        let (period, copies) = (grouped(self.period), grouped(self.n / self.period));
        let steps = vec![
            format!(
                "Say that processes {period} apart have equal states, as they do when all states \
                 are equal. The ring then falls into {period} classes of {copies} processes, and \
                 those of a class have the same view."
            ),
            format!(
                "So a class is privileged as a whole, and the number of privileged processes is a \
                 multiple of {copies}. It is not {k}, so the configuration is not legitimate."
            ),
            "The daemon gives each class a turn, and moves its processes one by one if they are \
             privileged. They are not neighbours, so each sees the same and does the same, and \
             after the turn the states repeat as before."
                .into(),
            "The daemon repeats this round, which is weakly fair. Either the ring deadlocks, or it \
             is outside the legitimate set after every turn. That set is closed, so the ring \
             never enters it."
                .into(),
        ];
        vec![
            Block::Steps(steps),
            Block::Paragraph(
                "This holds for the central daemon, unfair or weakly fair. Here is one round, for \
                 any table. A class that is not privileged keeps its state, and then y is x."
                    .into(),
            ),
            match self.n {
                ..=DRAWN => Block::Grid(self.grid(), self.text()),
                _ => Block::Verbatim(self.text()),
            },
        ]
    }

    /// The process that takes the turn with this number.
    fn mover(&self, turn: usize) -> usize {
        let copies = self.n / self.period;
        turn / copies + turn % copies * self.period
    }

    /// The state of `process` after this many turns of single processes.
    fn state(&self, process: usize, turns: usize) -> String {
        let class = process % self.period;
        let own_turn = class * (self.n / self.period) + process / self.period;
        format!("{}{class}", if own_turn < turns { 'y' } else { 'x' })
    }

    /// What happens in the turn with this number.
    fn account(&self, turn: usize) -> String {
        let process = self.mover(turn);
        let view = [self.n - 1, 0, 1].map(|offset| self.state((process + offset) % self.n, turn));
        format!("{} -> {}", view.join(" "), self.state(process, turn + 1))
    }

    fn text(&self) -> String {
        let whole = self.n <= SHOWN;
        let stride = if whole { 1 } else { self.n / self.period };
        let rows = if whole {
            self.n
        } else {
            self.period.min(SHOWN_CLASSES)
        };
        let line = |cell: &dyn Fn(usize) -> String, words: &str| {
            let cells = (0..self.n.min(SHOWN)).map(cell).join(" ");
            format!("{cells}{}   {words}\n", if whole { "" } else { " ..." })
        };
        let mut text = line(&|process| format!("p{process}"), "next turn");
        for turns in (0..=rows).map(|row| row * stride) {
            let words = match self.mover(turns) {
                _ if turns == self.n => "the states repeat as they did at the start".into(),
                _ if turns == rows * stride => "and so on, for the other classes".into(),
                mover if whole => format!("p{mover}: {}", self.account(turns)),
                first => {
                    let second = first + self.period;
                    format!("p{first}, p{second}, ...: {}", self.account(turns))
                }
            };
            text += &line(&|process| self.state(process, turns), &words);
        }
        text
    }

    fn grid(&self) -> Grid {
        let row = |turns: usize| {
            let mover = (turns < self.n).then(|| self.mover(turns));
            let words = match mover {
                Some(mover) => format!("p{mover}: {}", self.account(turns)),
                None => "the states repeat as at the start, so the next round begins".into(),
            };
            let states = (0..self.n).map(|p| (self.state(p, turns), mover == Some(p)));
            states.chain([(words, false)]).collect()
        };
        let processes = (0..self.n).map(|process| format!("p{process}"));
        Grid {
            caption: "Each line is a configuration, and the highlighted process takes the next \
                      turn. The last column has its view (left, own, right) and its next state. A \
                      process of class c is in the state xc before its turn and yc after it."
                .into(),
            header: processes.chain(["next turn".into()]).collect(),
            rows: (0..=self.n).map(row).collect(),
        }
    }
}
