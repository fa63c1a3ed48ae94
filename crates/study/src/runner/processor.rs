//! The machine that a study runs on.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// Its model, and the kernels that it runs, such as "AMD EPYC 7763 (AVX2)".
pub fn processor() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted);
    let brand = system.cpus().first().map_or("unknown", |cpu| cpu.brand());
    #[cfg(target_arch = "x86_64")]
    if rankbench_models::math::simd::avx2().is_some() {
        return format!("{} (AVX2)", brand.trim());
    }
    format!("{} (portable)", brand.trim())
}
