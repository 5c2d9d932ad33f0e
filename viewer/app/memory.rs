//! How much memory the process holds, where the system tells.

/// The resident size now.
pub fn resident_mib() -> Option<f64> {
    status_mib("VmRSS:")
}

/// The highest resident size so far.
pub fn peak_resident_mib() -> Option<f64> {
    status_mib("VmHWM:")
}

fn status_mib(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    let kib: f64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
