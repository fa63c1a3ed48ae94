//! A packed result against the same file computed again.

use std::collections::BTreeSet;

use super::manifest::Build;

/// Two processors' exponentials and logarithms may differ in the last place.
const ROUNDING: f64 = 1e-9;
/// Columns of sentences, which a release may reword.
const PROSE: [&str; 3] = ["evidence", "plot", "note"];

pub enum Agreement {
    Same,
    /// With the place, in words.
    Differs(String),
    /// Another release draws or words it otherwise, so only its hash can be checked.
    Unknown,
}

pub fn compare(name: &str, [packed, again]: [&[u8]; 2], [then, now]: [&Build; 2]) -> Agreement {
    let is_same_program = then.is_same_program(now);
    let place = if packed == again {
        None
    } else if name.ends_with(".csv") && then != now {
        cells(packed, again, is_same_program)
    } else if is_same_program {
        Some(first_line(name, packed, again))
    } else if name.ends_with(".tex") || name.ends_with(".md") {
        let (packed, again) = (decimals(packed), decimals(again));
        match packed.difference(&again).next() {
            Some(number) => Some(format!(": the number {number}")),
            None => return Agreement::Unknown,
        }
    } else {
        return Agreement::Unknown;
    };
    place.map_or(Agreement::Same, Agreement::Differs)
}

fn first_line(name: &str, packed: &[u8], again: &[u8]) -> String {
    if name.ends_with(".png") || name.ends_with(".pdf") {
        return String::new();
    }
    let shared = packed.iter().zip(again).take_while(|(a, b)| a == b);
    format!(
        ", on line {}",
        shared.filter(|(byte, _)| **byte == b'\n').count() + 1
    )
}

/// Another release may add columns.
fn cells(packed: &[u8], again: &[u8], is_same_program: bool) -> Option<String> {
    let [mut packed, mut again] = [packed, again].map(csv::Reader::from_reader);
    let [old, new] =
        [&mut packed, &mut again].map(|reader| reader.headers().cloned().unwrap_or_default());
    let compared =
        (old.iter().enumerate()).filter(|(_, name)| is_same_program || !PROSE.contains(name));
    let pairs = compared.map(|(at, name)| Some((at, new.iter().position(|other| other == name)?)));
    let Some(pairs) = pairs
        .collect::<Option<Vec<_>>>()
        .filter(|_| !is_same_program || old == new)
    else {
        return Some(", on line 1".to_owned());
    };
    let agree = |a: &str, b: &str| {
        let numbers = a.parse::<f64>().ok().zip(b.parse::<f64>().ok());
        a == b
            || numbers
                .is_some_and(|(a, b)| (a - b).abs() <= ROUNDING * b.abs() + 1e-14 && b.is_finite())
    };
    let (mut packed, mut again) = (packed.records(), again.records());
    let mut line = 1;
    loop {
        line += 1;
        match (packed.next(), again.next()) {
            (None, None) => return None,
            (Some(Ok(a)), Some(Ok(b))) if pairs.iter().all(|&(i, j)| agree(&a[i], &b[j])) => {}
            _ => return Some(format!(", on line {line}")),
        }
    }
}

/// Such as `0.412`.
fn decimals(text: &[u8]) -> BTreeSet<String> {
    let words = text.split(|byte| !byte.is_ascii_digit() && *byte != b'.');
    let words = words.map(|word| String::from_utf8_lossy(word).trim_matches('.').to_owned());
    words.filter(|word| word.contains('.')).collect()
}
