//! Whole sessions on the stand-in server, in every thread mode.

use crate::travellers::{add, order, walk};
use endless_terrain::logic::lockstep::protocol::{decode, encode};
use endless_terrain::logic::lockstep::{Lockstep, Notice, Recording, Server, Session, Simulation, hash};
use endless_terrain::logic::{Mode, Threading};
use endless_terrain::sim::travellers::{Picture, SavedSession, Task, Travellers, fingerprint};
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// 200 travellers and 10,000 ticks, saved by version 1. It must never be edited or made again.
const VERSION_1: &str = include_str!("fixtures/session-1.json");

struct Member {
    session: Session<Travellers>,
    notices: Rc<RefCell<Vec<Notice<Picture>>>>,
}

impl Member {
    fn new(server: Server, mode: Mode, max_delay_ms: u64) -> Self {
        let threading = Threading { mode, max_delay: Duration::from_millis(max_delay_ms) };
        let (session, notices) =
            (Session::start(&Lockstep::new(server, 0, 1), threading).unwrap(), Rc::<RefCell<Vec<_>>>::default());
        let heard = notices.clone();
        session.on_notice(move |notice| heard.borrow_mut().push(notice.clone()));
        Self { session, notices }
    }

    /// Discards notices until `pick` takes one.
    fn wait<T>(&self, mut pick: impl FnMut(Notice<Picture>) -> Option<T>) -> T {
        let mut picked = None;
        let found = self.session.run_until(Duration::from_secs(120), || {
            let mut notices = self.notices.borrow_mut();
            picked = std::iter::from_fn(|| (!notices.is_empty()).then(|| notices.remove(0))).find_map(&mut pick);
            picked.is_some()
        });
        assert_eq!(found, Ok(true));
        picked.unwrap()
    }
}

fn replay(recording: &Recording, mode: Mode, max_delay_ms: u64) -> u64 {
    let member = Member::new(Server::Replay(recording.clone(), f64::INFINITY), mode, max_delay_ms);
    member.wait(|notice| if let Notice::Replayed(hash) = notice { Some(hash) } else { None })
}

#[test]
fn ten_thousand_ticks_give_one_hash_in_every_mode_and_under_delays() {
    let recording = SavedSession::from_json(VERSION_1).unwrap().recording;
    let mut plain: Travellers = decode(&recording.start.state).unwrap();
    for tick in 1..=10_000 {
        let due = recording.commands.iter().filter(|command| command.0 == tick);
        due.for_each(|(_, command)| plain.apply(decode(command).unwrap()));
        plain.step();
    }
    assert_eq!((recording.end, plain.picture().travellers.len(), plain.is_busy()), (10_000, 200, true));
    assert_eq!(hash(&encode(&plain)), recording.hash);

    for (mode, max_delay_ms) in Mode::ALL.into_iter().flat_map(|mode| [(mode, 0), (mode, 5)]) {
        assert_eq!(replay(&recording, mode, max_delay_ms), recording.hash, "{mode:?}, {max_delay_ms} ms");
    }
}

#[test]
fn a_live_session_ticks_only_while_there_is_work_and_replays_from_its_file() {
    let member = Member::new(Server::StandIn, Mode::Split, 30);
    let is_quiet = || {
        member.session.run_until(Duration::from_millis(300), || false).unwrap();
        !member.notices.take().iter().any(|notice| matches!(notice, Notice::Picture(1.., _)))
    };
    assert!(is_quiet());
    for id in 0..20 {
        member.session.command(&add(id)).unwrap();
        member.session.command(&order(id, &[walk(2000, id as i64 * 100), Task::Flag])).unwrap();
    }
    member.wait(|notice| matches!(notice, Notice::Picture(_, picture) if picture.flags.len() == 20).then_some(()));
    // The room checks once more when it comes to rest; a check on the way there is at a multiple of 30.
    member.wait(|notice| matches!(notice, Notice::Checked(tick, _) if tick % 30 != 0).then_some(()));
    assert!(is_quiet());

    member.session.save();
    let recording = member.wait(|notice| if let Notice::Saved(recording) = notice { Some(recording) } else { None });
    let saved = SavedSession { settings: json!({ "seed": 7 }), recording };
    assert_eq!(SavedSession::from_json(&format!("\u{feff}{}\r\n", saved.to_json().unwrap())).as_ref(), Ok(&saved));
    assert_eq!(replay(&saved.recording, Mode::Single, 0), saved.recording.hash);
}

#[test]
fn an_oversized_command_is_refused_by_size() {
    let member = Member::new(Server::StandIn, Mode::Single, 0);
    let error = member.session.command(&order(1, &vec![Task::Flag; 70_000])).unwrap_err();
    assert_eq!(error.to_string(), "the message takes 70054 bytes, and at most 60000 are allowed");
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    let cases = [
        (
            "\"version\":1,\"settings\"",
            "\"version\":2,\"settings\"",
            "has version 2, and this release reads only version 1",
        ),
        ("endless-terrain-session", "something", "this is not a saved session"),
        ("\"end\":10000", "\"end\":99999999999", "end must be from start (0) to 14000000 ticks after it"),
        ("\"end\":10000", "\"end\":5", "must have a tick from"),
        ("{\"add\"", "{\"ad\"", "unknown variant `ad`"),
        ("\"hash\":\"", "\"hash\":\"x", "hash must be 16 hexadecimal digits"),
    ];
    for (sound, faulty, expected) in cases {
        let error = SavedSession::from_json(&VERSION_1.replacen(sound, faulty, 1)).map(drop).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    for length in (0..VERSION_1.trim_end().len()).step_by(997) {
        assert!(SavedSession::from_json(&VERSION_1[..length]).unwrap_err().contains("line"));
    }
}

#[test]
fn worlds_that_differ_only_in_light_can_share_a_room() {
    let world = |seed, time, sea| json!({ "seed": seed, "light": { "time": time }, "water": { "enabled": sea, "waves": time } });
    assert_eq!(fingerprint(&world(1, 9, true)), fingerprint(&world(1, 17, true)));
    assert_ne!(fingerprint(&world(1, 9, true)), fingerprint(&world(2, 9, true)));
    assert_ne!(fingerprint(&world(1, 9, true)), fingerprint(&world(1, 9, false)));
}
