//! Which columns of labels are names, titles, tags or prose.

use rankbench_models::data::{FEW_LABELS, LEAST_ROWS};

use crate::column::Spelling;
use crate::parse::number;

/// Past so many, labels of several words have more in common than their rows can show.
const MANY_LABELS: usize = 100;
/// No category has a name of more bytes.
const LONGEST_LABEL: usize = 1000;

/// Whether the cells say more as words than as categories.
pub fn are_texts(spellings: &[Spelling]) -> bool {
    if spellings
        .iter()
        .any(|spelling| spelling.text.len() > LONGEST_LABEL)
    {
        return true;
    }
    let sample = spellings
        .iter()
        .step_by(spellings.len().div_ceil(1000).max(1));
    let share = |test: fn(&str) -> bool| {
        sample
            .clone()
            .filter(|spelling| test(&spelling.text))
            .count() as f64
            / sample.len() as f64
    };
    let cells = |spelling: &Spelling| spelling.count as f64;
    let rare = spellings
        .iter()
        .filter(|spelling| spelling.count < LEAST_ROWS)
        .map(cells)
        .sum::<f64>()
        / spellings.iter().map(cells).sum::<f64>();
    let has_phrases = share(is_phrase) > 0.5;
    match spellings.len() {
        ..8 => false,
        8..=FEW_LABELS => has_phrases && rare > 0.5,
        _ if share(|text| number::value(text).is_some()) > 0.9 => false,
        count => rare > 0.2 || share(is_list) > 0.3 || (has_phrases && count > MANY_LABELS),
    }
}

/// Chinese, Japanese and Thai put no spaces between their words.
fn is_phrase(text: &str) -> bool {
    let is_unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let words =
        text.split(|c: char| c.is_whitespace() || (c.is_ascii_punctuation() && !"-_.".contains(c)));
    words.filter(|word| !word.is_empty()).nth(1).is_some()
        || text.chars().filter(is_unspaced).nth(3).is_some()
}

fn is_list(text: &str) -> bool {
    text.contains(['|', ';', ',', '、', '，'])
}
