//! What a network costs in time and memory.

use crate::contract::Size;
use crate::neural::{EMBEDDED, NetworkSettings, Weighting};

/// The size of one network.
pub struct NetworkSize<'a> {
    settings: &'a NetworkSettings,
    size: Size<'a>,
    /// How many are trained.
    networks: f64,
    /// In the embeddings, and in the layers of one member.
    pieces: f64,
    weights: f64,
    units: f64,
}

impl<'a> NetworkSize<'a> {
    /// `heads` objectives have `outputs` outputs in all.
    pub fn new(settings: &'a NetworkSettings, size: Size<'a>, heads: f64, outputs: f64) -> Self {
        let networks = if settings.weighting == Weighting::Separate {
            heads
        } else {
            1.0
        };
        let columns = size.data.frame.columns.iter();
        let labelled = columns.filter(|column| column.labels().is_some()).count();
        let binned = match settings.pieces > 1 && !settings.hidden.is_empty() {
            true => size.columns() - labelled as f64,
            false => 0.0,
        };
        let inputs = size.features() + binned * (EMBEDDED - 1) as f64;
        let hidden = settings.hidden.iter().map(|&units| units as f64);
        let layers = Vec::from_iter(
            [inputs]
                .into_iter()
                .chain(hidden)
                .chain([outputs / networks]),
        );
        Self {
            settings,
            size,
            networks,
            pieces: binned * (EMBEDDED * settings.pieces) as f64,
            weights: layers.windows(2).map(|pair| pair[0] * pair[1]).sum(),
            units: layers.iter().sum(),
        }
    }

    fn batch(&self) -> f64 {
        self.size.rows.clamp(1.0, self.settings.batch_size as f64)
    }

    pub fn cost(&self) -> f64 {
        let epochs = self.settings.likely_epochs(0);
        let member = 0.7 * self.weights + 8.0 * self.units;
        let step = 5.0 * (self.weights + self.pieces) / self.batch();
        let row = self.settings.ensemble as f64 * member + 1.5 * self.pieces + step + 300.0;
        self.networks * epochs as f64 * self.size.rows * row
    }

    pub fn memory(&self) -> f64 {
        /// A parameter, its gradient, mean and best value, and four numbers of Adam's.
        const PER_PARAMETER: f64 = 8.0;
        /// A row's places in the splits, and its value and weight.
        const PER_ROW: f64 = 16.0;
        let parameters = (PER_PARAMETER + self.networks) * (self.weights + self.pieces);
        let passes = 2.0 * self.batch() * self.settings.ensemble as f64 * self.units;
        let rows = self.size.rows * (self.size.features() + PER_ROW);
        let sample = 2.0 * (self.size.rows.min(1e4) * self.size.features()).min(4e6);
        size_of::<f32>() as f64 * (rows.max(sample) + parameters + passes)
    }
}
