//! The mean steps of many simulations, as text or as JSON.

use crate::format::{self, counted, grouped};
use crate::simulate::{ended, ending};
use crate::text::{Text, Tone, paint};
use ringcheck_model::Instance;
use ringcheck_simulate::{Mean, Options, Sample};
use serde_json::json;

/// The mean and its interval, or the run that leaves them unknown.
pub fn text(instance: &Instance, options: &Options, sample: &Sample) -> Text {
    let title = format::title(instance, options.daemon, options.fairness);
    let goal = match instance.spec().declared_legitimate {
        true => "a legitimate configuration",
        false => {
            "the first configuration that looks legitimate (the set is inferred, so it may not last)"
        }
    };
    let sentences = match &sample.mean {
        Ok(Mean { value, low, high }) => vec![
            format!("Mean steps to {goal}: {value:.3}.").into(),
            format!("The 95% confidence interval is {low:.3} to {high:.3}.").into(),
            format!(
                "The longest of {} took {}.",
                counted(sample.runs, "run"),
                counted(sample.most, "step")
            )
            .into(),
            paint(
                Tone::Faint,
                "These are samples, with a daemon that chooses at random; `ringcheck verify --steps` bounds the worst case.",
            ),
        ],
        Err(unsettled) => vec![
            format!(
                "There is no mean: run {} did not settle. --seed {} without --runs repeats it.",
                grouped(sample.runs + 1),
                unsettled.seed
            )
            .into(),
            ending(instance, options, &unsettled.simulation),
        ],
    };
    paint(Tone::Strong, format!("{title}, seed {}", options.seed)) + "\n\n" + Text::lines(sentences)
}

/// The line that `--json` prints.
pub fn json(instance: &Instance, options: &Options, sample: &Sample) -> Text {
    let mut line = json!({
        "model": instance.model().name(),
        "n": instance.n(),
        "daemon": options.daemon,
        "fairness": options.fairness,
        "seed": options.seed,
        "runs": sample.runs,
        "most_steps": sample.most,
    });
    match &sample.mean {
        Ok(Mean { value, low, high }) => {
            line["mean_steps"] = json!(value);
            line["confidence_interval"] = json!({ "level": 0.95, "low": low, "high": high });
        }
        Err(unsettled) => {
            let (seed, run) = (unsettled.seed, &unsettled.simulation);
            line["mean_steps"] = json!("unknown");
            line["unsettled"] =
                json!({ "seed": seed, "ended": ended(&run.end), "steps": run.steps });
        }
    }
    Text::json(&line)
}
