//! What the unit tests of all layers share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases in every run and leave no files behind.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
