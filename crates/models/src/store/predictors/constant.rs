//! The same answer for every row.

use crate::learners;
use crate::store::packed::Packed;
use crate::store::stored::stored;

stored! {
    pub struct Constants(Vec<Constant>) for learners::Constants;
}

stored! {
    pub struct Constant for learners::Constant {
        value: f64,
        frequencies: Packed<f64>,
    }
}
