use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::Workplace;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(place: &Workplace, flags: &str) -> Self {
        let mut child = place.command(&format!("serve site --port 0 {flags}")).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    fn get(&self, path: &str) -> String {
        self.get_as(&self.address, path)
    }

    fn get_as(&self, host: &str, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn site() -> Workplace {
    let place = Workplace::new();
    for name in ["site/index.html", "site/view.wasm", "site/.env", "outside.txt"] {
        place.write(name, name);
    }
    place
}

#[test]
fn other_origins_may_load_the_package_and_nothing_beside_it() {
    let place = site();
    place.write("site/my lib/endless-terrain.files.txt", "entry.js\nwasm/view.wasm\n");
    let files = [("entry.js", true), ("wasm/view.wasm", true), ("notes.js", false), ("wasm/entry.js", false)];
    let server = Server::start(&place, "");
    for (name, is_shared) in files {
        place.write(&format!("site/my lib/{name}"), name);
        let response = server.get(&format!("/my%20lib/{name}"));
        assert!(response.ends_with(name));
        assert_eq!(response.contains("access-control-allow-origin: *"), is_shared, "{name}");
    }
}

#[test]
fn serves_on_loopback_with_isolation_unless_told_not_to() {
    let place = site();
    let server = Server::start(&place, "");
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = server.get("/");
    assert!(page.ends_with("site/index.html") && !page.contains("access-control"));
    assert!(page.contains("cross-origin-opener-policy: same-origin") && page.contains("embedder-policy: require-corp"));
    assert!(server.get("/view.wasm").contains("content-type: application/wasm"));

    let page = Server::start(&place, "--no-isolation --cors").get("/");
    assert!(!page.contains("opener-policy") && page.contains("access-control-allow-origin: *"));
}

#[test]
fn hidden_files_and_those_outside_the_folder_stay_private() {
    let place = site();
    let server = Server::start(&place, "");
    for path in ["/.env", "/%2Eenv", "/../outside.txt", "/%2e%2e%2foutside.txt", "/missing"] {
        assert!(server.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn a_busy_port_or_a_missing_folder_is_named() {
    let place = site();
    let server = Server::start(&place, "");
    place.fails(
        &format!("serve site --port {}", server.address.split(':').nth(1).unwrap()),
        1,
        "choose another --port",
    );
    place.fails("serve dist", 1, "cannot serve dist");
}

#[test]
fn only_its_own_names_are_answered() {
    let place = site();
    let server = Server::start(&place, "--allow-host Studio.local --allow-origin https://docs.example");
    for (host, status) in [
        ("localhost:80", "200"),
        ("[::1]:80", "200"),
        ("studio.local:80", "200"),
        ("docs.example", "200"),
        ("other.example", "403"),
        ("localhost.other.example", "403"),
    ] {
        assert!(server.get_as(host, "/").starts_with(&format!("HTTP/1.1 {status}")), "{host}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder() {
    let place = site();
    place.write("site/room/plan.txt", "plan");
    let links = [
        ("../outside.txt", "out"),
        ("..", "up"),
        (".env", "secret"),
        ("../../outside.txt", "room/index.html"),
        ("view.wasm", "in"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, place.0.path().join("site").join(link)).unwrap();
    }
    let server = Server::start(&place, "");
    for path in ["/out", "/up/outside.txt", "/secret", "/room/"] {
        assert!(server.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(server.get("/in").ends_with("site/view.wasm") && server.get("/room/plan.txt").ends_with("plan"));
}

#[test]
fn a_request_that_never_ends_is_hung_up_on() {
    let place = site();
    let server = Server::start(&place, "");
    let streams = ["", "GET / HT"].map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream
            .write_all(start.as_bytes())
            .and(stream.set_read_timeout(Some(std::time::Duration::from_secs(60))))
            .unwrap();
        stream
    });
    assert!(streams.into_iter().all(|mut stream| stream.read_to_end(&mut Vec::new()).is_ok()));
}
