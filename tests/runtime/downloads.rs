#[path = "../../examples/downloads.rs"]
mod example;

use endless_terrain::runtime::{Dispatcher, RoundRobin};
use std::sync::{Arc, Barrier};

#[test]
fn the_example_runs() {
    example::main().unwrap();
}

#[test]
fn downloads_are_concurrent() {
    // No line is sent until three downloads are open, so taking them one after another would never finish.
    let barrier = Arc::new(Barrier::new(3));
    let server = example::start_server(move || _ = barrier.wait()).unwrap();
    let mut runner = RoundRobin::new();
    for path in ["/2", "/missing", "/2", "/2"] {
        runner.spawn(move |co| example::download(co, server, path));
    }
    let dispatcher = Dispatcher::install();
    let outcomes = dispatcher.block_on(runner.run(&dispatcher));
    let texts: Vec<_> = outcomes.into_iter().map(|body| body.unwrap_or_else(|error| error.to_string())).collect();
    assert_eq!(texts, ["line 1\nline 2\n", "/missing was not found", "line 1\nline 2\n", "line 1\nline 2\n"]);
}
