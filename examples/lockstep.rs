//! A lockstep client whose simulation is a lift that anyone can call.
//!
//! `cargo run --example lockstep` runs it alone. With `endless-terrain serve` running, start several with
//! `cargo run --example lockstep -- ws://127.0.0.1:8080/room/lift`, and all see the same floor in the same tick.
// Built for a browser, this is empty: it blocks, and a page must not.
#![cfg_attr(all(target_arch = "wasm32", not(test)), no_main)]
#![cfg(not(target_arch = "wasm32"))]

use endless_terrain::logic::Mode;
use endless_terrain::logic::lockstep::{Lockstep, Notice, Server, Session, Simulation};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::VecDeque;
use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::Duration;

#[derive(Default, Serialize, Deserialize)]
struct Lift {
    floor: i8,
    calls: VecDeque<i8>,
}

impl Simulation for Lift {
    type Command = i8;
    type Picture = i8;

    fn apply(&mut self, floor: i8) {
        self.calls.push_back(floor);
    }

    fn step(&mut self) {
        self.floor += self.calls.front().map_or(0, |call| call.cmp(&self.floor) as i8);
        self.calls.pop_front_if(|call| *call == self.floor);
    }

    fn is_busy(&self) -> bool {
        !self.calls.is_empty()
    }

    fn picture(&self) -> i8 {
        self.floor
    }
}

/// Sends the lift to the fifth floor and on to the second, and says whether it got there.
pub fn ride(server: Server) -> Result<bool, Box<dyn Error>> {
    let secret = RandomState::new().hash_one(0);
    let session = Session::start(&Lockstep::<Lift>::new(server, 0, secret), Mode::Split)?;
    let (count, floor, arrived) = (Cell::new(0), Cell::new(0), Rc::new(Cell::new(false)));
    let rested = arrived.clone();
    session.on_notice(move |notice| match *notice {
        Notice::Picture(tick, now) => println!("tick {tick}: from floor {} to {now}", floor.replace(now)),
        Notice::Applied(more) => count.set(count.get() + more),
        Notice::Checked(..) => rested.set(count.get() == 2 && floor.get() == 2),
        ref other => println!("{other:?}"),
    });
    session.command(&5)?;
    session.command(&2)?;
    Ok(session.run_until(Duration::from_secs(60), || arrived.get())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arrived = ride(std::env::args().nth(1).map_or(Server::StandIn, Server::Relay))?;
    if arrived { Ok(()) } else { Err("the lift did not come".into()) }
}
