//! Each limit, and that reaching it harms nobody else.

use crate::support::{Client, Relay};
use clap::Parser;
use endless_terrain::cli::relay::Options;
use endless_terrain::logic::lockstep::protocol::{Refusal, ToMember, ToRoom, encode};
use tungstenite::Message;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn options(arguments: &str) -> Result<Options, String> {
    let words = ["serve"].into_iter().chain(arguments.split_whitespace());
    Arguments::try_parse_from(words).map(|arguments| arguments.options).map_err(|error| error.to_string())
}

fn relay(arguments: &str) -> Relay {
    Relay::start(options(arguments).unwrap())
}

fn assert_served(client: &mut Client, serial: u64) {
    client.send(&ToRoom::Commands(serial, vec![vec![255]]));
    assert!(client.wait(|message| (message == ToMember::Accepted(serial)).then_some(())).is_some());
}

#[test]
fn only_local_pages_and_named_origins_get_in() {
    // These are only the texts of headers; every connection goes to the relay on loopback.
    let relay = relay("--allow-origin HTTPS://Docs.example:443/");
    let status = |headers: &[(&'static str, &str)]| relay.connect("a", headers).err();
    for origin in ["https://docs.example", "http://localhost:5173", "http://127.0.0.1:9", "http://[::1]:80"] {
        assert_eq!(status(&[("origin", origin)]), None, "{origin}");
    }
    for origin in ["http://docs.example", "https://docs.example.test", "http://localhost.example", "null", "localhost"]
    {
        assert_eq!(status(&[("origin", origin)]), Some(403), "{origin}");
    }
    assert_eq!(status(&[("origin", "http://192.0.2.1:80"), ("host", "192.0.2.1:80")]), None);
    assert_eq!(status(&[("origin", "http://192.0.2.9:80"), ("host", "192.0.2.1:80")]), Some(403));
    assert_eq!(status(&[("origin", "http://rebound.example"), ("host", "rebound.example")]), Some(403));
    assert!(options("--allow-origin docs.example/page").unwrap_err().contains("as in https://example.com"));
}

#[test]
fn rooms_clients_and_connections_are_capped() {
    let relay = relay("--max-rooms 1 --max-clients 2");
    let members = [relay.join("a", 1).unwrap(), relay.join("a", 2).unwrap()];
    assert_eq!(relay.join("a", 3).err(), Some(Refusal::RoomFull));
    assert_eq!(relay.join("b", 3).err(), Some(Refusal::TooManyRooms));
    assert_eq!(relay.connect(&"n".repeat(129), &[]).err(), Some(414));
    drop(members);
    let emptied = (0..200)
        .any(|_| relay.join("b", 3).inspect_err(|_| std::thread::sleep(crate::support::PATIENCE / 200)).is_ok());
    assert!(emptied, "an empty room did not give way");

    let relay = self::relay("--max-connections 1");
    let _only = relay.connect("a", &[]).unwrap();
    assert_eq!(relay.connect("a", &[]).err(), Some(503));
}

#[test]
fn a_client_that_breaks_a_rule_is_told_which_and_the_others_go_on() {
    let relay = relay("--max-message 100000");
    let mut bystander = relay.join("a", 0).unwrap();
    let typed = |message| Message::binary(encode(&message));
    let offences = [
        (Message::binary(vec![200, 1, 2]), 1, Refusal::Malformed),
        (Message::text("hello"), 1, Refusal::Malformed),
        (Message::binary(vec![0, 2]), 1, Refusal::Version),
        (Message::binary(vec![1; 100_001]), 1, Refusal::TooLarge),
        (typed(ToRoom::Presence(vec![0; 257])), 1, Refusal::TooLarge),
        (typed(ToRoom::Commands(1, vec![Vec::new(); 9000])), 1, Refusal::TooLarge),
        (typed(ToRoom::Heartbeat), 5000, Refusal::TooFast),
    ];
    for (serial, (message, times, expected)) in (1..).zip(offences) {
        let mut offender = relay.join("a", serial).unwrap();
        (0..times).for_each(|_| offender.0.write(message.clone()).unwrap());
        _ = offender.0.flush();
        assert_eq!(
            offender.wait(|message| if let ToMember::Refused(why) = message { Some(why) } else { None }),
            Some(expected)
        );
        assert_eq!(offender.receive(), None);
        assert_served(&mut bystander, serial);
    }
}

#[test]
fn a_client_that_stops_reading_is_dropped_while_the_others_keep_their_ticks() {
    let relay = relay("--max-history 1000000000 --max-queue 1000000");
    let mut stalled = relay.join("a", 99).unwrap();
    let mut talkers: Vec<_> = (0..8).map(|key| relay.join("a", key).unwrap()).collect();
    // Enough to fill the kernel's buffers, and then the relay's queue.
    let mut dropped = false;
    for serial in 1..=150 {
        stalled.send(&ToRoom::Heartbeat);
        talkers.iter_mut().for_each(|talker| assert!(talker.send(&ToRoom::Commands(serial, vec![vec![1; 59_000]]))));
        for talker in &mut talkers {
            let answered = talker.wait(|message| {
                dropped |= message == ToMember::Presence(vec![(1, None)]);
                (message == ToMember::Accepted(serial)).then_some(())
            });
            assert!(answered.is_some());
        }
        if dropped {
            return;
        }
    }
    panic!("the stalled client is still in the room");
}
