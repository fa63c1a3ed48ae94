//! Metrics of the order in which the scores put the rows. None of them visits every pair.

use ndarray::ArrayView2;

use super::sample::ScoredRows;

pub fn c_index(sample: &ScoredRows) -> f64 {
    Pairs::count(sample).map_or(f64::NAN, |pairs| {
        0.5 + 0.5 * pairs.surplus / pairs.different_truth
    })
}

pub fn kendall(sample: &ScoredRows) -> f64 {
    Pairs::count(sample).map_or(f64::NAN, |pairs| {
        pairs.surplus / (pairs.different_truth * pairs.different_score).sqrt()
    })
}

pub fn spearman(sample: &ScoredRows) -> f64 {
    let (Some(a), Some(b)) = (
        centred_ranks(sample.truth, sample),
        centred_ranks(sample.scores, sample),
    ) else {
        return f64::NAN;
    };
    let dot = |a: &[f64], b: &[f64]| sample.sum(a.iter().zip(b).map(|(a, b)| a * b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// The mean, over pairs of ranks, of the chance that the higher one's row scores higher.
pub fn m_auc(sample: &ScoredRows) -> f64 {
    let Some(order) = Order::of(sample.scores) else {
        return f64::NAN;
    };
    let (shares, present) = unit_shares(sample);
    let wins = order.wins(sample, &shares, |label, passed| {
        passed[..label].iter().sum()
    });
    wins / (present * (present - 1.0) / 2.0)
}

/// Hand and Till's measure, which is the usual AUC for two classes: the mean, over ordered
/// pairs of classes, of how well the first one's probability tells them apart.
pub fn auc(sample: &ScoredRows, probabilities: ArrayView2<f64>) -> f64 {
    let (shares, present) = unit_shares(sample);
    let wins_of = |class: usize| {
        Order::of(&probabilities.column(class).to_vec()).map_or(f64::NAN, |order| {
            order.wins(sample, &shares, |label, passed| match label == class {
                true => passed[..class].iter().chain(&passed[class + 1..]).sum(),
                false => 0.0,
            })
        })
    };
    (0..sample.labels).map(wins_of).sum::<f64>() / (present * (present - 1.0))
}

/// The share of each label that a unit of weight is, and how many labels occur.
fn unit_shares(sample: &ScoredRows) -> (Vec<f64>, f64) {
    let mut counts = vec![0.0; sample.labels];
    for (row, &label) in sample.truth.iter().enumerate() {
        counts[label as usize] += sample.weight(row);
    }
    let present = counts.iter().filter(|&&count| count > 0.0).count();
    (counts.into_iter().map(f64::recip).collect(), present as f64)
}

/// Values with their rows, ascending.
struct Order(Vec<(f64, usize)>);

impl Order {
    fn of(values: &[f64]) -> Option<Self> {
        if values.iter().any(|value| value.is_nan()) {
            return None;
        }
        let mut sorted: Vec<_> = values.iter().copied().zip(0..).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Self(sorted))
    }

    /// Runs of equal values.
    fn ties(&self) -> impl Iterator<Item = &[(f64, usize)]> {
        self.0.chunk_by(|a, b| a.0 == b.0)
    }

    /// A pair weighs the product of its rows' weights.
    fn unequal_pairs(&self, sample: &ScoredRows) -> f64 {
        let (mut pairs, mut passed) = (0.0, 0.0);
        for weight in self.ties().map(|tie| weight_of(tie, sample)) {
            pairs += passed * weight;
            passed += weight;
        }
        pairs
    }

    /// Sums `beaten(label, passed)` over the rows, each weighted by its share of its label.
    /// `passed` is the share of every label that scores lower, with ties counting a half.
    fn wins(
        &self,
        sample: &ScoredRows,
        shares: &[f64],
        beaten: impl Fn(usize, &[f64]) -> f64,
    ) -> f64 {
        let mut passed = vec![0.0; sample.labels];
        let mut wins = 0.0;
        for tie in self.ties() {
            let rows = || {
                tie.iter().map(|&(_, row)| {
                    let label = sample.truth[row] as usize;
                    (label, sample.weight(row) * shares[label])
                })
            };
            rows().for_each(|(label, share)| passed[label] += 0.5 * share);
            rows().for_each(|(label, share)| wins += share * beaten(label, &passed));
            rows().for_each(|(label, share)| passed[label] += 0.5 * share);
        }
        wins
    }
}

fn weight_of(tie: &[(f64, usize)], sample: &ScoredRows) -> f64 {
    tie.iter().map(|&(_, row)| sample.weight(row)).sum()
}

/// Mid-ranks, less their mean. `None` if all are tied, where rounding could leave them a spread.
fn centred_ranks(values: &[f64], sample: &ScoredRows) -> Option<Vec<f64>> {
    let order = Order::of(values).filter(|order| order.ties().nth(1).is_some())?;
    let mut ranks = vec![0.0; values.len()];
    let mut start = -sample.total_weight() / 2.0;
    for tie in order.ties() {
        let weight = weight_of(tie, sample);
        tie.iter()
            .for_each(|&(_, row)| ranks[row] = start + weight / 2.0);
        start += weight;
    }
    Some(ranks)
}

struct Pairs {
    /// Pairs in the right order, less those in the wrong one.
    surplus: f64,
    different_truth: f64,
    different_score: f64,
}

impl Pairs {
    fn count(sample: &ScoredRows) -> Option<Self> {
        let (by_truth, by_score) = (Order::of(sample.truth)?, Order::of(sample.scores)?);
        let mut level_of = vec![0; sample.truth.len()];
        for (level, tie) in by_truth.ties().enumerate() {
            tie.iter().for_each(|&(_, row)| level_of[row] = level);
        }
        let mut seen = Counts(vec![0.0; by_truth.ties().count()]);
        let (mut surplus, mut passed) = (0.0, 0.0);
        for tie in by_score.ties() {
            for &(_, row) in tie {
                let higher = passed - seen.below(level_of[row] + 1);
                surplus += sample.weight(row) * (seen.below(level_of[row]) - higher);
            }
            tie.iter()
                .for_each(|&(_, row)| seen.add(level_of[row], sample.weight(row)));
            passed += weight_of(tie, sample);
        }
        Some(Self {
            surplus,
            different_truth: by_truth.unequal_pairs(sample),
            different_score: by_score.unequal_pairs(sample),
        })
    }
}

/// A Fenwick tree of the weight that each level has been seen with.
struct Counts(Vec<f64>);

impl Counts {
    fn add(&mut self, mut level: usize, weight: f64) {
        while level < self.0.len() {
            self.0[level] += weight;
            level |= level + 1;
        }
    }

    fn below(&self, mut level: usize) -> f64 {
        let mut count = 0.0;
        while level > 0 {
            count += self.0[level - 1];
            level &= level - 1;
        }
        count
    }
}
