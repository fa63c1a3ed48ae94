//! The inner loops of the solvers.

mod chunk;
mod jacobi;
mod packing;
mod rotations;

pub use chunk::{CHUNK_QUADS, CHUNK_ROWS, Chunk};
pub use jacobi::Jacobi;
pub use packing::{CELLS_FOR_THREADS, RowLabel, RowSource};
