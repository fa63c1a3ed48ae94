//! From each label's place on a scale to their order.

/// The positions of the labels from the lowest, if each has a place and no two share one.
pub fn by_place<T: PartialOrd>(places: impl Iterator<Item = Option<T>>) -> Option<Vec<usize>> {
    let places: Vec<T> = places.collect::<Option<_>>()?;
    let mut order = Vec::from_iter(0..places.len());
    order.sort_by(|&a, &b| (places[a].partial_cmp(&places[b])).expect("no place is NaN"));
    (order.is_sorted_by(|&a, &b| places[a] < places[b])).then_some(order)
}

pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|other| other == word)
}
