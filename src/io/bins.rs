//! Cutting a real target into ranks at its quantiles.

/// Replaces each value by its bin's position, leaves NaN, and returns a label for each bin.
/// A value on an edge goes to the lower bin, and empty bins are dropped.
pub fn cut(values: &mut [f64], bins: usize) -> Vec<String> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|v| !v.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else {
        return Vec::new();
    };
    // No value lies between an interpolated quantile and the value just below it, so that value
    // makes the same bins, and no rounding can move a row.
    let mut highest: Vec<f64> = (1..=bins).map(|bin| sorted[bin * last / bins]).collect();
    highest.dedup();
    for value in values.iter_mut().filter(|value| !value.is_nan()) {
        *value = highest.partition_point(|edge| edge < value) as f64;
    }
    let after = |edge: &f64| sorted[sorted.partition_point(|value| value <= edge)];
    let lowest = std::iter::once(sorted[0]).chain(highest[..highest.len() - 1].iter().map(after));
    labels(&lowest.zip(highest.iter().copied()).collect::<Vec<_>>())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_on_an_edge_goes_to_the_lower_bin() {
        let mut values = [5.0, 1.0, 3.0, f64::NAN, 2.0, 4.0];
        assert_eq!(cut(&mut values, 2), ["1..3", "4..5"]);
        assert_eq!(format!("{values:?}"), "[1.0, 0.0, 0.0, NaN, 0.0, 1.0]");
    }

    #[test]
    fn ties_leave_no_empty_bin() {
        let mut values = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 7.0];
        assert_eq!(cut(&mut values, 4), ["0", "0.5..7"]);
        assert_eq!(values, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
    }

    #[test]
    fn close_values_keep_distinct_labels() {
        let mut values = [1.00000001, 1.00000002];
        assert_eq!(cut(&mut values, 2), ["1.00000001", "1.00000002"]);
    }
}
