//! The figures behind the verdict on a claim.

use crate::draw::{Intervals, Plot};
use crate::findings::verdicts::Finding;

impl Finding<'_> {
    /// The stem of its plot's files, if it has a plot.
    pub fn plot_name(&self) -> Option<String> {
        (self.evidence.breakdown.as_ref()).map(|_| format!("claim-{}", self.number))
    }

    pub fn plot(&self) -> Option<Plot> {
        let shown = self.evidence.breakdown.as_ref()?;
        let mut chart = Intervals {
            reference: shown.reference,
            band: shown.band,
            ..Intervals::single(&shown.quantity, shown.rows.clone())
        };
        chart.axis.log = shown.is_logarithmic;
        if shown.total.is_some() {
            chart.add_total(vec![shown.total]);
        }
        Some(Plot::new(self.plot_name()?, &shown.caption, chart))
    }
}
