//! Refusing a table, or threads, that the machine cannot hold.
//!
//! Linux grants more memory than it has, and kills the process that then uses it. Other systems refuse the
//! allocation or swap, and the search reports that by itself.

use crate::error::Refusal;

/// What the engine needs besides its table and threads.
const REST_MEGABYTES: usize = 30;

/// Checks that `held` megabytes can become `wanted`, while `others` stay in use.
pub(crate) fn check_room(wanted: usize, held: usize, others: usize) -> Result<(), Refusal> {
    match Allowance::now().room(held + others).map(|room| room.saturating_sub(others)) {
        Some(room) if wanted > room.max(held) => {
            Err(format!("{wanted} MB cannot be had; there is room for {room} MB").into())
        }
        _ => Ok(()),
    }
}

/// In bytes.
#[derive(Default)]
struct Allowance {
    /// Memory and swap that nobody uses.
    free: Option<u64>,
    /// The limits of the process and of its control groups.
    caps: Vec<u64>,
}

impl Allowance {
    #[cfg(target_os = "linux")]
    fn now() -> Self {
        use procfs::process::{LimitValue, Process};
        use procfs::{Current, Meminfo};

        let free = Meminfo::current().ok().and_then(|it| Some(it.mem_available? + it.swap_free));
        let Ok(process) = Process::myself() else { return Self { free, caps: Vec::new() } };
        let mut groups = process.cgroups().into_iter().flatten();
        let group = groups.find(|group| group.hierarchy == 0).map(|group| group.pathname);
        let mut caps = cgroup_caps("/sys/fs/cgroup".as_ref(), &group.unwrap_or_default());
        if let Ok(LimitValue::Value(cap)) =
            process.limits().map(|it| it.max_address_space.soft_limit)
        {
            caps.push(cap);
        }
        Self { free, caps }
    }

    #[cfg(not(target_os = "linux"))]
    fn now() -> Self {
        Self::default()
    }

    /// The most megabytes that the engine can have, of which it has `held` already.
    fn room(&self, held: usize) -> Option<usize> {
        let megabytes = |bytes: u64| usize::try_from(bytes >> 20).unwrap_or(usize::MAX);
        let system = self.free.map(|free| megabytes(free).saturating_add(held));
        let least = self.caps.iter().copied().map(megabytes).chain(system).min()?;
        Some(least.saturating_sub(REST_MEGABYTES))
    }
}

/// A container's limit is at the root, and a service's at its own group or one above.
#[cfg(target_os = "linux")]
fn cgroup_caps(root: &std::path::Path, group: &str) -> Vec<u64> {
    let groups = std::path::Path::new(group.trim_start_matches('/')).ancestors();
    let files = groups.map(|group| root.join(group).join("memory.max"));
    let files = files.chain([root.join("memory/memory.limit_in_bytes")]);
    files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tighter_of_system_and_container_counts() {
        let room = |caps: &[u64]| Allowance { free: Some(1100 << 20), caps: caps.into() }.room(16);
        assert_eq!(room(&[]), Some(1100 + 16 - 30));
        assert_eq!(room(&[512 << 20]), Some(512 - 30));
        assert_eq!(Allowance::default().room(16), None);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_limit_on_a_group_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        let slice = root.path().join("bots.slice");
        std::fs::create_dir_all(slice.join("augur.service")).unwrap();
        std::fs::write(slice.join("augur.service/memory.max"), "max\n").unwrap();
        std::fs::write(slice.join("memory.max"), "268435456\n").unwrap();
        assert_eq!(cgroup_caps(root.path(), "/bots.slice/augur.service"), [256 << 20]);
    }
}
