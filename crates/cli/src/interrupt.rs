//! Ctrl-C, and the other signals that ask a job to stop.

use signal_hook::consts::signal;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// What a shell reports for a program that Ctrl-C ended.
pub const STATUS: u8 = 130;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 3] = [signal::SIGINT, signal::SIGTERM, signal::SIGBREAK];

static HAS_COME: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on, the first signal is only noted, and a second one ends the program.
pub fn listen() {
    HAS_COME.get_or_init(|| {
        let flag = Arc::default();
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            // Without these the signal ends the program at once, and the files are still safe.
            let _ = signal_hook::flag::register_conditional_shutdown(
                signal,
                STATUS.into(),
                Arc::clone(&flag),
            );
            let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
        }
        flag
    });
}

pub fn has_come() -> bool {
    HAS_COME.get().is_some_and(|flag| flag.load(Relaxed))
}

/// Whether whoever started the program has set it to ignore a signal, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With a null new action the call changes nothing,
    // and only writes the present one to memory that is ours.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut present) == 0
            && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
