//! Data by `url`, from a server that each test starts on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::{Output, Sandbox, assert_mentions};

const TABLE: &str = "x,y\n3,1\n1,1\n4,1\n9,2\n7,2\n12,2\n";
/// From `sha256sum`.
const SHA256: &str = "c29d07b5d2973fb7da51e406a765b4569a3a45e21d24debed7a8c87dab9e0c5c";

struct Server {
    address: String,
    requests: Arc<AtomicUsize>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, requests) = (listener.local_addr().unwrap().to_string(), Arc::default());
        let count: Arc<AtomicUsize> = Arc::clone(&requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                count.fetch_add(1, Ordering::SeqCst);
                let (status, length, body) = match request[0].split(' ').nth(1).unwrap() {
                    "/d.csv" => ("200 OK", TABLE.len(), TABLE),
                    "/moved.csv" => ("302 Found\r\nLocation: /d.csv", 0, ""),
                    "/loop.csv" => ("302 Found\r\nLocation: /loop.csv", 0, ""),
                    "/cut.csv" => ("200 OK", TABLE.len(), &TABLE[..12]),
                    "/huge.csv" => ("200 OK", 1 << 40, TABLE),
                    _ => ("404 Not Found", 0, ""),
                };
                let head =
                    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}");
                let _ = write!(stream, "{head}\r\n\r\n{body}");
            }
        });
        Self { address, requests }
    }

    /// Runs `command` on a spec whose data is `file`, past any proxy.
    #[track_caller]
    fn exits(
        &self,
        sandbox: &Sandbox,
        status: i32,
        command: &str,
        file: &str,
        sha256: &str,
    ) -> String {
        let dataset = format!(
            "{{url: 'http://{}/{file}', sha256: {sha256}, target: y}}",
            self.address
        );
        let rest = "protocol: {split: {folds: 2}}\nmethods: [{learner: majority}]";
        sandbox.write("s.yaml", format!("datasets: [{dataset}]\n{rest}"));
        let mut command = sandbox.command(&format!("{command} s.yaml"));
        for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        let output = Output::from(command.output().unwrap());
        assert_eq!(output.status, Some(status), "{}", output.stderr);
        output.stdout + &output.stderr
    }

    fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

#[test]
fn a_file_is_fetched_once_through_a_redirect_and_never_by_check() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    let said = |command| server.exits(&sandbox, 0, command, "moved.csv", SHA256);
    assert_mentions(&said("check"), &["would fetch http://127.0.0.1"]);
    assert_eq!(server.requests(), 0);
    said("run");
    assert_mentions(&sandbox.read("results/s/manifest.json"), &[SHA256]);
    assert_mentions(&said("check"), &["moved: 6 rows"]);
    said("splits");
    assert_eq!(server.requests(), 2);

    let kept = format!(".rankbench/data/{SHA256}/moved.csv");
    sandbox.write(&kept, TABLE.replace("12", "13"));
    said("splits");
    assert_eq!(sandbox.read(&kept), TABLE);
}

#[test]
fn without_a_checksum_it_prints_the_line_to_add() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    assert_mentions(
        &server.exits(&sandbox, 2, "check", "d.csv", "null"),
        &["no `sha256`"],
    );
    let said = server.exits(&sandbox, 2, "run", "d.csv", "null");
    assert_mentions(&said, &[&format!("add `sha256: {SHA256}`")]);
    server.exits(&sandbox, 0, "splits", "d.csv", SHA256);
    assert_eq!(server.requests(), 1);
}

#[test]
fn a_broken_or_wrong_download_leaves_nothing() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    for (file, sha256, cause) in [
        ("d.csv", &*"a".repeat(64), SHA256),
        ("d.csv", "abc", "64 hexadecimal digits"),
        ("cut.csv", SHA256, "cannot fetch"),
        ("gone.csv", SHA256, "404"),
        ("loop.csv", SHA256, "redirects"),
        ("huge.csv", SHA256, "limit of 4 GiB"),
    ] {
        assert_mentions(
            &server.exits(&sandbox, 2, "run", file, sha256),
            &["s.yaml, line 1", cause],
        );
        assert_eq!(sandbox.files(".rankbench").len(), 1, "only .gitignore");
    }
}

#[test]
fn a_packed_study_holds_the_fetched_file_and_verifies_without_the_server() {
    let (server, sandbox, reviewer) = (Server::start(), Sandbox::new(), Sandbox::new());
    let pack = format!("pack --out {}", reviewer.path("study.zip").display());
    server.exits(&sandbox, 0, &pack, "d.csv", SHA256);
    assert_mentions(
        &reviewer.succeeds("verify study.zip --refit").stdout,
        &["d.csv"],
    );
    assert_eq!(server.requests(), 1);
}
