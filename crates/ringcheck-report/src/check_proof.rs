//! What became of a certificate.

use crate::text::{Text, paint};
use crate::{Format, text};
use ringcheck_base::Verdict;
use ringcheck_proof::{Proved, Rejection};
use serde_json::json;

/// `Pass` for a valid certificate, and `Fail` for an invalid one.
pub fn verdict(checked: &Result<Proved, Rejection>) -> Verdict {
    match checked {
        Ok(_) => Verdict::Pass,
        Err(Rejection::Invalid(_)) => Verdict::Fail,
        Err(Rejection::Limit(_)) => Verdict::Unknown,
    }
}

/// What the certificate in `file` proves, or why it does not.
pub fn report(file: &str, checked: &Result<Proved, Rejection>, format: Format) -> Text {
    let (word, key, words) = match checked {
        Ok(proved) => ("valid", "proves", proved.to_string()),
        Err(Rejection::Invalid(why)) => ("invalid", "reason", why.clone()),
        Err(Rejection::Limit(limit)) => ("unknown", "reason", limit.to_string()),
    };
    if format == Format::Json {
        return Text::json(&json!({"file": file, "verdict": word, key: words}));
    }
    let (word, words) = (paint(verdict(checked), word), words.replace('\n', "\n  "));
    text![file, ": ", word, "\n  ", words, "\n"]
}
