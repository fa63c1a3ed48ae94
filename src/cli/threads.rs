//! The one pool of threads that jobs, large fits and the report all share.

use std::num::NonZero;

use anyhow::Context;

pub const MAX_THREADS: i64 = 4096;

/// Starts `jobs` threads, or else one for each CPU that this process was given.
///
/// Call it before anything that starts a thread.
pub fn start(jobs: Option<u16>) -> anyhow::Result<()> {
    let cpus = std::thread::available_parallelism().map_or(1, NonZero::get);
    // Not every cluster confines a job to the CPUs that it granted.
    let granted = std::env::var("SLURM_CPUS_ON_NODE").ok();
    let granted = granted.and_then(|text| text.parse::<NonZero<usize>>().ok());
    let threads = jobs.map_or(granted.map_or(cpus, |n| n.get().min(cpus)), usize::from);
    // SAFETY: there is no other thread yet. Polars has its own pool, sized only by this variable.
    unsafe { std::env::set_var("POLARS_MAX_THREADS", threads.min(cpus).to_string()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build_global()
        .with_context(|| format!("cannot start {threads} threads; ask for fewer with --jobs"))
}
