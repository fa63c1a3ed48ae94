//! Limits on what a spec may expand to, set well above real use so that a slip is refused at once.

pub const MAX_SPEC_BYTES: u64 = 1 << 20;
pub const MAX_METHODS: usize = 1_000;
/// In one method's grid.
pub const MAX_CANDIDATES: usize = 10_000;
/// In the grids of all methods together.
pub const MAX_SETTINGS: usize = 100_000;
/// On each of `repeats` and `folds`.
pub const MAX_SPLITS: usize = 100_000;
pub const MAX_SEEDS: usize = 1_000;
/// Methods times seeds times the splits of all data sets.
pub const MAX_EVALUATIONS: usize = 1_000_000;
/// On counts such as `bins`, `landmarks`, `epochs` and a layer's size.
pub const MAX_SIZE: usize = 1_000_000;
/// On the features and dimensions of generated ratings.
pub const MAX_TRAITS: usize = 1_000;
pub const MAX_ROWS: usize = 1_000_000_000;
