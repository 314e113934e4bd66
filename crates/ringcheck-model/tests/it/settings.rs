//! The values of `--set`.

use ringcheck_model::ConstValues;

#[test]
fn a_setting_is_a_set_of_the_language() {
    for (text, values) in [
        ("K=4", &[4][..]),
        (" K = -3 ", &[-3]),
        ("K=n+1", &[6]),
        ("K=2..n-1", &[2, 3, 4]),
        ("K={7, 2..3, 2}", &[2, 3, 7]),
        ("K=7,2..3", &[2, 3, 7]),
        ("K=max(n, 9),if n % 2 == 1 then 0 else 1", &[0, 9]),
        ("K=6..n", &[]),
    ] {
        let setting: ConstValues = text.parse().unwrap();
        assert_eq!(setting.name(), "K");
        let found: Vec<_> = setting.values(5).unwrap().values().collect();
        assert_eq!(found, values, "{text}");
        assert_eq!(setting.value(5).is_ok(), values.len() == 1, "{text}");
    }
}

#[test]
fn a_wrong_setting_is_explained() {
    for (text, message) in [
        ("", "such as K=4"),
        ("K", "such as K=4"),
        ("K=", "found nothing more"),
        ("K=2..", "found nothing more"),
        ("K=2n", "found `n`"),
        ("K={2", "`}`"),
        ("K=2,A=3", "one --set for each const"),
        ("K=A+1", "only numbers and `n`"),
        ("K=i", "only numbers and `n`"),
        ("K=n>2", "found a condition"),
        ("K=1+(n>2)", "found a condition"),
        ("K=1/(n-5)", "with n = 5"),
        ("n=3", "word of the language"),
    ] {
        let error = text.parse().and_then(|it: ConstValues| it.values(5));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}
