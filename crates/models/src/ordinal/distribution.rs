//! Summaries of one row's probabilities over the ranks.

/// Sums that are equal on paper may differ by this much after rounding.
pub(super) const TIE: f64 = 1e-12;

/// The lowest rank at which the running total reaches half of the whole.
pub fn median(masses: impl Iterator<Item = f64> + Clone) -> usize {
    let half = masses.clone().sum::<f64>() * (0.5 - TIE);
    let mut below = 0.0;
    let mut totals = masses.map(|mass| {
        below += mass;
        below
    });
    totals.position(|total| total >= half).unwrap_or(0)
}

/// The lowest of the likeliest ranks.
pub fn mode(masses: impl Iterator<Item = f64>) -> usize {
    let mut best = (0, 0.0);
    for (rank, mass) in masses.enumerate() {
        if mass > best.1 * (1.0 + TIE) {
            best = (rank, mass);
        }
    }
    best.0
}

pub fn expectation(probabilities: impl Iterator<Item = f64>) -> f64 {
    let terms = probabilities.enumerate().map(|(rank, p)| rank as f64 * p);
    terms.sum()
}
