//! Users' names and labels: comparing them, and showing them in messages and specs.

use unicode_normalization::UnicodeNormalization;

/// What is left of a name when letter case does not count, nor how an accent is encoded.
pub fn fold(name: &str) -> String {
    match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => name.to_lowercase().nfc().collect(),
    }
}

/// In quotes, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("'");
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST {
            shown.push_str("...");
            break;
        } else if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown + "'"
}

/// The first few, quoted, and a count of the rest.
pub fn listed(texts: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let shown: Vec<_> = texts
        .iter()
        .take(MOST)
        .map(|t| quoted(t.as_ref()))
        .collect();
    match texts.len().saturating_sub(MOST) {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// Such as "1 row" or "3 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// From 0 to 1, whatever the letter case.
pub fn likeness(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(&fold(a), &fold(b))
}

/// The candidate that `name` is probably a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= 2 * name.len() + 8)
        .map(|candidate| (likeness(name, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// A YAML scalar that reads back as exactly this text, inside a list too.
pub fn yaml(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " _-./".contains(c))
        && !["true", "false", "null"].contains(&fold(text).as_str());
    if is_plain {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

pub fn yaml_list(texts: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = texts.iter().map(|text| yaml(text.as_ref())).collect();
    format!("[{}]", items.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_labels_survive_a_yaml_list() {
        let labels = [
            "low risk", "a, b", "x: y", "#1", "true", "Null", "007", "1e3", "it's", "\"", "[a]",
            "~", "a\nb", "é", "- a", "*x",
        ];
        let read: Vec<serde_yaml::Value> = serde_yaml::from_str(&yaml_list(&labels)).unwrap();
        let read: Vec<_> = read.iter().map(|value| value.as_str().unwrap()).collect();
        assert_eq!(read, labels);
    }

    #[test]
    fn quoting_keeps_terminal_codes_out_of_messages() {
        assert_eq!(quoted("\x1b[31mred\n"), "'\\u{1b}[31mred\\n'");
    }
}
