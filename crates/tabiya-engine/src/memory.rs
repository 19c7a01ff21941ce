//! Refusing a table, or threads, that the machine cannot hold.
//!
//! Linux grants more memory than it has, and kills the process that then uses it. Other systems refuse the
//! allocation or swap, and the search reports that by itself.

use std::fs;

use crate::Refusal;

/// Checks that `held` megabytes can become `wanted`, while `others` stay in use.
pub(crate) fn check_room(wanted: usize, held: usize, others: usize) -> Result<(), Refusal> {
    let read = |path: &str| fs::read_to_string(path).ok().filter(|_| cfg!(target_os = "linux"));
    match room(held + others, &read).map(|room| room.saturating_sub(others)) {
        Some(room) if wanted > room.max(held) => {
            Err(format!("{wanted} MB cannot be had; there is room for {room} MB").into())
        }
        _ => Ok(()),
    }
}

/// The most megabytes that the system, the process's control groups and its own limit allow.
fn room(held: usize, read: &dyn Fn(&str) -> Option<String>) -> Option<usize> {
    /// What the engine needs besides its table.
    const REST: u64 = 30;
    let system = read("/proc/meminfo").and_then(|text| {
        let kilobytes = |name| {
            text.lines()
                .find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
        };
        Some(
            (kilobytes("MemAvailable:")? + kilobytes("SwapFree:").unwrap_or(0u64)) / 1024
                + held as u64,
        )
    });
    // A container's limit is at the root, and a service's at its own group or one above.
    let groups = read("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or_default();
    let own = own.trim_end_matches('/');
    let limits = (own.match_indices('/').map(|(end, _)| &own[..end]).chain([own]))
        .map(|group| format!("/sys/fs/cgroup{group}/memory.max"))
        .chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".into()])
        .map(|path| Some(read(&path)?.trim().parse::<u64>().ok()? >> 20));
    let address_space = read("/proc/self/limits").and_then(|text| {
        let line = text.lines().find_map(|line| line.strip_prefix("Max address space"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? >> 20)
    });
    let least = limits.chain([system, address_space]).flatten().min()?;
    least.saturating_sub(REST).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::room;

    #[test]
    fn the_tighter_of_system_and_container_counts() {
        let with_limit = |limit: &'static str| {
            room(16, &|path| match path {
                "/proc/meminfo" => Some(
                    "MemTotal: 9999999 kB\nMemAvailable:  1024000 kB\nSwapFree: 102400 kB\n".into(),
                ),
                "/sys/fs/cgroup/memory.max" => Some(limit.into()),
                _ => None,
            })
        };
        assert_eq!(with_limit("max\n"), Some(1000 + 100 + 16 - 30));
        assert_eq!(with_limit("536870912\n"), Some(512 - 30));
        assert_eq!(room(16, &|_| None), None);
    }

    #[test]
    fn a_limit_on_a_group_above_the_process_counts() {
        let read = |path: &str| match path {
            "/proc/self/cgroup" => Some("0::/bots.slice/augur.service\n".into()),
            "/sys/fs/cgroup/bots.slice/augur.service/memory.max" => Some("max\n".into()),
            "/sys/fs/cgroup/bots.slice/memory.max" => Some("268435456\n".into()),
            _ => None,
        };
        assert_eq!(room(16, &read), Some(256 - 30));
    }
}
