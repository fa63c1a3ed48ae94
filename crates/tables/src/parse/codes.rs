//! Labels that stand for no answer, and so are no ranks: words such as "Don't know", and codes
//! such as 99 or -1.

use crate::fault::fold;

const NON_ANSWERS: &str = "dont know|do not know|dk|dk na|dk refused|not sure|unsure|no opinion|\
    no idea|cant say|cannot say|cant choose|cannot choose|cant remember|unknown|not known|no answer|no response|\
    not answered|unanswered|nonresponse|refused|refusal|declined to answer|decline to answer|\
    prefer not to say|prefer not to answer|rather not say|not applicable|does not apply|\
    inapplicable|n a|not available|not asked|skipped|missing|not stated|not specified|unspecified|\
    not reported|not recorded|not rated|unrated|nr|no data|not assessed|not ascertained|\
    weiß nicht|weiss nicht|keine angabe|k a|verweigert|trifft nicht zu|ne sait pas|je ne sais pas|nsp|\
    sans réponse|sans opinion|refus|no sabe|no sé|no contesta|ns nc|no responde|non so|non sa|non risponde|\
    não sabe|não sei|não respondeu|weet niet|geen antwoord|geen mening";

/// Also "Don’t know / Refused", and "8. No answer".
pub fn is_non_answer(label: &str) -> bool {
    let label = fold(label).replace(['\'', '’', '´', '`'], "");
    let is_one = |part: &str| {
        let words = part
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty());
        let phrase = Vec::from_iter(words).join(" ");
        let phrase = phrase.strip_prefix("i ").unwrap_or(&phrase);
        NON_ANSWERS.split('|').any(|known| known == phrase)
    };
    is_one(&label) || label.split(['/', '(', ',']).any(is_one)
}

/// Those of the ascending `ranks` that lie far outside the others. With `has_gains`, as in LETOR's
/// files, any negative one does.
pub fn outliers(ranks: &[f64], has_gains: bool) -> Vec<f64> {
    let (inner, above) = ranks.split_at(ranks.len() - far_above(ranks));
    let mirrored = Vec::from_iter(inner.iter().rev().map(|rank| -rank));
    let far_below = far_above(&mirrored);
    let below = far_below + negative_codes(&inner[far_below..], has_gains);
    [&inner[..below], above].concat()
}

/// The width of each step, if all have the same.
fn even_step(ranks: &[f64]) -> Option<f64> {
    let step = ranks.get(1)? - ranks[0];
    ranks
        .is_sorted_by(|a, b| (b - a - step).abs() < 1e-9 * step)
        .then_some(step)
}

/// Such as 77, 97, 888 or 9999.
pub fn is_code(value: f64) -> bool {
    let digits = value.to_string().into_bytes();
    matches!(&digits[..], [first @ b'6'..=b'9', middle @ .., b'6'..=b'9']
        if middle.iter().all(|digit| digit == first) && (*first == b'9' || digits.last() == Some(first)))
}

/// How many of the last ranks stand apart. Scales that grow, such as 1, 10, 100, have none.
fn far_above(ranks: &[f64]) -> usize {
    const MOST_CODES: usize = 5;
    let stand_apart = |&count: &usize| {
        let (scale, apart) = ranks.split_at(ranks.len() - count);
        let highest = scale[scale.len() - 1];
        let (span, gap) = (highest - scale[0], apart[0] - highest);
        let (step, even) = (span / (scale.len() - 1) as f64, even_step(scale));
        let are_digits = apart.iter().all(|code| [7.0, 8.0, 9.0].contains(code));
        (apart.iter().all(|&code| is_code(code)) && 2.0 * gap >= span && gap >= 5.0 * step)
            || (are_digits
                && apart != [7.0]
                && even == Some(1.0)
                && gap >= if count > 1 { 2.0 } else { 3.0 }
                && scale[0] <= 1.0
                && scale.len() > count + 1)
            || (count == 1 && scale.len() >= 3 && even.is_some() && gap > 5.0 * span)
    };
    let counts = 1..=MOST_CODES.min(ranks.len().saturating_sub(2));
    counts.rev().find(stand_apart).unwrap_or(0)
}

/// How many of the first ranks are negative without belonging to a scale around zero.
fn negative_codes(ranks: &[f64], has_gains: bool) -> usize {
    let (negative, scale) = ranks.split_at(ranks.partition_point(|&rank| rank < 0.0));
    let ([lowest, ..], [first, .., highest]) = (negative, scale) else {
        return 0;
    };
    let step = (highest - first) / (scale.len() - 1) as f64;
    let last = negative[negative.len() - 1];
    let stand_apart = first - last > 2.0 * step && *first != -last;
    let skips_zero = *first == 1.0 && negative.len() != scale.len();
    // A sample of -2 to 3 may merely lack its -3.
    let is_lopsided = (*lowest == -1.0 && *highest > 1.0) || (*lowest == -2.0 && *highest > 3.0);
    let is_uneven =
        negative.windows(2).any(|two| two[1] - two[0] > 2.0 * step) && *highest != -lowest;
    let are_whole = negative.iter().all(|code| code.fract() == 0.0);
    match are_whole && (has_gains || stand_apart || is_lopsided || is_uneven || skips_zero) {
        true => negative.len(),
        false => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_told_from_scales() {
        let numbers =
            |text: &str| Vec::from_iter(text.split_whitespace().map(|n| n.parse::<f64>().unwrap()));
        for (ranks, codes) in [
            ("1 2 3 4 99", "99"),
            ("0 1 99", "99"),
            ("0 1 2 3 5 10 77 88 99", "77 88 99"),
            ("1 2 3 4 5 8 9", "8 9"),
            ("1 2 3 4 100", "100"),
            ("-1 0 1 2", "-1"),
            ("-1 1 2 3 998 999", "-1 998 999"),
            ("-9 -8 1 2 3", "-9 -8"),
            ("-99 -2 -1 0 1 2", "-99"),
            ("-9 -8 -1 1 2 3 4 5 6 7", "-9 -8 -1"),
            ("-3 -2 -1 1 2 3 4 5", "-3 -2 -1"),
            ("1 2 3 4 5 7 8 9", "7 8 9"),
            ("1 2 3 4 5 6 7 8 9", ""),
            ("-1 1", ""),
            ("-1 0 1", ""),
            ("-2 -1 1 2", ""),
            ("-10 -1 0 1 10", ""),
            ("-3 -2 -1 0 1 2 3 4 5 6", ""),
            ("3 4 5 6 7 9", ""),
            ("1 10 100 1000", ""),
            ("0 1 2 5 10 50 100", ""),
            ("0 33 66 99", ""),
            ("1 3 9", ""),
        ] {
            assert_eq!(outliers(&numbers(ranks), false), numbers(codes), "{ranks}");
        }
        assert_eq!(outliers(&[-1.0, 0.0, 1.0], true), [-1.0]);
    }

    #[test]
    fn non_answers_are_known_in_their_usual_spellings() {
        for label in [
            "Don’t know",
            "I don't know",
            "8. REFUSED",
            "Not sure / Other",
            "N/A",
        ] {
            assert!(is_non_answer(label), "{label}");
        }
        for label in ["None", "Neutral", "Not at all", "no", "A"] {
            assert!(!is_non_answer(label), "{label}");
        }
    }
}
