//! ringcheck beside Storm, on the same models in one run, each on one thread.
//!
//! ringcheck decides all of a model's properties and bounds the expected steps, and its time is that
//! of the whole process. Storm only estimates the expected steps, and the time to start Python and
//! load it is left out.

use crate::Result;
use crate::measure::{Ringcheck, measure, output};
use bytesize::ByteSize;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

const COLOURING: &str = "../../examples/colouring-by-coins.ring";
const ENGINES: [&str; 4] = ["sparse", "hybrid", "symbolic", "bisimulation"];
/// The wall time that Storm's first engine gets.
const SECONDS: f64 = 120.0;

/// Each model with its size and its settings.
pub fn cases() -> Vec<String> {
    vec![
        "herman --n 15".into(),
        "herman --n 15 --set P=30".into(),
        format!("{COLOURING} --n 12"),
        format!("{COLOURING} --n 8 --daemon distributed"),
    ]
}

pub fn compare(ringcheck: &Ringcheck, python: &Path, cases: &[String]) -> Result<()> {
    let row = |cells: [&str; 9]| {
        let [
            steps,
            engine,
            storm,
            its_peak,
            ours,
            our_peak,
            time,
            memory,
            case,
        ] = cells;
        println!(
            "{steps:>10} | {engine:<12} {storm:>7} {its_peak:>10} | {ours:>9} {our_peak:>10} | {time:>6} {memory:>6} | {case}"
        );
    };
    row(["", "Storm", "", "", "ringcheck", "", "ratio", "", ""]);
    row([
        "steps",
        "best engine",
        "CPU s",
        "peak",
        "CPU s",
        "peak",
        "time",
        "memory",
        "case",
    ]);
    for case in cases {
        let words: Vec<_> = case.split_whitespace().collect();
        let flags = ["--steps", "--threads", "1"];
        let (ours, report) = ringcheck.time(&[&["verify"], &words[..], &flags].concat())?;
        let steps = report["expected_steps"]["low"].as_f64();
        let steps = steps.ok_or(format!("{case}: ringcheck gives no expected steps"))?;
        let directory = tempfile::tempdir()?;
        let file = directory.path().join("ring.prism");
        let mut export = ringcheck.command();
        std::fs::write(
            &file,
            output(export.arg("export").args(&words).args(["--to", "prism"]))?,
        )?;
        // The engine that usually wins goes first, so that the others are stopped early.
        let mut engines = ENGINES;
        engines.rotate_left(usize::from(report["daemon"] == "distributed"));
        let best =
            fastest(python, &file, engines)?.ok_or(format!("{case}: Storm did not finish"))?;
        // By default Storm stops when its iterates change little, which bounds nothing.
        if (best.steps / steps - 1.0).abs() > 1e-3 {
            return Err(format!("{case}: Storm says {}, and ringcheck {steps}", best.steps).into());
        }
        row([
            &format!("{steps:.5}"),
            best.engine,
            &format!("{:.2}", best.seconds),
            &best.peak.to_string(),
            &format!("{:.3}", ours.cpu_seconds),
            &ours.peak.to_string(),
            &format!("{:.0}", best.seconds / ours.cpu_seconds),
            &format!("{:.0}", best.peak.0 as f64 / ours.peak.0 as f64),
            case.trim_start_matches("../../"),
        ]);
    }
    Ok(())
}

struct StormRun {
    engine: &'static str,
    steps: f64,
    seconds: f64,
    peak: ByteSize,
}

/// Tries each engine, and stops it once it has taken longer than the best so far.
fn fastest(python: &Path, file: &Path, engines: [&'static str; 4]) -> Result<Option<StormRun>> {
    let (mut best, mut allowed) = (None::<StormRun>, SECONDS);
    for engine in engines {
        let mut command = Command::new("timeout");
        command
            .args(["--foreground", &allowed.to_string()])
            .arg(python);
        command.args(["-c", include_str!("../storm.py"), engine, "expected_steps"]);
        let run = measure(command.arg(file))?;
        if !run.succeeded && run.seconds >= allowed {
            continue;
        }
        let line = run.stdout.lines().last().unwrap_or_default();
        let line: Value = serde_json::from_str(line).unwrap_or_default();
        let (steps, seconds) = (
            line["answers"]["expected_steps"].as_f64(),
            line["seconds"].as_f64(),
        );
        let (steps, seconds) = steps
            .zip(seconds)
            .ok_or(format!("Storm failed\n{}", run.stdout))?;
        if best.as_ref().is_none_or(|best| seconds < best.seconds) {
            allowed = run.seconds;
            best = Some(StormRun {
                engine,
                steps,
                seconds,
                peak: run.peak,
            });
        }
    }
    Ok(best)
}
