//! Natively: the logic tree, the three thread modes and the relay, each beside a peer or a floor.

#[path = "../tests/relay/support.rs"]
mod relay;
mod support;

use endless_terrain::cli::relay::Options;
use endless_terrain::logic::lockstep::protocol::{ToMember, ToRoom, decode, encode};
use endless_terrain::logic::lockstep::{Lockstep, Notice, Server, Session, Simulation};
use endless_terrain::logic::{Flow, Mode, Tree};
use endless_terrain::sim::travellers::{Command, Point, SavedSession, Task, Travellers};
use std::cell::Cell;
use std::hint::black_box;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::rc::Rc;
use std::time::Instant;
use support::{heading, median_seconds, percentile};

/// The least that a tree can be.
struct Bare(Box<dyn Fn(&u64)>, Vec<Bare>);

impl Bare {
    /// The subtree of node `index`, where each node has the next four as children.
    fn new(index: usize, size: usize, closure: &dyn Fn() -> Box<dyn Fn(&u64)>) -> Self {
        let children = (4 * index + 1..=size).take(4);
        Self(closure(), children.map(|child| Self::new(child, size, closure)).collect())
    }

    fn walk(&self, event: &u64) {
        (self.0)(event);
        self.1.iter().for_each(|child| child.walk(event));
    }
}

fn broadcasts() {
    let columns = [
        "Nodes",
        "All listen",
        "Floor: a list of closures",
        "One listens",
        "After a node came and went",
        "After a listener did",
        "Floor: a walk of closures",
        "Tick",
    ];
    heading("Logic tree, native: µs for one broadcast or tick", &columns);
    for size in [100, 1000, 10_000, 100_000, 1_000_000] {
        let (tree, sum) = (Tree::new(), Rc::new(Cell::new(0u64)));
        let mut nodes = vec![tree.root().clone()];
        for index in 0..size {
            let (node, heard, ticked) = (nodes[index / 4].add_child(0), sum.clone(), sum.clone());
            node.on_tick(move |_, _| ticked.set(ticked.get() + 1)).listen(0, move |_, event: &u64| {
                heard.set(heard.get() + event);
                Flow::Continue
            });
            nodes.push(node);
        }
        let closure = || -> Box<dyn Fn(&u64)> {
            let called = sum.clone();
            Box::new(move |event| called.set(called.get() + event))
        };
        let (closures, bare) = ((0..size).map(|_| closure()).collect::<Vec<_>>(), Bare::new(0, size, &closure));
        nodes[size].listen(0, |_, _: &u8| Flow::Continue);
        let rounds = 400_000_usize.div_ceil(size);
        let micros = |work: &dyn Fn()| median_seconds(|| (0..rounds).for_each(|_| work())) * 1e6 / rounds as f64;
        let all = micros(&|| _ = tree.root().raise(&1u64));
        let floor = micros(&|| black_box(&closures).iter().for_each(|closure| closure(&1)));
        let one = micros(&|| _ = tree.root().raise(&1u8));
        let changed = micros(&|| {
            nodes[size].add_child(0).detach();
            tree.root().raise(&1u64);
        });
        let rebuilt = micros(&|| {
            let node = nodes[size].add_child(0);
            node.listen(0, |_, _: &u64| Flow::Continue);
            node.detach();
            tree.root().raise(&1u64);
        });
        let (walk, tick) = (micros(&|| black_box(&bare).walk(&1)), micros(&|| tree.tick(0.0)));
        println!("| {size} | {all:.2} | {floor:.2} | {one:.3} | {changed:.1} | {rebuilt:.1} | {walk:.2} | {tick:.2} |");
    }
}

fn crowds() {
    heading("Adding and ordering travellers, then 100 ticks, native", &["Travellers", "ms", "Saved state, kB"]);
    for count in [400, 4000] {
        let mut bytes = 0;
        let time = median_seconds(|| {
            let mut crowd = Travellers::default();
            for id in 0..count {
                crowd.apply(Command::Add { id, at: Point(id as i64 * 1000, 0), stride: 500, color: [0; 3] });
                crowd.apply(Command::Order { id, tasks: vec![Task::walk(&[[0.0, 900.0]])], queue: false });
            }
            (0..100).for_each(|_| crowd.step());
            bytes = encode(&crowd).len();
        });
        println!("| {count} | {:.1} | {} |", time * 1e3, bytes / 1000);
    }
}

fn thread_modes() {
    heading("10,000 ticks of 200 travellers, native", &["Mode", "ms", "Against the floor"]);
    let recording = SavedSession::from_json(include_str!("../tests/sim/fixtures/session-1.json")).unwrap().recording;
    let floor = median_seconds(|| {
        let mut simulation: Travellers = decode(&recording.start.state).unwrap();
        let mut commands = recording.commands.iter().peekable();
        for tick in 1..=recording.end {
            while let Some((_, command)) = commands.next_if(|command| command.0 == tick) {
                simulation.apply(decode(command).unwrap());
            }
            simulation.step();
        }
    });
    println!("| Floor: a bare loop | {:.0} | 1.00× |", floor * 1e3);
    for mode in Mode::ALL {
        let time = median_seconds(|| {
            let app = Lockstep::<Travellers>::new(Server::Replay(recording.clone(), f64::INFINITY), 0, 1);
            let (session, hash) = (Session::start(&app, mode).unwrap(), Rc::new(Cell::new(None)));
            let reached = hash.clone();
            session.on_notice(move |notice| {
                if let Notice::Replayed(hash) = notice {
                    reached.set(Some(*hash));
                }
            });
            session.run_until(relay::PATIENCE, || hash.get().is_some()).unwrap();
            assert_eq!(hash.get(), Some(recording.hash));
        });
        println!("| {} | {:.0} | {:.2}× |", mode.name(), time * 1e3, time / floor);
    }
}

/// When `member` gets its next message of `kind`. It is not decoded: that is the work of each client's own machine.
fn arrival(member: &mut relay::Client, kind: &ToMember) -> Instant {
    let tag = encode(kind)[0];
    while member.0.read().unwrap().into_data().first() != Some(&tag) {}
    Instant::now()
}

/// Milliseconds from the first client's receipt of each tick until the last has it and the cameras, and between ticks.
fn relay_ticks(clients: u64, ticks: usize) -> [Vec<f64>; 2] {
    let relay = relay::Relay::start(Options::default());
    let mut members: Vec<_> = (0..clients).map(|key| relay.join("bench", key).unwrap()).collect();
    for member in &mut members {
        member.wait(|message| matches!(message, ToMember::Presenter(_)).then_some(())).unwrap();
    }
    members[0].send(&ToRoom::Commands(1, Vec::new()));
    let (tick, cameras) = (ToMember::Advance { to: 0, commands: Vec::new(), check: false }, ToMember::Presence(vec![]));
    let mut rounds = Vec::new();
    for _ in 0..=ticks {
        // Everybody's camera moves all the time, which is the worst case.
        members.iter_mut().for_each(|member| assert!(member.send(&ToRoom::Presence(encode(&[0.0f64; 6])))));
        let times: Vec<_> =
            members.iter_mut().map(|member| [&tick, &cameras].map(|kind| arrival(member, kind))).collect();
        rounds.push((times[0][0], times[times.len() - 1][1]));
    }
    let ms = |from: Instant, to: Instant| (to - from).as_secs_f64() * 1e3;
    [
        rounds[1..].iter().map(|round| ms(round.0, round.1)).collect(),
        rounds.windows(2).map(|pair| ms(pair[0].0, pair[1].0)).collect(),
    ]
}

/// The same bytes over bare loopback sockets, written and read by one thread.
fn bare_fan_out(clients: u64) -> f64 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = |_| (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap().0);
    let (mut pairs, mut bytes): (Vec<_>, _) = ((0..clients).map(connect).collect(), vec![0; 51 * clients as usize]);
    pairs.iter().for_each(|(_, server)| server.set_nodelay(true).unwrap());
    1e3 * median_seconds(|| {
        pairs.iter_mut().for_each(|(_, server)| server.write_all(&bytes).unwrap());
        pairs.iter_mut().for_each(|(client, _)| client.read_exact(&mut bytes).unwrap());
    })
}

fn relay_delay() {
    let columns =
        ["Clients", "First to last: median ms", "Worst ms", "Floor: bare sockets, ms", "Period: median ms", "Worst ms"];
    heading("Relay on loopback: 60 ticks, with every camera moving", &columns);
    for clients in [20, 200] {
        let [[spread, worst], [period, longest]] =
            relay_ticks(clients, 60).map(|ms| [0.5, 1.0].map(|share| percentile(ms.clone(), share)));
        println!(
            "| {clients} | {spread:.2} | {worst:.2} | {:.2} | {period:.1} | {longest:.1} |",
            bare_fan_out(clients)
        );
    }
}

fn main() {
    broadcasts();
    crowds();
    thread_modes();
    relay_delay();
}
