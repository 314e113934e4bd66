//! JSON laid out for people and for diffs: one field, or one compact row, a line.

use serde_json::Value;
use std::fmt;

/// A list or an object that is at most this long stays on one line.
const SHORT: usize = 80;

/// Writes `value`, whose first line is indented by `indent` already. The depth of the recursion is
/// that of the certificates' types.
pub(crate) fn write(f: &mut fmt::Formatter<'_>, value: &Value, indent: usize) -> fmt::Result {
    let inner = indent + 1;
    match value {
        Value::Object(fields) if indent == 0 || !is_short(value) => {
            for (index, (key, field)) in fields.iter().enumerate() {
                let before = if index == 0 { '{' } else { ',' };
                write!(f, "{before}\n{:inner$}{}: ", "", Value::from(key.as_str()))?;
                write(f, field, inner)?;
            }
            write!(f, "\n{:indent$}}}", "")
        }
        Value::Array(rows) if !rows.iter().all(Value::is_number) && !is_short(value) => {
            for (index, row) in rows.iter().enumerate() {
                let before = if index == 0 { '[' } else { ',' };
                write!(f, "{before}\n{:inner$}", "")?;
                if row.is_object() {
                    write(f, row, inner)?;
                } else {
                    write!(f, "{row}")?;
                }
            }
            write!(f, "\n{:indent$}]", "")
        }
        _ => write!(f, "{value}"),
    }
}

fn is_short(value: &Value) -> bool {
    // The writer fails as soon as the buffer is full, so a long value is never rendered twice.
    serde_json::to_writer(&mut [0; SHORT][..], value).is_ok()
}
