//! How much memory this process may have, in bytes.

use std::path::Path;
use std::sync::LazyLock;

/// Gibibytes to assume in place of what the system reports.
pub const VARIABLE: &str = "RANKBENCH_MEMORY_GIB";
const MIB: f64 = (1u64 << 20) as f64;
pub const GIB: f64 = 1024.0 * MIB;
/// For a system that does not tell.
const ASSUMED: f64 = 64.0 * GIB;
/// The address space that the C library reserves for each thread that allocates.
const ARENA: f64 = 64.0 * MIB;

/// As it was before any data was read.
pub fn available() -> f64 {
    static FIRST: LazyLock<f64> = LazyLock::new(|| {
        let read = |path: &str| std::fs::read_to_string(path).ok();
        least(
            &read,
            &|name| std::env::var(name).ok(),
            rayon::current_num_threads(),
        )
    });
    *FIRST
}

type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The least of the machine's memory, the control group's limit, Slurm's grant and `ulimit -v`.
fn least(file: Lookup, variable: Lookup, threads: usize) -> f64 {
    let given = |name| variable(name)?.parse::<f64>().ok();
    if let Some(gibibytes) = given(VARIABLE) {
        return gibibytes * GIB;
    }
    let number_after = |path: &str, label: &str| {
        let text = file(path)?;
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse::<f64>().ok()
    };
    let mapped = 1024.0 * number_after("/proc/self/status", "VmSize:").unwrap_or(0.0);
    let per_cpu =
        given("SLURM_MEM_PER_CPU").map(|each| each * given("SLURM_CPUS_ON_NODE").unwrap_or(1.0));
    let mut limits = vec![
        number_after("/proc/meminfo", "MemTotal:").map(|kibibytes| kibibytes * 1024.0),
        number_after("/proc/self/limits", "Max address space")
            .map(|space| (space - mapped - ARENA * threads as f64).max(space / 8.0)),
        // A grant of 0 is the whole node.
        (given("SLURM_MEM_PER_NODE")
            .or(per_cpu)
            .filter(|&grant| grant > 0.0))
        .map(|grant| grant * MIB),
    ];
    for line in file("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, name, group) = match Vec::from_iter(line.splitn(3, ':'))[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, kinds, group] if kinds.split(',').any(|kind| kind == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        let folders = Path::new(group)
            .ancestors()
            .map(|group| group.to_string_lossy());
        limits.extend(folders.map(|group| {
            number_after(&format!("{root}{}/{name}", group.trim_end_matches('/')), "")
        }));
    }
    limits
        .into_iter()
        .flatten()
        .reduce(f64::min)
        .unwrap_or(ASSUMED)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(files: &[(&str, &str)], variables: &[(&str, &str)]) -> f64 {
        let find = |all: &[(&str, &str)], key: &str| {
            all.iter().find(|e| e.0 == key).map(|e| e.1.to_owned())
        };
        let files = [files, &[("/proc/meminfo", "MemTotal: 16777216 kB")]].concat();
        least(&|path| find(&files, path), &|name| find(variables, name), 2) / GIB
    }

    #[test]
    fn the_least_limit_holds_under_either_kind_of_control_group_and_under_slurm() {
        assert_eq!(on(&[], &[]), 16.0);
        let first = [
            (
                "/proc/self/cgroup",
                "5:cpu:/other\n4:memory:/slurm/job_7\n0::/",
            ),
            (
                "/sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes",
                "9223372036854771712",
            ),
            (
                "/sys/fs/cgroup/memory/slurm/memory.limit_in_bytes",
                "2147483648",
            ),
        ];
        assert_eq!(on(&first, &[]), 2.0);
        let second = [
            ("/proc/self/cgroup", "0::/a"),
            ("/sys/fs/cgroup/a/memory.max", "max"),
            ("/sys/fs/cgroup/memory.max", "1073741824"),
        ];
        assert_eq!(on(&second, &[]), 1.0);
        assert_eq!(
            on(
                &[],
                &[("SLURM_MEM_PER_CPU", "1024"), ("SLURM_CPUS_ON_NODE", "3")]
            ),
            3.0
        );
        assert_eq!(on(&[], &[("SLURM_MEM_PER_NODE", "4096")]), 4.0);
        assert_eq!(on(&[], &[("SLURM_MEM_PER_NODE", "0")]), 16.0);
    }

    #[test]
    fn the_program_itself_takes_part_of_a_limit_on_address_space() {
        let files = [
            (
                "/proc/self/limits",
                "Max address space 1073741824 unlimited bytes",
            ),
            ("/proc/self/status", "VmSize: 131072 kB"),
        ];
        assert_eq!(on(&files, &[]), 0.75);
    }
}
