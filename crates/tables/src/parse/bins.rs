//! Cutting a real target into ranks at its quantiles, or at given edges.

/// A label for each bin of the values, and the edges between the bins. A value on an edge goes to
/// the lower bin, and empty bins are dropped.
pub fn at_quantiles(mut sorted: Vec<f64>, bins: usize) -> (Vec<String>, Vec<f64>) {
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else {
        return Default::default();
    };
    // No value lies between an interpolated quantile and the value just below it, so that value
    // makes the same bins, and no rounding can move a row.
    let mut highest: Vec<f64> = (1..=bins).map(|bin| sorted[bin * last / bins]).collect();
    // A tie at the top that reaches over an edge is a bin of its own, as one at the bottom is.
    let below_top = sorted.partition_point(|&value| value < sorted[last]);
    if below_top > 0 && highest[..bins - 1].contains(&sorted[last]) {
        highest.insert(
            highest.partition_point(|&edge| edge < sorted[last]),
            sorted[below_top - 1],
        );
    }
    highest.dedup();
    let edges = highest[..highest.len() - 1].to_vec();
    let after = |edge: &f64| sorted[sorted.partition_point(|value| value <= edge)];
    let lowest = std::iter::once(sorted[0]).chain(edges.iter().map(after));
    (
        labels(&lowest.zip(highest.iter().copied()).collect::<Vec<_>>()),
        edges,
    )
}

/// Replaces each value by the number of edges below it, and leaves NaN.
pub fn rank<'a>(values: impl IntoIterator<Item = &'a mut f64>, edges: &[f64]) {
    for value in values.into_iter().filter(|value| !value.is_nan()) {
        *value = edges.partition_point(|edge| edge < value) as f64;
    }
}

/// Such as "<=7", "<=8" and ">8".
pub fn labels_at(edges: &[f64]) -> Vec<String> {
    let last = edges.last().map(|edge| format!(">{edge}"));
    edges
        .iter()
        .map(|edge| format!("<={edge}"))
        .chain(last)
        .collect()
}

/// Such as "2.33..14.2", with the fewest digits, from six, that keep the bins apart.
fn labels(ranges: &[(f64, f64)]) -> Vec<String> {
    let round = |value: f64, digits: usize| {
        let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        if value.fract() == 0.0 { value } else { rounded }
    };
    let are_apart = |&digits: &usize| {
        ranges
            .windows(2)
            .all(|pair| round(pair[0].1, digits) < round(pair[1].0, digits))
    };
    let digits = (6..17).find(are_apart).unwrap_or(17);
    let label = |&(low, high): &(f64, f64)| match (round(low, digits), round(high, digits)) {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}..{high}"),
    };
    ranges.iter().map(label).collect()
}

/// Replaces each value by its bin's position, and gives the bins' labels and edges.
#[cfg(test)]
pub fn cut(values: &mut [f64], bins: usize) -> (Vec<String>, Vec<f64>) {
    let found = at_quantiles(
        values.iter().copied().filter(|v| !v.is_nan()).collect(),
        bins,
    );
    rank(values, &found.1);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_on_an_edge_goes_to_the_lower_bin() {
        let mut values = [5.0, 1.0, 3.0, f64::NAN, 2.0, 4.0];
        assert_eq!(cut(&mut values, 2).0, ["1..3", "4..5"]);
        assert_eq!(format!("{values:?}"), "[1.0, 0.0, 0.0, NaN, 0.0, 1.0]");
    }

    #[test]
    fn ties_leave_no_empty_bin() {
        let mut values = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 7.0];
        assert_eq!(cut(&mut values, 4).0, ["0", "0.5..7"]);
        assert_eq!(values, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
    }

    #[test]
    fn a_tie_at_the_top_is_a_bin_of_its_own() {
        let mut values = [0.0, 1.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0];
        assert_eq!(cut(&mut values, 4).0, ["0..1", "9"]);
    }

    #[test]
    fn close_values_keep_distinct_labels() {
        let mut values = [1.00000001, 1.00000002];
        assert_eq!(cut(&mut values, 2).0, ["1.00000001", "1.00000002"]);
    }
}
