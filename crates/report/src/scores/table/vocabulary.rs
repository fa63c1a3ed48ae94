//! What other tools and papers call the parts of a table of scores.

use rankbench_models::metrics;

const DATASETS: &str = "dataset datasets data set problem task benchmark";
const METHODS: &str =
    "method methods algorithm algo model learner classifier regressor estimator approach flow";
const METRICS: &str = "metric measure";
const VALUES: [&str; 3] = ["value", "mean", "score"];
const SPLITS: &str =
    "split fold repeat repetition rep resample seed run trial replicate iteration iter cv";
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

/// Whether a column has one of these names, or one such as `classifier_name` or `task_id`.
fn is_named(list: &str, name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !among("name names id no number index", word));
    !words.is_empty() && words.iter().all(|word| among(list, word))
}

pub fn names_datasets(column: &str) -> bool {
    is_named(DATASETS, column)
}

pub fn names_methods(column: &str) -> bool {
    is_named(METHODS, column)
}

pub fn names_metrics(column: &str) -> bool {
    is_named(METRICS, column)
}

pub fn names_splits(column: &str) -> bool {
    is_named(SPLITS, column)
}

/// Whether the name says that the column holds scores, but not what they measure.
pub fn names_values(column: &str) -> bool {
    VALUES.iter().any(|name| column.eq_ignore_ascii_case(name))
}

/// Such as `sd` or `forest_std`, or the `n` beside a mean.
pub fn names_spreads(column: &str) -> bool {
    let words = words(column);
    let is_spread = |word: Option<&String>| word.is_some_and(|word| among(SPREADS, word));
    column == "n" || is_spread(words.last()) || words.first().is_some_and(|word| word == "std")
}

/// The row numbers that pandas and R put first.
pub fn names_row_numbers(column: &str) -> bool {
    column.is_empty() || column.starts_with("Unnamed: ")
}

/// Whether this is one split by its name, as `fold3` and `split0_test_score` are.
pub fn is_one_split(column: &str) -> bool {
    let Some(digit) = column.find(|c: char| c.is_ascii_digit()) else {
        return false;
    };
    names_splits(&column[..digit])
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

/// Parts a file's stem such as `forest_accuracy` into what else it says and the metric.
pub fn metric_in(stem: &str) -> Option<(&str, &str)> {
    let is_mark = |c: char| "_-. ".contains(c);
    let starts = stem.match_indices(is_mark).map(|(at, _)| at + 1);
    let mut parts = [0].into_iter().chain(starts).map(|at| stem.split_at(at));
    let (rest, metric) = parts.find(|(_, end)| direction_of(&end.to_lowercase()).is_some())?;
    Some((rest.trim_end_matches(is_mark), metric))
}

/// The score in a cell as papers print it: `68.4(7.1)`, `**0.68** ± 0.07`, `91.2%†`. A dash stands
/// for none, and gives an empty text.
pub fn bare_score(cell: &str) -> &str {
    const SPREAD_MARKS: [&str; 8] = ["±", "+/-", "+-", "\\pm", "(", "[", "_", "^"];
    const EMPHASES: [&str; 4] = ["\\textbf{", "\\mathbf{", "\\underline{", "\\bf "];
    if cell.len() > 1
        && cell
            .bytes()
            .all(|b| b.is_ascii_digit() || b".-e".contains(&b))
        && cell != "--"
    {
        return cell;
    }
    let is_ornament = |c: char| c.is_whitespace() || "*$}\\%†‡•◦".contains(c);
    let start = cell.trim_start_matches(['*', '$', '{', '_']);
    let emphasised = EMPHASES.iter().find_map(|mark| start.strip_prefix(mark));
    let start = emphasised.unwrap_or(start).trim_start();
    let end = SPREAD_MARKS
        .iter()
        .filter_map(|mark| start.find(mark))
        .min();
    match start[..end.unwrap_or(start.len())].trim_end_matches(is_ornament) {
        "-" | "--" | "–" | "—" => "",
        "" => cell,
        score => score,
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
        for cell in [
            "-0.68",
            "-0.68(7.1)",
            "-0.68 ± 0.07",
            "-0.68+-0.07",
            "-0.68 +/- 0.07 •",
            "**-0.68** [-0.7, -0.6]",
            "$\\mathbf{-0.68}_{0.07}$",
            "-0.68 $\\pm$ 0.07",
            "-0.68\\%†",
        ] {
            assert_eq!(bare_score(cell), "-0.68", "{cell}");
        }
        assert_eq!(["–", "(5)", "1e+3"].map(bare_score), ["", "(5)", "1e+3"]);
    }

    #[test]
    fn a_stem_may_end_in_a_metric() {
        assert_eq!(metric_in("my-net_log-loss"), Some(("my-net", "log-loss")));
        assert_eq!(metric_in("MAE"), Some(("", "MAE")));
        assert_eq!(metric_in("table"), None);
    }
}
