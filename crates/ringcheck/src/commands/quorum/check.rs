//! `ringcheck quorum check`: what the sets alone tell.

use super::source::{Source, System};
use super::{layout, listed, page};
use crate::files::OutputFile;
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use itertools::Itertools;
use maud::html;
use ringcheck_base::Finding;
use ringcheck_jobs::Result;
use ringcheck_quorum::{Analysis, Cycle, Process, SetName, Spread, SystemAnalysis, check};
use ringcheck_report::format::{counted, grouped};
use ringcheck_report::html;
use ringcheck_report::table::{Column, Table};
use ringcheck_report::text::{Text, Tone, paint};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The most items that a line of text lists. JSON has them all.
const SHOWN: usize = 32;

/// Check that the sets meet, and report their size, load, cost and risk of deadlock
///
/// Several files or schemes are taken together, as sets that the processes use in turn.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum check --scheme triangle-1,triangle-2 --n 10")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Also write a page that draws the sets
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let budget = args.limits.start()?;
    let output = OutputFile::optional(args.html.as_deref())?;
    let systems = args.source.systems(None)?;
    let quorums = systems.iter().map(|system| &system.quorums).collect_vec();
    let requesters = args.source.requesters(quorums[0])?;
    let checked = Checked {
        analysis: check(&quorums, &requesters, &budget),
        systems: &systems,
    };
    if args.json {
        terminal::print(Text::json(&checked.json()));
    } else {
        terminal::print(checked.text());
    }
    if let Some(output) = output {
        output.write(&checked.page())?;
    }
    Ok(checked.analysis.intersection.verdict().into())
}

struct Checked<'a> {
    systems: &'a [System],
    analysis: Analysis,
}

impl Checked<'_> {
    fn title(&self) -> String {
        let names = self.systems.iter().map(|system| &system.name).join(" and ");
        format!("{names}, n = {}", self.analysis.loads.len())
    }

    /// Names the system where there are several.
    fn of(&self, system: &System) -> String {
        match self.systems {
            [_] => String::new(),
            _ => format!(" of {}", system.name),
        }
    }

    fn intersection(&self) -> String {
        let show = |SetName { system, process }| {
            let system = &self.systems[system];
            system.show(process) + &self.of(system)
        };
        match &self.analysis.intersection {
            Finding::Pass if self.analysis.meet_exactly_once => {
                "every two sets share exactly one process".into()
            }
            Finding::Pass => "every two sets meet".into(),
            Finding::Fail([a, b]) => format!("{} and {} do not meet", show(*a), show(*b)),
            Finding::Unknown(limit) => limit.to_string(),
        }
    }

    /// Each fact after the verdict, with its label. A fact that goes on has an empty one.
    fn facts(&self) -> Vec<[String; 2]> {
        let analysis = &self.analysis;
        let bound = format!(
            "{}; with equal sizes and loads, n <= K(K-1) + 1 needs K >= {}",
            spread(analysis.sizes),
            analysis.least_size
        );
        let load = format!("sets for each arbiter: {}", spread(analysis.load));
        let mut facts = vec![["set size".into(), bound], ["load".into(), load]];
        if analysis.load.min < analysis.load.max {
            let loads = (1..).zip(&analysis.loads);
            for (load, arbiters) in (loads.map(|(i, &load)| (load, i)).into_group_map())
                .into_iter()
                .sorted()
                .rev()
                .take(SHOWN)
            {
                let line = format!("in {}: {}", counted(load, "set"), listed(&arbiters));
                facts.push([String::new(), line]);
            }
        }
        let cost = format!("for each entry: {}", spread(analysis.messages));
        facts.push(["messages".into(), cost]);
        for (system, alone) in self.systems.iter().zip(&analysis.systems) {
            let of = self.of(system);
            facts.extend(labelled(format!("self-membership{of}"), membership(alone)));
            facts.extend(labelled(format!("deadlock{of}"), deadlock(alone)));
        }
        facts
    }

    fn text(&self) -> Text {
        let verdict = Text::from(self.analysis.intersection.verdict());
        let first = ["intersection".into(), verdict + "  " + self.intersection()];
        let facts = self.facts().into_iter().map(|fact| fact.map(Text::from));
        let table = Table::new([Column::left(""), Column::left("")]).indented();
        let notes = Text::lines(self.systems.iter().filter_map(System::note));
        paint(Tone::Strong, self.title())
            + "\n"
            + notes
            + "\n"
            + table.render([first].into_iter().chain(facts))
    }

    fn page(&self) -> String {
        let finding = &self.analysis.intersection;
        let disjoint = |index: usize| {
            let sets = finding.counterexample().into_iter().flatten();
            let here = sets.filter(|set| set.system == index);
            here.map(|set| set.process).collect_vec()
        };
        let body = html! {
            section {
                table.facts {
                    tr {
                        th { "intersection" }
                        td { (html::verdict(finding.verdict())) " " (self.intersection()) }
                    }
                    @for [label, fact] in self.facts() { tr { th { (label) } td { (fact) } } }
                }
            }
            @for (index, system) in self.systems.iter().enumerate() {
                (layout::section(system, &disjoint(index)))
            }
        };
        page(&self.title(), body)
    }

    fn json(&self) -> Value {
        let analysis = &self.analysis;
        let verdict = analysis.intersection.verdict();
        let mut intersection = json!({"verdict": verdict});
        match &analysis.intersection {
            Finding::Pass => intersection["exactly_one"] = analysis.meet_exactly_once.into(),
            Finding::Fail(pair) => {
                intersection["disjoint"] = json!(pair.map(|set| set.process));
                intersection["systems"] = json!(pair.map(|set| &self.systems[set.system].name));
            }
            Finding::Unknown(limit) => intersection["limit"] = limit.to_string().into(),
        }
        let spread = |s: Spread| json!({"min": s.min, "max": s.max, "mean": s.mean()});
        let alone = |(system, alone): (&System, &SystemAnalysis)| {
            let cycle = |c: &Cycle| json!({"requesters": c.requesters, "arbiters": c.arbiters});
            let mut json = json!({
                "name": system.name,
                "note": system.note(),
                "not_in_own_set": alone.outsiders,
                "deadlock": alone.cycle.as_ref().map(cycle),
            });
            match &alone.reassignment {
                Ok(dealt) => json["reassignment"] = json!(dealt),
                Err(limit) => json["limit"] = limit.to_string().into(),
            }
            json
        };
        json!({
            "n": analysis.loads.len(),
            "verdict": verdict,
            "properties": {"intersection": intersection},
            "sizes": spread(analysis.sizes),
            "size_bound": analysis.least_size,
            "loads": analysis.loads,
            "messages": spread(analysis.messages),
            "systems": self.systems.iter().zip(&analysis.systems).map(alone).collect_vec(),
        })
    }
}

fn labelled(mut label: String, lines: Vec<String>) -> impl Iterator<Item = [String; 2]> {
    let row = move |line| [std::mem::take(&mut label), line];
    lines.into_iter().map(row)
}

fn spread(spread: Spread) -> String {
    let (min, max) = (grouped(spread.min), grouped(spread.max));
    if min == max {
        return min;
    }
    format!("{min} to {max}, mean {:.2}", spread.mean())
}

/// The first lines of a long list, and how many are left out.
fn some_of(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = lines.collect_vec();
    if lines.len() > SHOWN + 1 {
        let more = grouped(lines.drain(SHOWN..).count());
        lines.push(format!("and {more} more, which --json lists"));
    }
    lines
}

fn membership(system: &SystemAnalysis) -> Vec<String> {
    if system.outsiders.is_empty() {
        return vec!["every process is in its own set".into()];
    }
    let mut lines = vec![format!(
        "i is not in R_i for i = {}",
        listed(&system.outsiders)
    )];
    match &system.reassignment {
        Ok(Some(dealt)) => {
            lines.push("this reassignment puts every process in its own set:".into());
            let moved = (1..).zip(dealt).filter(|(process, set)| process != *set);
            let tell = |(process, set): (Process, _)| format!("{process} takes R_{set}");
            let moves = some_of(moved.map(tell));
            lines.extend(moves.chunks(5).map(|moves| moves.join(", ")));
        }
        Ok(None) => lines.push("no reassignment puts every process in its own set".into()),
        Err(limit) => lines.push(format!("no reassignment was found, as {limit}")),
    }
    lines
}

fn deadlock(system: &SystemAnalysis) -> Vec<String> {
    let Some(cycle) = &system.cycle else {
        return vec!["the basic protocol cannot deadlock: the sets form no cycle".into()];
    };
    let requesters = listed(&cycle.requesters);
    let neighbours = cycle.requesters.iter().circular_tuple_windows();
    let shared = neighbours.zip(&cycle.arbiters);
    let mut lines =
        some_of(shared.map(|((a, b), arbiter)| format!("{a} and {b} both ask {arbiter}")));
    lines.insert(
        0,
        format!("the basic protocol can deadlock, with requesters {requesters}"),
    );
    lines
}
