//! Numbers and names as people read them.

use crate::stats::Estimate;

/// "a", "a and b", "a, b and c", each name once. A long list is cut short.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 6;
    let mut seen = std::collections::BTreeSet::new();
    let names = names.into_iter().map(|name| name.as_ref().to_owned());
    let mut names: Vec<String> = names.filter(|name| seen.insert(name.clone())).collect();
    if names.len() > MOST {
        let more = names.split_off(MOST - 1).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// An interval as a table's cell: "0.004 to 0.021".
pub fn range(estimate: Estimate, scale: f64) -> String {
    range_of(estimate, |end| on_scale(end, scale))
}

/// The same, with each end written by `figure`.
pub fn range_of(estimate: Estimate, figure: impl Fn(f64) -> String) -> String {
    let ends = |(low, high)| format!("{} to {}", figure(low), figure(high));
    estimate.interval.map_or("–".to_owned(), ends)
}

/// A name without the characters that would break a line, a terminal or XML.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// A name made fit for a file on any system. It may be empty.
pub fn file_stem(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    slug.truncate(60);
    slug
}

/// The shortest text that reads back as the same number.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// Three significant digits.
pub fn short(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 || (value.fract() == 0.0 && size < 1e7) {
        exact(value)
    } else if (1e-4..1e7).contains(&size) {
        format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize)
    } else {
        format!("{value:.2e}")
    }
}

/// With the decimals that suit numbers up to `scale`, so that a row of them lines up.
pub fn on_scale(value: f64, scale: f64) -> String {
    if scale != 0.0 && !(1e-5..1e9).contains(&scale) {
        return format!("{value:.2e}");
    }
    let magnitude = if scale == 0.0 {
        0.0
    } else {
        scale.log10().floor()
    };
    let decimals = if magnitude < -2.0 {
        1.0 - magnitude
    } else {
        (3.0 - magnitude).clamp(0.0, 3.0)
    };
    with_decimals(value, decimals as usize)
}

/// What rounds to 0 has no sign.
pub fn with_decimals(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(zero) if zero.parse() == Ok(0.0) => zero.to_owned(),
        _ => text,
    }
}

pub fn p_value(p: f64) -> String {
    match p {
        0.001.. => format!("{p:.3}"),
        0.0 => "0".to_owned(),
        _ => format!("{p:.1e}"),
    }
}

/// "0.0123 (95% interval 0.00400 to 0.0210)".
pub fn with_interval(estimate: Estimate) -> String {
    match estimate.interval {
        Some((low, high)) => format!(
            "{} (95% interval {} to {})",
            short(estimate.value),
            short(low),
            short(high)
        ),
        None => short(estimate.value),
    }
}

/// Lines of at most `width` characters, where the text has places to break.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    wrap_to(text, &|line| line.chars().count() <= width)
}

/// Breaks at spaces, and after the slashes of a word that `fits` no line by itself.
pub fn wrap_to(text: &str, fits: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_inclusive(' ') {
        let whole = fits(word.trim_end());
        for piece in word.split_inclusive(|c| c == '/' && !whole) {
            match lines.last_mut() {
                Some(line) if fits(&format!("{line}{}", piece.trim_end())) => line.push_str(piece),
                _ => lines.push(piece.to_owned()),
            }
        }
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_numbers_read_back_and_stay_short() {
        assert_eq!(
            [-0.0, 100.0, 0.1 + 0.2, 3e-12].map(exact),
            ["0", "100", "0.30000000000000004", "3e-12"]
        );
    }

    #[test]
    fn rounded_numbers_keep_their_leading_digits() {
        assert_eq!(
            [0.012345, -1234.5, 7.0, 2.5e-7].map(short),
            ["0.0123", "-1234", "7", "2.50e-7"]
        );
        let rows = [
            (0.51234, 0.6),
            (123.456, 200.0),
            (0.00123, 0.002),
            (-0.0001, 0.5),
            (2e20, 2e20),
        ];
        assert_eq!(
            rows.map(|(v, scale)| on_scale(v, scale)),
            ["0.512", "123.5", "0.0012", "0.000", "2.00e20"]
        );
    }
}
