//! Metrics of the order in which the scores put the rows. None of them visits every pair.

use ndarray::ArrayView2;

use super::metric::Sample;

pub fn c_index(sample: &Sample) -> f64 {
    Pairs::count(sample).map_or(f64::NAN, |pairs| {
        0.5 + 0.5 * pairs.surplus / pairs.different_truth
    })
}

pub fn kendall(sample: &Sample) -> f64 {
    Pairs::count(sample).map_or(f64::NAN, |pairs| {
        pairs.surplus / (pairs.different_truth * pairs.different_score).sqrt()
    })
}

pub fn spearman(sample: &Sample) -> f64 {
    let (Some(a), Some(b)) = (centred_ranks(sample.truth), centred_ranks(sample.scores)) else {
        return f64::NAN;
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// The mean, over pairs of ranks, of the chance that the higher one's row scores higher.
pub fn m_auc(sample: &Sample) -> f64 {
    let Some(order) = Order::of(sample.scores) else {
        return f64::NAN;
    };
    let (shares, present) = row_shares(sample);
    let wins = order.wins(sample, &shares, |label, passed| {
        passed[..label].iter().sum()
    });
    wins / (present * (present - 1.0) / 2.0)
}

/// Hand and Till's measure, which is the usual AUC for two classes: the mean, over ordered
/// pairs of classes, of how well the first one's probability tells them apart.
pub fn auc(sample: &Sample, probabilities: ArrayView2<f64>) -> f64 {
    if sample.labels == 2 {
        // Probabilities near 0 and 1 round to ties that the scores do not have.
        return c_index(sample);
    }
    let (shares, present) = row_shares(sample);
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

/// One row's share of each label, and how many labels occur.
fn row_shares(sample: &Sample) -> (Vec<f64>, f64) {
    let mut counts = vec![0.0; sample.labels];
    for &label in sample.truth {
        counts[label as usize] += 1.0;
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

    fn unequal_pairs(&self) -> f64 {
        let pairs = |n: usize| n as f64 * (n as f64 - 1.0) / 2.0;
        pairs(self.0.len()) - self.ties().map(|tie| pairs(tie.len())).sum::<f64>()
    }

    /// Sums `beaten(label, passed)` over the rows, each weighted by its share of its label.
    /// `passed` is the share of every label that scores lower, with ties counting a half.
    fn wins(&self, sample: &Sample, shares: &[f64], beaten: impl Fn(usize, &[f64]) -> f64) -> f64 {
        let mut passed = vec![0.0; sample.labels];
        let mut wins = 0.0;
        for tie in self.ties() {
            let labels = || tie.iter().map(|&(_, row)| sample.truth[row] as usize);
            labels().for_each(|label| passed[label] += 0.5 * shares[label]);
            labels().for_each(|label| wins += shares[label] * beaten(label, &passed));
            labels().for_each(|label| passed[label] += 0.5 * shares[label]);
        }
        wins
    }
}

/// Mid-ranks, less their mean.
fn centred_ranks(values: &[f64]) -> Option<Vec<f64>> {
    let mut ranks = vec![0.0; values.len()];
    let mut start = -(values.len() as f64) / 2.0;
    for tie in Order::of(values)?.ties() {
        for &(_, row) in tie {
            ranks[row] = start + tie.len() as f64 / 2.0;
        }
        start += tie.len() as f64;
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
    fn count(sample: &Sample) -> Option<Self> {
        let (by_truth, by_score) = (Order::of(sample.truth)?, Order::of(sample.scores)?);
        let mut level_of = vec![0; sample.truth.len()];
        for (level, tie) in by_truth.ties().enumerate() {
            tie.iter().for_each(|&(_, row)| level_of[row] = level);
        }
        let mut seen = Counts(vec![0; by_truth.ties().count()]);
        let (mut surplus, mut passed) = (0, 0);
        for tie in by_score.ties() {
            for &(_, row) in tie {
                let higher = passed - seen.below(level_of[row] + 1);
                surplus += seen.below(level_of[row]) - higher;
            }
            tie.iter().for_each(|&(_, row)| seen.add(level_of[row]));
            passed += tie.len() as i64;
        }
        Some(Self {
            surplus: surplus as f64,
            different_truth: by_truth.unequal_pairs(),
            different_score: by_score.unequal_pairs(),
        })
    }
}

/// A Fenwick tree of how often each level has been seen.
struct Counts(Vec<i64>);

impl Counts {
    fn add(&mut self, mut level: usize) {
        while level < self.0.len() {
            self.0[level] += 1;
            level |= level + 1;
        }
    }

    fn below(&self, mut level: usize) -> i64 {
        let mut count = 0;
        while level > 0 {
            count += self.0[level - 1];
            level &= level - 1;
        }
        count
    }
}
