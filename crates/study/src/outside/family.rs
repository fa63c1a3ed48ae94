//! A process together with all that it starts, to be ended as one.

use std::io;
use std::process::Command;

/// A process group, whose leader kills the group when its input ends.
///
/// Only we hold that pipe, so the system closes it however we end, even by `kill -9`.
#[cfg(unix)]
pub struct Family(std::process::Child);

#[cfg(unix)]
impl Family {
    /// `command` will start within it.
    pub fn found(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let leader = Command::new("/bin/sh")
            .args(["-c", "read -r line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Self(leader))
    }
}

#[cfg(unix)]
impl Drop for Family {
    fn drop(&mut self) {
        use std::io::Write;

        // A fork of this process, as Python's multiprocessing makes, would keep the pipe open.
        if let Some(mut pipe) = self.0.stdin.take() {
            let _ = pipe.write_all(b"\n");
        }
        let _ = self.0.wait();
    }
}

/// Windows sends Ctrl-C to every process of the console. A timeout ends only the one that we started.
#[cfg(not(unix))]
pub struct Family;

#[cfg(not(unix))]
impl Family {
    pub fn found(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}
