//! `ringcheck synthesize`: a complete search for a uniform rule table.
//!
//! The text that it prints is a model, with the report in comments, so it can be saved as it is.

use super::tables::{self, Destinations, Evidence, Found, Question};
use crate::files::OutputFile;
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use ringcheck_base::{Limit, Verdict};
use ringcheck_cnf::Setting;
use ringcheck_jobs::Result;
use ringcheck_report::document::{Block, Document, Section, wrapped};
use ringcheck_report::format::counted;
use ringcheck_report::text::Text;
use ringcheck_synth::{Climb, Reach};
use std::path::PathBuf;
use std::time::Instant;

/// Find a uniform rule table that stabilizes a ring to k privileges, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 a table is found, 1 there is none, 2 the input is wrong, 3 a limit was met.

Examples:
  ringcheck synthesize --n 4 --k 2 --out four.ring
  ringcheck synthesize --n 5 --k 1 --states 3 --fairness unfair")]
pub struct Args {
    #[command(flatten)]
    question: Question,

    /// The number of states of a process, at most 16 [default: the fewest that work]
    #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u8).range(1..=16))]
    states: Option<u8>,

    /// Also write the table to this file, as a model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    destinations: Destinations,

    #[command(flatten)]
    limits: Limits,
}

struct Search {
    setting: Setting,
    asked: Option<usize>,
    /// The period by which the symmetry argument rules out every table.
    period: Option<usize>,
    climb: Climb,
    found: Option<Found>,
    /// The limit that the verifier met.
    limit: Option<Limit>,
}

pub fn run(args: Args) -> Result<Status> {
    let setting = args.question.setting()?;
    let period = ringcheck_synth::period(setting.n, setting.k);
    let outputs = args.destinations.open(period.map(|_| setting.n))?;
    let out = args.out.as_deref().map(OutputFile::for_model).transpose()?;
    let budget = args.limits.start()?;
    let started = Instant::now();

    let asked = args.states.map(usize::from);
    let climb = match period {
        Some(_) => Climb::default(),
        None => ringcheck_synth::climb(
            setting,
            asked.map_or(Reach::Fewest, Reach::Straight),
            &budget,
        ),
    };
    let (mut found, mut limit) = (None, None);
    if let Some(table) = &climb.table {
        let states = asked.unwrap_or(table.states());
        let checked = Found::new(table.widened(states), setting, &budget);
        found = tables::unless_limited(checked, &mut limit)?;
    }
    let search = Search {
        setting,
        asked,
        period,
        climb,
        found,
        limit,
    };

    let (document, mut report) = (search.document(), search.json());
    report["seconds"] = started.elapsed().as_secs_f64().into();
    let mut notes = search.sentences();
    let source = search.found.as_ref().map(|found| found.source.clone());
    if let (Some(file), Some(source)) = (&out, &source) {
        file.write(source)?;
        notes.push(format!("The model is in {}.", file.path().display()));
    }
    let evidence = Evidence {
        setting,
        period,
        refutations: search.climb.refutation.into_iter().collect(),
        table: search.found.map(|found| found.table),
    };
    notes.extend(outputs.write(&document, evidence)?);
    if outputs.json {
        terminal::print(Text::json(&report));
    } else {
        let (model, margin) = source.map_or((String::new(), ""), |source| (source + "\n", "# "));
        let answer = format!("{}: {}", document.verdict.1, document.summary);
        // A line break in a file's name would otherwise end the comment.
        let lines = [&document.title, &answer].into_iter().chain(&notes);
        let lines = lines.map(|line| wrapped(&line.replace(['\n', '\r'], " "), margin, margin));
        terminal::print(model + &lines.collect::<String>());
    }
    Ok(document.verdict.0.into())
}

impl Search {
    fn verdict(&self) -> (Verdict, &'static str) {
        if self.found.is_some() {
            (Verdict::Pass, "found")
        } else if self.period.is_some() || self.asked == Some(self.climb.refuted_states()) {
            (Verdict::Fail, "none")
        } else {
            (Verdict::Unknown, "unknown")
        }
    }

    fn summary(&self) -> String {
        let refuted = self.climb.refuted_states();
        match (&self.found, self.verdict().0) {
            (Some(found), _) => {
                let states = found.table.states();
                let fewest = if states == refuted + 1 {
                    ", the fewest possible"
                } else {
                    ""
                };
                format!("a table with {}{fewest}", counted(states, "state"))
            }
            _ if self.period.is_some() => "no table works, with any number of states".into(),
            (_, Verdict::Fail) => {
                format!("no table with up to {} works", counted(refuted, "state"))
            }
            _ => "the search met a limit".into(),
        }
    }

    fn sentences(&self) -> Vec<String> {
        let Setting { n, k, .. } = self.setting;
        let mut sentences = Vec::new();
        if let (Some(found), Some(first)) = (&self.found, &self.climb.table) {
            sentences.push(found.verified.clone());
            if first.states() < found.table.states() {
                let needed = counted(first.states(), "state");
                sentences.push(format!(
                    "It needs only {needed}; the others act as state 0 does."
                ));
            }
        }
        sentences.extend(self.period.map(|period| {
            format!(
                "The daemon can keep the ring at period {period} for ever; \
                 `ringcheck impossibility --n {n} --k {k}` shows how."
            )
        }));
        sentences.extend((self.climb.refutation.iter()).map(|refutation| {
            tables::none_works(refutation.problem) + " The solver's proof has been checked."
        }));
        sentences.extend(self.climb.stopped.as_ref().map(tables::stopped));
        sentences.extend(self.limit.as_ref().map(tables::unverified));
        sentences
    }

    fn document(&self) -> Document {
        let search = Section {
            heading: "The search".into(),
            blocks: self.sentences().into_iter().map(Block::Paragraph).collect(),
        };
        let table = self.found.as_ref().map(|found| Section {
            heading: "The table".into(),
            blocks: vec![Block::Verbatim(found.source.clone())],
        });
        Document {
            title: tables::title(self.setting),
            verdict: self.verdict(),
            summary: self.summary(),
            sections: [search].into_iter().chain(table).collect(),
        }
    }

    fn json(&self) -> serde_json::Value {
        let mut json = tables::json_head(self.setting, self.verdict().1, self.found.as_ref());
        json["period"] = self.period.into();
        json["searched_states"] = self.climb.refuted_states().into();
        let stopped = self.climb.stopped.as_ref().map(|(_, limit)| limit);
        json["limit"] = stopped.or(self.limit.as_ref()).map(Limit::to_string).into();
        json
    }
}
