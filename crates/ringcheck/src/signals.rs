//! A last chance to tidy up when a signal ends the process.

/// Calls `tidy` on an interrupt, a hangup or a request to terminate, and then lets the signal end
/// the process while what `tidy` gave is still held. A signal that is ignored, as under `nohup`,
/// stays so.
#[cfg(unix)]
pub fn before_ending<T: 'static>(tidy: fn() -> T) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let heeded = [SIGHUP, SIGINT, SIGTERM]
        .into_iter()
        .filter(|&it| !is_ignored(it));
    let signals = signal_hook::iterator::Signals::new(heeded);
    let mut signals = signals.expect("a process may handle these signals");
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _held = tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Calls `tidy` on Ctrl-C, and then exits as a shell would report it.
#[cfg(not(unix))]
pub fn before_ending<T: 'static>(tidy: fn() -> T) {
    let _ = ctrlc::set_handler(move || {
        let _held = tidy();
        std::process::exit(130);
    });
}
