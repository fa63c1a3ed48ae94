//! How rows are shared among threads.

/// Rows that one thread takes at a time. It is fixed, so that sums run in one order.
pub const CHUNK: usize = 4096;
