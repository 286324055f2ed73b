//! Concurrent downloads on one thread: each is a coroutine that yields whenever its socket would block.
//!
//! `cargo run --example downloads` starts a slow local server and fetches three files from it at once.
// A browser has no sockets, so built for one this is empty.
#![cfg_attr(all(target_arch = "wasm32", not(test)), no_main)]
#![cfg(not(target_arch = "wasm32"))]

use endless_terrain::runtime::{CoroutineResult, Dispatcher, RoundRobin, Turn, Yielder};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    thread,
    time::Duration,
};

/// Fetches `path` and gives its body.
pub async fn download(co: Yielder<Turn>, server: SocketAddr, path: &str) -> CoroutineResult<String> {
    let mut socket = TcpStream::connect(server)?;
    write!(socket, "GET {path} HTTP/1.0\r\n\r\n")?;
    socket.set_nonblocking(true)?;

    let (mut response, mut chunk) = (Vec::new(), [0; 4096]);
    while let count @ 1.. = co.unblocked(|| socket.read(&mut chunk)).await? {
        println!("{path}: {count} bytes");
        response.extend_from_slice(&chunk[..count]);
    }
    match String::from_utf8(response)?.split_once("\r\n\r\n") {
        Some((head, body)) if head.starts_with("HTTP/1.0 200") => Ok(body.to_owned()),
        _ => Err(format!("{path} was not found").into()),
    }
}

/// Answers `/N` with N lines, calling `pause` before each.
pub fn start_server(pause: impl Fn() + Clone + Send + 'static) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let pause = pause.clone();
            thread::spawn(move || answer(socket, pause));
        }
    });
    Ok(address)
}

fn answer(mut socket: TcpStream, pause: impl Fn()) -> io::Result<()> {
    let head: Vec<_> = BufReader::new(&socket).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let count = head.first().and_then(|line| line.split([' ', '/']).nth(2)?.parse::<u32>().ok());
    let Some(count) = count else { return socket.write_all(b"HTTP/1.0 404 Not Found\r\n\r\n") };
    socket.write_all(b"HTTP/1.0 200 OK\r\n\r\n")?;
    (1..=count).try_for_each(|line| {
        pause();
        socket.write_all(format!("line {line}\n").as_bytes())
    })
}

/// Prints the pieces as they arrive, interleaved, and then each result.
pub fn main() -> io::Result<()> {
    let server = start_server(|| thread::sleep(Duration::from_millis(20)))?;
    let paths = ["/5", "/3", "/missing"];
    let mut runner = RoundRobin::new();
    for path in paths {
        runner.spawn(move |co| download(co, server, path));
    }
    let dispatcher = Dispatcher::install();
    for (path, outcome) in paths.iter().zip(dispatcher.block_on(runner.run(&dispatcher))) {
        match outcome {
            Ok(body) => println!("{path}: {} lines", body.lines().count()),
            Err(error) => println!("{error}"),
        }
    }
    Ok(())
}
