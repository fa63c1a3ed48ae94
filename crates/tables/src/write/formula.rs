//! Keeps a spreadsheet from running a name in a CSV file as a formula.

use std::borrow::Cow;

/// Whether a spreadsheet would run this text, but for any apostrophes before it.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !bare.parse().is_ok_and(f64::is_finite)
}

/// A label such as `++` or `+/-`, which has nothing to compute with and is shown as it is.
fn is_only_signs(text: &str) -> bool {
    text == "=" || text.chars().all(|c| "+-/ ".contains(c))
}

/// Puts an apostrophe before a name that a spreadsheet would take for a formula.
pub fn shield(text: &str) -> Cow<'_, str> {
    if is_formula(text) && !is_only_signs(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The name that was written as `cell`.
pub fn unshield(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_a_formula_and_every_name_reads_back() {
        for name in [
            "=1+1", "+x", "-x", "@sum", "'=quoted", "''-x", "'plain", "a=b", "",
        ] {
            assert!(!shield(name).starts_with(['=', '+', '-', '@']), "{name}");
            assert_eq!(unshield(&shield(name)), name);
        }
        assert_eq!(shield("-1.5"), "-1.5");
    }

    #[test]
    fn bare_signs_are_written_as_they_are_and_read_with_or_without_an_apostrophe() {
        for label in ["-", "+", "++", "---", "+/-", "="] {
            assert_eq!(shield(label), label);
            assert_eq!(unshield(&format!("'{label}")), label);
        }
        assert_eq!(unshield(&shield("'-")), "'-");
    }
}
