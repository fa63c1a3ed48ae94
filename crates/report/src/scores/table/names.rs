//! What the name of a column, a row or a metric says about it.

use rankbench_models::metrics;

pub const DATASET: [&str; 3] = ["dataset", "data set", "data_set"];
pub const SPLIT: [&str; 2] = ["split", "fold"];
const VALUES: [&str; 3] = ["value", "mean", "score"];
const SPREADS: &str = "sd std stdev stddev se sem stderr deviation ci";

/// One of these makes a row a summary, if its other words are among these or [`SUMMARY_FILLERS`].
const SUMMARIES: &str = "mean average avg ave median geomean rank ranks total overall sum wins win \
    ties losses best std sd stdev stddev deviation min max count friedman wilcoxon";
const SUMMARY_FILLERS: &str = "of no number all over data sets datasets standard dev tie draw \
    draws loss ranking score value p geometric arithmetic times";
const SUMMARY_PHRASES: [&str; 3] = ["w t l", "w d l", "p value"];

const LOSSES: &str = "error errors err loss losses mse msle rmsle mape smape rmse nll logloss brier \
    deviance crps ece wer perplexity regret cost distance misclassification mmce fpr fnr time \
    times runtime duration latency elapsed seconds secs sec ms millis minutes hours memory";
const GAINS: &str = "acc balacc precision recall f1 kappa mcc auroc auprc ndcg mrr sensitivity \
    specificity correlation bleu rouge throughput speedup hypervolume";
/// As in scikit-learn's `neg_log_loss`, or in "rows per second".
const REVERSALS: &str = "neg per reduction";

/// In lower case. `meanRank_2` has the words mean, rank and 2.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in name.chars() {
        if character.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        last = character;
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words.filter(|w| !w.is_empty()).map(str::to_owned).collect()
}

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether the name says that the column holds scores, but not what they measure.
pub fn is_value(column: &str) -> bool {
    VALUES.iter().any(|name| column.eq_ignore_ascii_case(name))
}

/// Such as `sd` or `forest_std`, or the `n` beside a mean.
pub fn is_spread(column: &str) -> bool {
    let words = words(column);
    let is_spread = |word: Option<&String>| word.is_some_and(|word| among(SPREADS, word));
    column == "n" || is_spread(words.last()) || words.first().is_some_and(|word| word == "std")
}

/// The row numbers that pandas and R put first.
pub fn is_index_column(column: &str) -> bool {
    column.is_empty() || column.starts_with("Unnamed: ")
}

/// Such as `3`, `fold3` or `split0_test_score`.
pub fn is_numbered_split(column: &str) -> bool {
    let Some((start, _)) = column.split_once(|c: char| c.is_ascii_digit()) else {
        return false;
    };
    column.parse::<usize>().is_ok() || SPLIT.contains(&&*words(start).concat())
}

/// Whether a row or column of this name sums up the others, as "Avg. rank" and "W/T/L" do.
pub fn is_summary(name: &str) -> bool {
    let words = words(name);
    let belongs = |word: &String| {
        among(SUMMARIES, word) || among(SUMMARY_FILLERS, word) || direction_of(word).is_some()
    };
    SUMMARY_PHRASES.contains(&words.join(" ").as_str())
        || (words.iter().any(|word| among(SUMMARIES, word)) && words.iter().all(belongs))
}

/// Whether lower is better, for a single word that names a metric.
fn direction_of(word: &str) -> Option<bool> {
    let listed = || (among(LOSSES, word) || among(GAINS, word)).then(|| among(LOSSES, word));
    (metrics::find(word).map(|metric| metric.lower_is_better)).or_else(listed)
}

/// Whether lower scores of this metric are better, if its name tells.
pub fn lower_is_better(metric: &str) -> Option<bool> {
    // What follows a colon names a target, as in `auc:seconds`.
    let name = metric.split(':').next().unwrap_or(metric);
    let words = words(name);
    if let Some(known) = [name.to_lowercase(), words.join("-")]
        .iter()
        .find_map(|n| direction_of(n))
    {
        return Some(known);
    }
    let directions: Vec<bool> = words.iter().filter_map(|word| direction_of(word)).collect();
    let &first = directions.first()?;
    let is_reversed = words.iter().any(|word| among(REVERSALS, word));
    match words[0].as_str() {
        "neg" if first => Some(false),
        _ => (!is_reversed && directions.iter().all(|&other| other == first)).then_some(first),
    }
}

/// The score in a cell such as `68.4(7.1)` or `0.68 ± 0.07`.
pub fn without_spread(cell: &str) -> &str {
    match cell.split_once(['±', '(']) {
        Some((score, _)) if !score.is_empty() => score.trim_end(),
        _ => cell,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_metric_tells_its_direction_or_nothing() {
        for name in [
            "MSE",
            "test_mae",
            "Log loss",
            "fitTime",
            "Error rate (%)",
            "rmse:auc",
        ] {
            assert_eq!(lower_is_better(name), Some(true), "{name}");
        }
        for name in [
            "F1",
            "C index",
            "neg_mean_squared_error",
            "auc:seconds",
            "val_acc",
        ] {
            assert_eq!(lower_is_better(name), Some(false), "{name}");
        }
        for name in ["mine", "rows per sec", "accuracy loss", "terror", "%"] {
            assert_eq!(lower_is_better(name), None, "{name}");
        }
    }

    #[test]
    fn summaries_are_told_from_data_sets() {
        for name in [
            "Avg. Rank",
            "Average_Rank",
            "#Wins",
            "W/T/L",
            "win/tie/loss",
            "Mean MAE",
        ] {
            assert!(is_summary(name), "{name}");
        }
        for name in [
            "wine",
            "ranking",
            "mean-shift",
            "total sales",
            "time",
            "best[bins=5]",
        ] {
            assert!(!is_summary(name), "{name}");
        }
    }

    #[test]
    fn a_printed_cell_gives_its_first_number() {
        let cells = ["-0.68", "-0.68(7.1)", "-0.68 ± 0.07", "(5)"];
        assert_eq!(
            cells.map(without_spread),
            ["-0.68", "-0.68", "-0.68", "(5)"]
        );
    }
}
