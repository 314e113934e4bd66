//! How much memory the machine, the control groups and the process's own limits leave.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;
use sysinfo::{MemoryRefreshKind, System};

/// The bytes that this process may still take, if the system tells. It is read once.
pub fn available_memory() -> Option<u64> {
    static AVAILABLE: LazyLock<Option<u64>> = LazyLock::new(|| {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let free = system.available_memory().min(left_in_groups("/".as_ref()));
        // Threads and the allocator take address space that holds no data, so only half is counted on.
        #[cfg(target_os = "linux")]
        let free = [rlimit::Resource::AS, rlimit::Resource::DATA]
            .iter()
            .filter_map(|resource| resource.get_soft().ok())
            .fold(free, |free, limit| free.min(limit / 2));
        Some(free)
    });
    *AVAILABLE
}

/// Where one version of Linux's control groups keeps its figures on memory.
struct Controller {
    /// Its name in `/proc/self/cgroup`, and its directory in `/sys/fs/cgroup`.
    name: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that the kernel gives back on demand. Files in a tmpfs are not
    /// among them.
    caches: &'static [&'static str],
}

const CONTROLLERS: [Controller; 2] = [
    Controller {
        name: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        caches: &["active_file", "inactive_file", "slab_reclaimable"],
    },
    Controller {
        name: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        caches: &["total_active_file", "total_inactive_file"],
    },
];

/// The least that any group around this process has left, in the file system at `root`.
fn left_in_groups(root: &Path) -> u64 {
    let memberships = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let left = memberships.lines().filter_map(|line| {
        let (names, group) = line.split_once(':')?.1.split_once(":/")?;
        let named = |controller: &&Controller| names.split(',').any(|it| it == controller.name);
        let controller = CONTROLLERS.iter().find(named)?;
        let mount = root.join("sys/fs/cgroup").join(controller.name);
        let groups = Path::new(group).ancestors();
        groups
            .filter_map(|it| controller.left(&mount.join(it)))
            .min()
    });
    left.min().unwrap_or(u64::MAX)
}

impl Controller {
    /// What one group has left, if it has a limit. Its usage counts all the groups below it.
    fn left(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| read_to_string(group.join(file)).unwrap_or_default();
        let number = |file: &str| read(file).trim().parse::<u64>().ok();
        let limit = self.limits.iter().filter_map(|file| number(file)).min()?;
        let statistics = read("memory.stat");
        let cached = (statistics.lines().filter_map(|line| line.split_once(' ')))
            .filter(|(name, _)| self.caches.contains(name))
            .filter_map(|(_, bytes)| bytes.parse::<u64>().ok());
        let held = number(self.usage).unwrap_or(0).saturating_sub(cached.sum());
        Some(limit.saturating_sub(held))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(membership: &str, files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        let write = |path: String, text| {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/self/cgroup".into(), membership);
        for (path, text) in files {
            write(format!("sys/fs/cgroup/{path}"), text);
        }
        left_in_groups(root.path())
    }

    #[test]
    fn the_tightest_group_around_the_process_counts() {
        let v2 = |files| left("0::/job/step", files);
        assert_eq!(v2(&[("job/step/memory.max", "max")]), u64::MAX);
        // The leaf has no memory controller.
        assert_eq!(v2(&[("job/memory.max", "1000")]), 1000);
        let high = [("job/memory.max", "1000"), ("job/memory.high", "700")];
        assert_eq!(v2(&high), 700);
        let siblings = [
            ("job/memory.max", "1000"),
            ("job/memory.current", "800"),
            ("job/step/memory.max", "500"),
            ("job/step/memory.current", "10"),
        ];
        assert_eq!(v2(&siblings), 200);
        // In a container, the root of the tree is the container's own group.
        assert_eq!(left("0::/", &[("memory.max", "900")]), 900);
    }

    #[test]
    fn the_file_cache_is_free_and_a_tmpfs_is_not() {
        let stat = "anon 100\nfile 800\nshmem 500\nactive_file 100\ninactive_file 200";
        let files = [
            ("job/memory.max", "1000"),
            ("job/memory.current", "900"),
            ("job/memory.stat", stat),
        ];
        assert_eq!(left("0::/job", &files), 400);
    }

    #[test]
    fn version_1_is_read_too() {
        let files = [
            ("memory/job/memory.limit_in_bytes", "1000"),
            ("memory/job/memory.usage_in_bytes", "600"),
            ("memory/job/memory.stat", "total_inactive_file 100"),
        ];
        let membership = "5:cpu,cpuacct:/other\n4:memory:/job/step\n0::/";
        assert_eq!(left(membership, &files), 500);
    }
}
