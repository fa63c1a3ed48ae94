//! A process together with all that it starts, to be ended as one.

use std::io;
use std::process::Command;

/// A shell in a process group of its own, which acts when its input ends.
///
/// Only we hold that pipe, so the system closes it however we end, even by `kill -9`.
#[cfg(unix)]
pub struct Watchdog(std::process::Child);

#[cfg(unix)]
impl Watchdog {
    /// `action` finds `argument` in `$0`.
    pub fn start(action: &str, argument: &std::ffi::OsStr) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // Slurm and systemd signal every process of a job at once.
        let script = format!("trap '' HUP INT QUIT TERM; read -r line; {action}");
        let shell = Command::new("/bin/sh")
            .args(["-c", &script])
            .arg(argument)
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self(shell))
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        use std::io::Write;

        // A fork of this process, as Python's multiprocessing makes, would keep the pipe open.
        if let Some(mut pipe) = self.0.stdin.take() {
            let _ = pipe.write_all(b"\n");
        }
        let _ = self.0.wait();
    }
}

/// A process group, whose leader kills the group.
#[cfg(unix)]
pub struct ProcessGroup {
    _leader: Watchdog,
}

#[cfg(unix)]
impl ProcessGroup {
    /// `command` will start within it.
    pub fn new(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let leader = Watchdog::start("kill -s KILL 0", "sh".as_ref())?;
        command.process_group(leader.0.id().cast_signed());
        Ok(Self { _leader: leader })
    }
}

/// Windows sends Ctrl-C to every process of the console. A timeout ends only the one that we started.
#[cfg(not(unix))]
pub struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn new(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}
