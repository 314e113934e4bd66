//! The checks of `expect` lines, as one table or as lines of JSON.

use crate::format::{WIDEST_MAGNITUDE, counted, magnitude, seconds};
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use crate::{Format, text};
use itertools::Itertools;
use ringcheck_base::Verdict;
use ringcheck_jobs::{Agreement, Check, Checked, Run};
use ringcheck_model::Property;
use ringcheck_verify::Engine;
use serde_json::json;
use std::time::Instant;

/// A report that grows by a row as each check ends.
pub struct TestReport {
    format: Format,
    table: Table,
    started: Instant,
    verdicts: Vec<Option<Verdict>>,
}

impl TestReport {
    /// A report with room for `checks`.
    pub fn new(checks: &[Check], format: Format) -> Self {
        let mut table = Table::new([
            Column::left("model"),
            Column::right("n"),
            Column::left("settings"),
            Column::right("configurations").at_least(WIDEST_MAGNITUDE),
            Column::left("expected"),
            Column::left("engine").at_least(Engine::AllSizes.name().len()),
            Column::right("time").at_least(8),
            Column::left("result"),
        ]);
        checks.iter().for_each(|it| table.fit(&cells(it, None)));
        Self {
            format,
            table,
            started: Instant::now(),
            verdicts: Vec::new(),
        }
    }

    /// What comes before the first row.
    pub fn heading(&self) -> Text {
        match self.format {
            Format::Json => Text::default(),
            Format::Text => self.table.header(),
        }
    }

    /// The row of one check.
    pub fn row(&mut self, checked: &Checked) -> Text {
        let (check, run) = (&checked.check, checked.row.run());
        let verdict = checked.agreement.verdict();
        self.verdicts.push(verdict);
        let found = |what| Some(format!("line {}, found {what}", check.line));
        let reason = match &checked.agreement {
            Agreement::Met => None,
            Agreement::Skipped(unmet) => Some(unmet.message().to_owned()),
            Agreement::Unknown(limit) => Some(limit.to_string()),
            Agreement::OthersFail(failing) => found(stated(failing)),
            Agreement::Holds(property) => found(format!("that {property} holds")),
        };
        let time = checked.row.time();
        let ((word, tone), case) = (words(verdict), &check.case);
        if self.format == Format::Json {
            let mut line = json!({
                "model": case.model.name(), "line": check.line, "n": case.n,
                "daemon": case.options.daemon, "fairness": case.options.fairness,
                "expected_to_fail": check.failing, "result": word, "reason": reason,
                "seconds": time.as_secs_f64(),
            });
            if case.onwards {
                (line["n"], line["sizes"]) = (json!(null), json!(case.sizes()));
            }
            return Text::json(&line);
        }
        let engine = run
            .map(|run| run.report.engine)
            .or(case.onwards.then_some(Engine::AllSizes));
        let engine = engine.map_or("", Engine::name);
        let result = Text::join([paint(tone, word), reason.unwrap_or_default().into()], ": ");
        let mut row = cells(check, run);
        row.extend([engine.into(), seconds(time).into(), result]);
        self.table.line(&row)
    }

    /// What comes after the last row.
    pub fn summary(&self) -> Text {
        if self.format == Format::Json {
            return Text::default();
        }
        let counts = self.verdicts.iter().sorted().dedup_with_count();
        let counts = counts.map(|(count, &verdict)| {
            let (word, tone) = words(verdict);
            paint(tone, format!("{count} {word}"))
        });
        let total = counted(self.verdicts.len(), "check");
        let time = format!(" ({})\n", seconds(self.started.elapsed()));
        text!["\n", total, ": ", Text::join(counts, ", "), time]
    }
}

/// The cells that say what is checked.
fn cells(Check { case, failing, .. }: &Check, run: Option<&Run>) -> Vec<Text> {
    let consts = (case.set.iter()).map(|(name, value)| format!("{name}={value}"));
    let daemon = Some(case.options.daemon).filter(|&it| it != case.model.daemon());
    let fairness = Some(case.options.fairness).filter(|&it| it != case.model.fairness());
    let mut settings = consts
        .chain(daemon.map(|daemon| daemon.to_string()))
        .chain(fairness.map(|fairness| fairness.to_string()));
    let cells = [
        case.model.name().to_owned(),
        case.sizes(),
        settings.join(" "),
        run.map_or(String::new(), |run| magnitude(&run.report.configurations)),
        stated(failing),
    ];
    cells.map(Text::from).into()
}

fn words(verdict: Option<Verdict>) -> (&'static str, Tone) {
    match verdict {
        Some(Verdict::Pass) => ("ok", Tone::Good),
        Some(Verdict::Fail) => ("mismatch", Tone::Bad),
        Some(Verdict::Unknown) => ("unknown", Tone::Warn),
        None => ("skipped", Tone::Faint),
    }
}

/// A verdict as an `expect` line writes it.
fn stated(failing: &[Property]) -> String {
    match failing {
        [] => "pass".to_owned(),
        _ => format!(
            "fail {}",
            failing.iter().map(|property| property.name()).join(", ")
        ),
    }
}
