//! `ringcheck quorum verify`: runs a protocol through every reachable state.

use super::source::{Source, System};
use super::{chart, layout, one_of, page, story};
use crate::files::OutputFile;
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use itertools::Itertools;
use maud::html;
use ringcheck_base::{Finding, Verdict};
use ringcheck_jobs::{Error, Result};
use ringcheck_quorum::{
    Channels, Counterexample, Options, Priority, Property, Protocol, Report, Scheme, verify,
};
use ringcheck_report::format::abridged;
use ringcheck_report::format::{counted, seconds};
use ringcheck_report::html;
use ringcheck_report::table::{Column, Table};
use ringcheck_report::text::{Text, Tone, paint};
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Check exclusion and freedom from deadlock in every reachable state of a protocol
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum verify --scheme plane --n 7 --protocol maekawa --requesters 1..4")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// The protocol. ricart-agrawala and lamport ask everyone, so --n is enough for them
    #[arg(long, value_name = "P", value_parser = one_of(&Protocol::ALL, Protocol::name))]
    protocol: Protocol,

    /// The order in which a channel delivers
    #[arg(long, default_value = "fifo", value_parser = one_of(&Channels::ALL, Channels::name))]
    channels: Channels,

    /// How the maekawa protocols rank requests: by sequence number and id, or by id alone
    #[arg(long, default_value = "sequence", value_parser = one_of(&Priority::ALL, Priority::name))]
    priority: Priority,

    /// After one property has failed, search for the other however many states it takes
    #[arg(long)]
    keep_going: bool,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Also write a page with a message sequence chart of each counterexample
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let budget = args.limits.start()?;
    let output = OutputFile::optional(args.html.as_deref())?;
    let implied = args.protocol.asks_everyone().then_some(Scheme::All);
    let Ok([system]) = <[System; 1]>::try_from(args.source.systems(implied)?) else {
        return Err(Error::input("verify takes one file or one scheme"));
    };
    let mut options = Options::new(args.protocol, &system.quorums);
    options.requesters = args.source.requesters(&system.quorums)?;
    (options.channels, options.priority) = (args.channels, args.priority);
    if args.keep_going {
        options.patience = u64::MAX;
    }
    let started = Instant::now();
    let verified = Verified {
        report: verify(&system.quorums, &options, &budget),
        time: started.elapsed(),
        system,
        options,
    };
    if args.json {
        terminal::print(Text::json(&verified.json()));
    } else {
        terminal::print(verified.text());
    }
    if let Some(output) = output {
        output.write(&verified.page())?;
    }
    Ok(verified.report.verdict().into())
}

struct Verified {
    system: System,
    options: Options,
    report: Report,
    time: Duration,
}

impl Verified {
    fn title(&self) -> String {
        let (protocol, n) = (self.options.protocol, self.system.quorums.n());
        match protocol.asks_everyone() {
            true => format!("{protocol}, n = {n}"),
            false => format!("{protocol} on {}, n = {n}", self.system.name),
        }
    }

    fn setting(&self) -> String {
        let options = &self.options;
        let requesters = options.requesters.iter().map(|&p| p as usize).collect_vec();
        let requesters = abridged(&requesters);
        let priority = match options.priority {
            _ if !options.protocol.has_priority() => "",
            Priority::Sequence => ", priority by sequence number",
            Priority::Id => ", priority by id",
        };
        format!(
            "requesters {requesters}, {} channels{priority}",
            options.channels
        )
    }

    /// What the user gave that the protocol does not use, and what else would give an answer.
    fn notes(&self) -> Vec<String> {
        let (protocol, quorums) = (self.options.protocol, &self.system.quorums);
        let is_partial = quorums.sets().iter().any(|set| set.len() < quorums.n());
        let by_id = self.options.priority == Priority::Id;
        let is_open = self.report.finding(Property::NoDeadlock).verdict() == Verdict::Unknown;
        let notes = [
            (
                protocol == Protocol::Basic && is_open,
                "has a test for deadlock at any size: `ringcheck quorum check`",
            ),
            (
                protocol.asks_everyone() && is_partial,
                "asks everyone, whatever the sets are",
            ),
            (
                protocol.asks_everyone() && by_id,
                "keeps its timestamps, whatever --priority is",
            ),
            (
                protocol != Protocol::Sanders && quorums.has_informs(),
                "does not use the inform sets; sanders does",
            ),
        ];
        let notes = notes.into_iter().filter(|&(applies, _)| applies);
        notes
            .map(|(_, note)| format!("Note: {protocol} {note}."))
            .collect()
    }

    fn coverage(&self) -> String {
        let (states, time) = (counted(self.report.states, "state"), seconds(self.time));
        let mut verdicts = self
            .report
            .findings
            .iter()
            .map(|(_, finding)| finding.verdict());
        if verdicts.contains(&Verdict::Pass) {
            return format!("Examined all {states} that can be reached, in {time}.");
        }
        if self.report.states == 0 {
            return "The full search could not begin.".into();
        }
        let depth = counted(self.report.depth, "step");
        let cure = if self.report.cut_short {
            " With --keep-going it goes on."
        } else {
            ""
        };
        format!("Examined the {states} within {depth} of the start, in {time}.{cure}")
    }

    fn counterexamples(&self) -> impl Iterator<Item = (Property, &Counterexample)> {
        let findings = self.report.findings.iter();
        findings.filter_map(|(property, finding)| Some((*property, finding.counterexample()?)))
    }

    fn text(&self) -> Text {
        let mut text = paint(Tone::Strong, self.title()) + "\n" + self.setting() + "\n";
        text += Text::lines(self.notes());
        let rows = self.report.findings.each_ref().map(|(property, finding)| {
            [
                property.name().into(),
                Text::from(finding.verdict()),
                remark(*property, finding).into(),
            ]
        });
        let table = Table::new([""; 3].map(Column::left)).indented();
        text += Text::from("\n") + table.render(rows) + "\n" + self.coverage() + "\n";
        for (property, found) in self.counterexamples() {
            let steps = (1..).zip(&found.trace.steps);
            let row = |(number, step): (usize, _)| {
                vec![number.to_string(), story::event(step), story::effect(step)]
            };
            let table = Table::new([Column::right(""), Column::left(""), Column::left("")]);
            let (state, waits) = story::ending(&found.trace);
            text += Text::from("\n") + paint(Tone::Strong, property) + ": " + story::heading(found);
            text += Text::from("\n") + table.indented().render(steps.map(row)) + state + "\n";
            text += Text::lines(waits.iter().map(|wait| format!("  {wait}")));
        }
        text
    }

    fn page(&self) -> String {
        let body = html! {
            section {
                p { (self.setting()) }
                @for note in self.notes() { p.note { (note) } }
                table {
                    @for (property, finding) in &self.report.findings {
                        tr {
                            th { (property) }
                            td { (html::verdict(finding.verdict())) }
                            td { (remark(*property, finding)) }
                        }
                    }
                }
                p.faint { (self.coverage()) }
            }
            @for (property, found) in self.counterexamples() {
                @let (state, waits) = story::ending(&found.trace);
                section {
                    h2 { (property) ": " (story::heading(found)) }
                    (chart::sequence_chart(property.name(), &found.trace))
                    p { (state) }
                    ul { @for wait in waits { li { (wait) } } }
                }
            }
            @if !self.options.protocol.asks_everyone() { (layout::section(&self.system, &[])) }
        };
        page(&self.title(), body)
    }

    fn json(&self) -> Value {
        let property = |(property, finding): &(Property, Finding<Counterexample>)| {
            let mut json = json!({"verdict": finding.verdict()});
            match finding {
                Finding::Pass => {}
                Finding::Fail(found) => {
                    json["shortest"] = found.shortest.into();
                    json["trace"] = json!(found.trace);
                }
                Finding::Unknown(limit) => json["limit"] = limit.to_string().into(),
            }
            (property.to_string(), json)
        };
        let (options, report) = (&self.options, &self.report);
        json!({
            "protocol": options.protocol,
            "sets": self.system.name,
            "n": self.system.quorums.n(),
            "requesters": options.requesters,
            "channels": options.channels,
            "priority": options.protocol.has_priority().then_some(options.priority),
            "notes": self.notes(),
            "verdict": report.verdict(),
            "states": report.states,
            "depth": report.depth,
            "seconds": self.time.as_secs_f64(),
            "properties": report.findings.iter().map(property).collect::<Map<_, _>>(),
        })
    }
}

fn remark(property: Property, finding: &Finding<Counterexample>) -> String {
    match (finding, property) {
        (Finding::Pass, Property::Exclusion) => "at most one process is ever inside".into(),
        (Finding::Pass, Property::NoDeadlock) => "no request is ever stuck".into(),
        (Finding::Fail(_), Property::Exclusion) => "two processes can be inside".into(),
        (Finding::Fail(_), Property::NoDeadlock) => "a request can wait for ever".into(),
        (Finding::Unknown(limit), _) => limit.to_string(),
    }
}
