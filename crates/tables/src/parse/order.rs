//! A guess at the order of text labels, for `init` and for messages.

use crate::fault::fold;
use crate::formats::number;

/// Words of common rating scales, with their distance from the middle.
const STEPS: [(&str, i32); 13] = [
    ("none never absent", -60),
    ("terrible awful unacceptable", -40),
    ("minimal trace", -30),
    (
        "low small short bad poor mild rarely seldom disagree dissatisfied unsatisfied unlikely unhappy \
      unimportant negative weak cold easy slow no fail bronze worse beginner light",
        -20,
    ),
    ("occasionally cool", -10),
    (
        "medium mid middle moderate average fair ok okay acceptable neutral neither undecided normal \
      sometimes warm maybe silver same intermediate",
        0,
    ),
    (
        "high large big long good severe often frequently agree satisfied likely happy important \
      positive strong hot hard difficult fast yes pass gold better advanced heavy",
        20,
    ),
    ("usually", 30),
    ("great", 40),
    ("excellent always critical extreme expert platinum", 60),
    ("outstanding", 70),
    ("worst", -50),
    ("best", 50),
];
/// Words that move a step away from the middle or towards it, and words that move it up or down.
const STRESSES: [(&str, i32); 4] = [
    ("extremely completely totally", 12),
    ("very strongly highly extra", 8),
    ("somewhat moderately fairly mostly almost", -6),
    ("slightly", -12),
];
const SHIFTS: [(&str, i32); 2] = [("below lower", -9), ("above upper", 9)];

/// By the amounts in the labels or, failing those, as steps of a common scale. `None` unless each
/// label gets a place of its own.
pub fn likely_order(labels: &[String]) -> Option<Vec<String>> {
    let by = |place: fn(&str) -> Option<(f64, i32)>| {
        let placed = labels
            .iter()
            .map(|label| Some((place(&fold(label))?, label.clone())));
        let mut placed: Vec<_> = placed.collect::<Option<_>>()?;
        placed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let are_apart = placed.windows(2).all(|pair| pair[0].0 != pair[1].0);
        are_apart.then(|| placed.into_iter().map(|(_, label)| label).collect())
    };
    by(amount).or_else(|| by(|label| Some((0.0, height(label)?))))
}

fn has_word(label: &str, choices: &str) -> bool {
    let mut words = label.split(|c: char| !c.is_alphanumeric());
    words.any(|word| choices.split_whitespace().any(|choice| choice == word))
}

/// The first amount, and whether the label lies below it, starts at it or lies above it.
fn amount(label: &str) -> Option<(f64, i32)> {
    let Some(start) = label.find(|c: char| c.is_ascii_digit()) else {
        return has_word(label, "none never no").then_some((0.0, -2));
    };
    let (before, rest) = label.split_at(start);
    let length = rest.find(|c: char| !c.is_ascii_digit() && !".,".contains(c));
    let (digits, after) = rest.split_at(length.unwrap_or(rest.len()));
    let (mut value, _) = number::parse(digits.trim_end_matches(['.', ',']), Some('.'))?;
    if after
        .strip_prefix('k')
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    {
        value *= 1e3;
    }
    if before.trim_start_matches(['(', '[', '<', '>', ' ']) == "-" {
        value = -value;
    }
    let is_below = before.contains(['<', '≤']) || has_word(label, "under less fewer below up");
    let is_above = before.contains(['>', '≥']) || has_word(before, "over more above");
    Some((value, i32::from(is_above) - i32::from(is_below)))
}

fn height(label: &str) -> Option<i32> {
    let found = |table: &[(&str, i32)]| {
        table
            .iter()
            .find(|row| has_word(label, row.0))
            .map(|row| row.1)
    };
    let step = if has_word(label, "neither") {
        0
    } else {
        found(&STEPS)?
    };
    let stressed = step + step.signum() * found(&STRESSES).unwrap_or(0);
    (!has_word(label, "not")).then_some(stressed + found(&SHIFTS).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_scales_are_put_in_order_and_no_others() {
        let order = |labels: &str| {
            let mut labels: Vec<_> = labels.split('|').map(String::from).collect();
            labels.sort();
            likely_order(&labels).map(|order| order.join("|"))
        };
        for scale in [
            "low risk|mid risk|High risk|very high risk",
            "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Agree",
            "never|seldom|occasionally|sometimes|often|usually|always",
            "Poor|Below average|Average|Above average|Good|Very good|Excellent",
            "Under $25,000|$25,000 - $49,999|$50k - $99k|$100,000+",
            "none|1-2|3-10|more than 10",
            "1. z|2. k|10. a",
        ] {
            assert_eq!(order(scale).as_deref(), Some(scale));
        }
        assert_eq!((order("low|red"), order("not good|great")), (None, None));
    }
}
