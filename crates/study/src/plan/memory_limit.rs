//! How much memory this process may have, in bytes.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Gibibytes to assume in place of what the system reports.
pub const VARIABLE: &str = "RANKBENCH_MEMORY_GIB";
const MIB: f64 = (1u64 << 20) as f64;
pub const GIB: f64 = 1024.0 * MIB;
/// The address space that the C library reserves for each thread that allocates.
const ARENA: f64 = 64.0 * MIB;

/// As it was before any data was read.
pub fn available() -> f64 {
    static FIRST: LazyLock<f64> = LazyLock::new(|| {
        let variable = |name: &str| std::env::var(name).ok()?.parse().ok();
        least(
            MemoryLimits::of_this_process(),
            &variable,
            rayon::current_num_threads(),
        )
    });
    *FIRST
}

#[derive(Clone, Copy)]
struct MemoryLimits {
    /// The machine's, or the control group's if that is less.
    memory: f64,
    /// From `ulimit -v`, and the part of it that is in use.
    address_space: f64,
    mapped: f64,
}

impl MemoryLimits {
    fn of_this_process() -> Self {
        let (mut system, id) = (System::new(), sysinfo::Pid::from_u32(std::process::id()));
        system.refresh_memory();
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
        let process = system.process(id);
        // Docker on cgroup v1 mounts the container's group at the root, and not at its own path.
        let groups = [
            process.and_then(sysinfo::Process::cgroup_limits),
            system.cgroup_limits(),
        ];
        let limits = groups.iter().flatten().map(|group| group.total_memory);
        #[cfg(unix)]
        let address_space = rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX);
        #[cfg(not(unix))]
        let address_space = u64::MAX;
        Self {
            memory: limits.fold(system.total_memory(), u64::min) as f64,
            address_space: address_space as f64,
            mapped: process.map_or(0, sysinfo::Process::virtual_memory) as f64,
        }
    }
}

/// The least of `limits` and Slurm's grant, unless [`VARIABLE`] is set.
fn least(limits: MemoryLimits, variable: &dyn Fn(&str) -> Option<f64>, threads: usize) -> f64 {
    if let Some(gibibytes) = variable(VARIABLE) {
        return gibibytes * GIB;
    }
    let cpus = variable("SLURM_CPUS_ON_NODE").unwrap_or(1.0);
    let grant =
        variable("SLURM_MEM_PER_NODE").or(variable("SLURM_MEM_PER_CPU").map(|each| each * cpus));
    // A grant of 0 is the whole node.
    let grant = grant
        .filter(|&grant| grant > 0.0)
        .map_or(f64::INFINITY, |grant| grant * MIB);
    let space = limits.address_space;
    let free_space = (space - limits.mapped - ARENA * threads as f64).max(space / 8.0);
    limits.memory.min(grant).min(free_space)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: MemoryLimits = MemoryLimits {
        memory: 16.0 * GIB,
        address_space: u64::MAX as f64,
        mapped: 128.0 * MIB,
    };

    fn on(limits: MemoryLimits, variables: &[(&str, f64)]) -> f64 {
        let variable = |name: &str| variables.iter().find(|one| one.0 == name).map(|one| one.1);
        least(limits, &variable, 2) / GIB
    }

    #[test]
    fn slurms_grant_holds_where_it_is_less_than_the_machine_has() {
        assert_eq!(on(MACHINE, &[]), 16.0);
        assert_eq!(
            on(
                MACHINE,
                &[("SLURM_MEM_PER_CPU", 1024.0), ("SLURM_CPUS_ON_NODE", 3.0)]
            ),
            3.0
        );
        assert_eq!(on(MACHINE, &[("SLURM_MEM_PER_NODE", 4096.0)]), 4.0);
        assert_eq!(on(MACHINE, &[("SLURM_MEM_PER_NODE", 0.0)]), 16.0);
    }

    #[test]
    fn the_program_itself_takes_part_of_a_limit_on_address_space() {
        assert_eq!(
            on(
                MemoryLimits {
                    address_space: GIB,
                    ..MACHINE
                },
                &[]
            ),
            0.75
        );
    }
}
