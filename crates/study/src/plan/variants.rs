//! Variants of one file: the same rows and targets with other columns, which make an ablation.

use super::planned::{Plan, PlannedDataset};

impl Plan {
    /// Where several families read a data set's file, the first of those with the most columns.
    pub fn fullest_variant(&self, dataset: &PlannedDataset) -> Option<&str> {
        let variants = self
            .datasets
            .iter()
            .filter(|other| std::ptr::eq(*other, dataset) || other.table == dataset.table);
        let fullest =
            (variants.clone().rev()).max_by_key(|other| other.data.frame.columns.len())?;
        let is_alone = variants
            .into_iter()
            .all(|other| other.family == dataset.family);
        (!is_alone).then_some(&fullest.family)
    }

    /// The data set of that family whose scores pair with those of `dataset`, split by split,
    /// unless it is `dataset` itself.
    pub fn counterpart(&self, dataset: &PlannedDataset) -> Option<usize> {
        let family = (self.fullest_variant(dataset)).filter(|&family| family != dataset.family)?;
        let truth = |d: &'_ PlannedDataset| {
            let values = d.data.targets.iter().flat_map(|target| &target.values);
            values.map(|value| value.to_bits()).collect::<Vec<_>>()
        };
        self.datasets.iter().position(|other| {
            (&*other.family, &other.table, &other.sweep) == (family, &dataset.table, &dataset.sweep)
                && other.splits == dataset.splits
                && other.data.weights == dataset.data.weights
                && truth(other) == truth(dataset)
        })
    }
}
