//! Vectors, products and randomness, and the only choice of instruction set.

mod cholesky;
mod conjugate_gradient;
pub mod dense;
mod elementary;
mod kernels;
mod lanes;
pub mod linalg;
mod margins;
mod panel;
mod random;
mod several;
pub mod simd;
pub mod strip;
mod subspace;

pub use cholesky::Cholesky;
pub use conjugate_gradient::conjugate_gradient;
pub use elementary::{LARGEST_EXPONENT, exp, ln_one_plus, sigmoid_in_place, softmax};
pub use kernels::{
    GRAM_STRIP, add_dots, add_weighted_gram, combine, dot, lane_dot, mix, update, vector,
};
pub use lanes::{F32_LANES, Lanes};
pub use margins::margins;
pub use panel::Panel;
pub use random::{Purpose, Random, Seed};
pub use several::{add_several_dots, combine_several};
pub use subspace::subspace_iteration;
