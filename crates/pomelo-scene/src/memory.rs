//! How much memory there is for a large job. Running out would end the process with no message.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that the system and this process's control group can still give.
pub fn available() -> u64 {
    let (Ok(mut system), Ok(id)) = (System::new(), sysinfo::get_current_pid()) else { return u64::MAX };
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, ProcessRefreshKind::nothing());
    let group = system.process(id).and_then(|process| process.cgroup_limits()).or_else(|| system.cgroup_limits());
    // The group's own count of free memory leaves out the file cache, which it can drop.
    system.available_memory().min(group.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss)))
}

/// Whether the address space, which `ulimit -v` limits, has room. Reserving touches no memory.
pub fn can_reserve(bytes: u64) -> bool {
    usize::try_from(bytes)
        .is_ok_and(|bytes| std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok())
}
