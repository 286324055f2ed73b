//! Members with all three layers, sharing a room.

use crate::support::{PATIENCE, Relay};
use endless_terrain::cli::relay::Options;
use endless_terrain::logic::Mode;
use endless_terrain::logic::lockstep::protocol::{Refusal, ToMember, ToRoom};
use endless_terrain::logic::lockstep::{Lockstep, Notice, Server, Session};
use endless_terrain::sim::travellers::{Command, Picture, Point, Task, Travellers};
use std::cell::RefCell;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

struct Member {
    session: Session<Travellers>,
    notices: Rc<RefCell<Vec<Notice<Picture>>>>,
}

impl Member {
    fn join(url: String, world: u64, key: u64) -> Self {
        let app = Lockstep::new(Server::Relay(url), world, key);
        let (session, notices) =
            (Session::start(&app, Mode::ALL[key as usize % 3]).unwrap(), Rc::<RefCell<Vec<_>>>::default());
        let heard = notices.clone();
        session.on_notice(move |notice| heard.borrow_mut().push(notice.clone()));
        Self { session, notices }
    }

    fn last<T>(&self, pick: impl Fn(&Notice<Picture>) -> Option<T>) -> Option<T> {
        self.notices.borrow().iter().rev().find_map(pick)
    }

    fn heard(&self, test: impl Fn(&Notice<Picture>) -> bool) -> usize {
        self.notices.borrow().iter().filter(|notice| test(notice)).count()
    }

    /// Tick and hash, once so many flags stand.
    fn checked_with(&self, flags: usize) -> Option<(u64, u64)> {
        let (tick, planted) =
            self.last(|n| if let Notice::Picture(tick, p) = n { Some((*tick, p.flags.len())) } else { None })?;
        self.last(|n| if let Notice::Checked(at, hash) = *n { Some((at, hash)) } else { None })
            .filter(|c| c.0 == tick && planted == flags)
    }

    /// Adds a traveller who plants one flag. The order queues, so that applying it twice would show.
    fn send_out(&self, id: u64) {
        self.session.command(&Command::Add { id, at: Point(0, 0), stride: 400, color: [0; 3] }).unwrap();
        let tasks = vec![Task::Walk([Point(1500, id as i64)].into()), Task::Flag];
        self.session.command(&Command::Order { id, tasks, queue: true }).unwrap();
    }
}

fn run(members: &[&Member], done: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "it did not happen");
        members.iter().for_each(|member| _ = member.session.run_until(Duration::from_millis(3), || false).unwrap());
    }
}

fn agree(members: &[&Member], flags: usize) {
    let first = || members[0].checked_with(flags);
    run(members, || first().is_some() && members.iter().all(|member| member.checked_with(flags) == first()));
    assert!(members.iter().all(|member| member.heard(|notice| matches!(notice, Notice::Mismatch(_))) == 0));
}

/// Passes connections on to a relay, which can be changed, until they are cut.
struct Cable {
    address: SocketAddr,
    state: Arc<Mutex<(SocketAddr, Vec<TcpStream>)>>,
}

impl Cable {
    /// It carries at most eight connections.
    fn to(relay: &Relay) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let cable =
            Self { address: listener.local_addr().unwrap(), state: Arc::new(Mutex::new((relay.address, Vec::new()))) };
        let state = cable.state.clone();
        std::thread::spawn(move || {
            for near in listener.incoming().take(8).flatten() {
                let mut state = state.lock().unwrap();
                let Ok(far) = TcpStream::connect(state.0) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    std::thread::spawn(move || std::io::copy(&mut from, &mut to));
                }
                state.1.extend([near, far]);
            }
        });
        cable
    }

    fn replug(&self, relay: &Relay) {
        let mut state = self.state.lock().unwrap();
        state.0 = relay.address;
        state.1.drain(..).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    }
}

#[test]
fn members_in_three_modes_agree_and_a_late_joiner_catches_up() {
    let relay = Relay::start(Options::default());
    let [first, second] = [0, 1].map(|key| Member::join(relay.url("a"), 0, key));
    (0..20).for_each(|id| [&first, &second][id as usize % 2].send_out(id));
    agree(&[&first, &second], 20);
    let late = Member::join(relay.url("a"), 0, 2);
    agree(&[&first, &second, &late], 20);
    late.send_out(20);
    agree(&[&first, &second, &late], 21);
}

#[test]
fn commands_beyond_the_history_limit_wait_for_a_snapshot_and_none_is_lost() {
    let relay = Relay::start(Options { max_history: 1 << 18, ..Options::default() });
    let first = Member::join(relay.url("a"), 0, 0);
    (0..1300).for_each(|id| first.send_out(id));
    agree(&[&first], 1300);
    agree(&[&first, &Member::join(relay.url("a"), 0, 1)], 1300);
}

#[test]
fn a_dropped_member_rejoins_and_each_command_counts_once() {
    let relay = Relay::start(Options::default());
    let cable = Cable::to(&relay);
    let (steady, flaky) =
        (Member::join(relay.url("a"), 0, 0), Member::join(format!("ws://{}/room/a", cable.address), 0, 2));
    for round in 1..=3 {
        run(&[&steady, &flaky], || flaky.heard(|notice| matches!(notice, Notice::Joined(_))) == round as usize);
        flaky.send_out(round);
        // The cut falls before the batch is sent, before it is answered, or after.
        std::thread::sleep(Duration::from_millis(round * round * 10 - 10));
        cable.replug(&relay);
        flaky.send_out(10 + round);
        steady.send_out(20 + round);
    }
    agree(&[&steady, &flaky], 9);

    let restarted = Relay::start(Options::default());
    cable.replug(&restarted);
    flaky.send_out(30);
    agree(&[&flaky], 10);
    agree(&[&flaky, &Member::join(restarted.url("a"), 0, 1)], 10);
}

#[test]
fn another_world_and_a_missing_relay_are_reported() {
    let relay = Relay::start(Options::default());
    let _host = relay.join("a", 9).unwrap();
    let stranger = Member::join(relay.url("a"), 1, 0);
    run(&[&stranger], || stranger.heard(|notice| *notice == Notice::Refused(Refusal::DifferentWorld)) == 1);
    let lost = Member::join(format!("ws://{}/elsewhere", relay.address), 0, 0);
    run(&[&lost], || lost.heard(|notice| matches!(notice, Notice::Offline(why) if why.contains("404"))) > 0);
}

#[test]
fn a_wrong_hash_is_reported_to_its_sender_alone() {
    let relay = Relay::start(Options::default());
    let [first, second] = [2, 5].map(|key| Member::join(relay.url("a"), 0, key));
    run(&[&first, &second], || {
        [&first, &second].iter().all(|m| m.heard(|notice| matches!(notice, Notice::Joined(_))) == 1)
    });
    let mut faulty = relay.join("a", 9).unwrap();
    first.send_out(1);
    let tick =
        faulty.wait(
            |message| if let ToMember::Advance { to: to @ 1.., check: true, .. } = message { Some(to) } else { None },
        );
    faulty.send(&ToRoom::Hash(tick.unwrap(), 1));
    assert_eq!(faulty.wait(|message| if let ToMember::Mismatch(tick) = message { Some(tick) } else { None }), tick);
    drop(faulty);
    agree(&[&first, &second], 1);
}

#[test]
fn the_example_client_works_alone_and_on_the_relay() {
    assert!(crate::example::ride(Server::StandIn).unwrap());
    let relay = Relay::start(Options::default());
    assert!(crate::example::ride(Server::Relay(relay.url("lift"))).unwrap());
}
