//! How many rows are taken at a time.

/// Rows that one thread takes at a time. It is fixed, so that sums run in one order.
pub const CHUNK: usize = 4096;
/// A node's rows are scattered, so each is prefetched this many rows before it is read.
pub const PREFETCH: usize = 48;

/// Whether another thread may be without work: there is one, and none waits here to be taken.
/// Only for work whose result is the same however it is divided.
pub fn has_idle_thread() -> bool {
    rayon::current_num_threads() > 1 && rayon_core::current_thread_has_pending_tasks() != Some(true)
}
