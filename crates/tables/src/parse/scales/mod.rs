//! The order that text labels have by their meaning. Runs rely on it, so in doubt there is none.

mod amounts;
mod grades;
mod place;
mod words;

use crate::fault::fold;

/// From the lowest. `None` unless one scale gives each label a place of its own.
pub fn known_order(labels: &[String]) -> Option<Vec<String>> {
    let dashed = Vec::from_iter(
        labels
            .iter()
            .map(|l| l.trim().replace(['−', '–', '—'], "-")),
    );
    let folded = Vec::from_iter(dashed.iter().map(|label| fold(label)));
    let positions = (grades::order(&dashed))
        .or_else(|| amounts::order(&folded))
        .or_else(|| words::order(&folded))?;
    Some(positions.into_iter().map(|at| labels[at].clone()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(labels: &str) -> Option<String> {
        let mut labels: Vec<_> = labels.split('|').map(String::from).collect();
        labels.sort();
        known_order(&labels).map(|order| order.join("|"))
    }

    #[test]
    fn known_scales_are_put_in_order() {
        for scale in [
            "low risk|mid risk|High risk|very high risk",
            "very_low|low|average|very_high",
            "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Agree",
            "Disagree strongly|Neutral|Agree strongly",
            "Very dissatisfied|Dissatisfied|Neither satisfied nor dissatisfied|Very satisfied",
            "never|seldom|occasionally|sometimes|often|usually|always",
            "Poor|Below average|Average|Above average|Good|Very good|Excellent",
            "no pain|mild pain|moderate pain|severe pain",
            "none|mild pain|severe pain",
            "None|Very mild|Mild|Moderate|Severe|Very severe",
            "minor|normal|major|blocker",
            "-$100|-$5|$0|$50",
            "($100)|$50|$200",
            "Not at all important|Slightly important|Important|Very important",
            "not too happy|pretty happy|very happy",
            "one|two|three|ten",
            "one star|two stars|three stars",
            "Stage I|Stage II|Stage IV",
            "no|yes",
            "F|D|C|B|A",
            "C|B-|B|B+|A−|A|A+",
            "D|CCC|BB+|BBB-|BBB|A|AA|AAA",
            "Caa|B1|Ba2|Baa3|Baa1|A2|Aa1|Aaa",
            "A1|A2|B1|B2|C1",
            "-|+|++|+++",
            "Under $25,000|$25,000 - $49,999|$50k - $99k|$100,000+",
            "$500-1k|10-20k|$1M+",
            "none|1-2|3-10|more than 10",
            "never|1-2 times a week|3 or more times a week",
            "30 minutes|2 hours|1 day|6 months - 1 year|over 1 year",
            "500 g|1 kg|2 kg",
            "500 m|1 km|2 km",
            "-5 to -1|0|1 to 5",
            "(0, 10]|(10, 20]|(20, 30]",
            "1 star|2 stars|3 stars",
            "1. z|2. k|10. a",
            "1 Poor|2|3 Good",
        ] {
            assert_eq!(order(scale).as_deref(), Some(scale));
        }
    }

    #[test]
    fn other_labels_have_no_order() {
        for labels in [
            "low|red",
            "minor|normal|major",
            "very small|small|very average",
            "$5|€4|£6",
            "not good|great",
            "cold|small|good",
            "good|fair|serious|critical",
            "low income|middle class|high school",
            "medium|moderate|high",
            "a|b|c",
            "A|C|G",
            "F|M",
            "1 per day|2 per week|3 per month",
            "5 dollars|20 cents|1 grand",
            "1 gallon|2 cups|3 pints",
            "5m|2h|1d",
            "1-10|5-7|20",
            "2 hours|120 minutes|3 hours",
        ] {
            assert_eq!(order(labels), None, "{labels}");
        }
    }
}
