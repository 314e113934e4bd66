//! The file format.

use ringcheck_base::Budget;
use ringcheck_proof::Certificate;

const FILE: &str = r#"{
 "format": "ringcheck-certificate",
 "version": 1,
 "kind": "symmetry",
 "n": 6,
 "k": 2,
 "period": 2,
 "schedule": [[0,2,4],[1,3,5]]
}
"#;

#[test]
fn a_file_is_written_as_it_was_read() {
    let saved_on_windows = format!("\u{feff}{}", FILE.trim_end().replace('\n', "\r\n"));
    for text in [FILE, &saved_on_windows] {
        let certificate = Certificate::parse(text).unwrap();
        assert!(certificate.check(&Budget::default()).is_ok());
        assert_eq!(certificate.to_string(), FILE);
    }
}

#[test]
fn a_foreign_file_is_refused_with_the_cause() {
    for (from, to, cause) in [
        ("ringcheck-certificate", "other", "\"format\" must be"),
        ("\"version\": 1", "\"version\": 2", "has version 2"),
        ("symmetry", "magic", "kind \"magic\""),
        ("\"k\": 2", "\"k\": -2", "line 6"),
        ("}", "", "EOF"),
    ] {
        let error = Certificate::parse(&FILE.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
