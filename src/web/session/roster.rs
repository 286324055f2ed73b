//! What the main layer knows of travellers, flags and people, and how it shows them.

use super::orders::color_of;
use crate::logic::lockstep::protocol::{MemberId, decode};
use crate::logic::lockstep::{Notice, Recording};
use crate::sim::travellers::{Picture, Point, Traveller, TravellerId};
use crate::sim::{FigureKind, View};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Figures' names must ascend, so flags and visitors are numbered on from beyond the page's traveller ids.
const FIRST_FLAG: u64 = 1 << 49;
const FIRST_VISITOR: u64 = 1 << 50;
/// A visitor within this many metres would block the view.
const PERSONAL_SPACE: f64 = 4.0;

/// What people see of each other.
#[derive(Serialize, Deserialize)]
pub(super) struct Presence {
    name: String,
    view: MemberView,
    following: bool,
    /// The index of the tour's stop that they are at or heading for.
    stop: Option<u32>,
    arrived: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct MemberView {
    x: f64,
    y: f64,
    z: f64,
    heading: f64,
    pitch: f64,
}

impl MemberView {
    /// It comes from a stranger.
    fn is_sound(self) -> bool {
        View::new([Some(self.x), Some(self.z), None, Some(self.heading), Some(self.pitch), Some(self.y)]).is_ok()
    }
}

pub(super) struct Roster {
    pub settings: Value,
    pub picture: Picture,
    pub own: Option<Presence>,
    /// Outside a room, all that has happened. It has no hash.
    pub recording: Option<Recording>,
    me: Option<MemberId>,
    people: BTreeMap<MemberId, Presence>,
    presenter: Option<MemberId>,
}

impl Roster {
    pub fn new(settings: Value) -> Self {
        Self {
            settings,
            picture: Picture::default(),
            own: None,
            recording: None,
            me: None,
            people: BTreeMap::new(),
            presenter: None,
        }
    }

    pub fn note(&mut self, notice: &Notice<Picture>) {
        match notice {
            Notice::Joined(me) => (self.me, self.people) = (Some(*me), BTreeMap::new()),
            Notice::Offline(_) | Notice::Refused(_) => (self.people, self.presenter) = Default::default(),
            Notice::Picture(tick, picture) => {
                self.picture.clone_from(picture);
                self.recording.iter_mut().for_each(|recording| recording.end = recording.end.max(*tick));
            }
            Notice::Recorded(Some(start), _) => {
                self.recording = Some(Recording { start: start.clone(), end: start.tick, ..Recording::default() });
            }
            Notice::Recorded(None, commands) => {
                if let (Some(recording), Some((tick, _))) = (&mut self.recording, commands.last()) {
                    recording.commands.extend_from_slice(commands);
                    recording.end = *tick;
                }
            }
            Notice::Presenter(presenter) => self.presenter = *presenter,
            Notice::Presence(changes) => {
                for (id, bytes) in changes {
                    match bytes.as_deref().and_then(decode::<Presence>).filter(|presence| presence.view.is_sound()) {
                        Some(presence) => self.people.insert(*id, presence),
                        None => self.people.remove(id),
                    };
                }
            }
            _ => {}
        }
    }

    /// Seven numbers for each: name, kind, x, y, z, heading and 0xRRGGBB.
    pub fn figures(&self) -> Vec<f64> {
        let mut numbers = Vec::new();
        let mut add = |name: u64, kind: FigureKind, [x, z]: [f64; 2], y, heading, [red, green, blue]: [u8; 3]| {
            let color = u32::from_be_bytes([0, red, green, blue]);
            numbers.extend([name as f64, f64::from(kind as u8), x, y, z, heading, color.into()]);
        };
        for traveller in &self.picture.travellers {
            add(traveller.id, FigureKind::Traveller, traveller.at.metres(), 0.0, heading(traveller), traveller.color);
        }
        for flag in &self.picture.flags {
            add(FIRST_FLAG | flag.number, FigureKind::Flag, flag.at.metres(), 0.0, 0.0, flag.color);
        }
        for (&id, Presence { view, .. }) in self.people.iter().filter(|&(&id, other)| self.sees(id, other)) {
            let name = FIRST_VISITOR | u64::from(id);
            add(name, FigureKind::Visitor, [view.x, view.z], view.y, view.heading, color_of(id.into()));
        }
        numbers
    }

    /// Presenter and followers share one camera, so they would stand in each other's way.
    fn sees(&self, id: MemberId, other: &Presence) -> bool {
        let blocks = |own: &Presence| {
            let gap = [own.view.x - other.view.x, own.view.y - other.view.y, own.view.z - other.view.z];
            gap.iter().all(|gap| gap.abs() < PERSONAL_SPACE) || (own.following && self.presenter == Some(id))
        };
        let in_audience = other.following && self.presenter.is_some_and(|presenter| presenter != id);
        self.me != Some(id) && !in_audience && !self.own.as_ref().is_some_and(blocks)
    }

    pub fn travellers(&self, only: Option<TravellerId>) -> Value {
        let describe = |traveller: &Traveller| {
            let Traveller { id, tasks, color, .. } = *traveller;
            let ([x, z], goal) =
                (traveller.at.metres(), traveller.goal.map(Point::metres).map(|[x, z]| json!({ "x": x, "z": z })));
            json!({ "id": id, "x": x, "z": z, "heading": heading(traveller), "color": css(color), "tasks": tasks, "goal": goal })
        };
        let all = &self.picture.travellers;
        let chosen = match only {
            Some(id) => all.binary_search_by_key(&id, |traveller| traveller.id).map_or(&[][..], |at| &all[at..=at]),
            None => all,
        };
        chosen.iter().map(describe).collect()
    }

    pub fn flags(&self) -> Value {
        let places = self.picture.flags.iter().map(|flag| (flag.at.metres(), flag.color));
        places.map(|([x, z], color)| json!({ "x": x, "z": z, "color": css(color) })).collect()
    }

    pub fn people(&self) -> Value {
        let describe = |(&id, Presence { name, view, stop, arrived, .. }): (&MemberId, &Presence)| {
            let (own, presenting, color) = (self.me == Some(id), self.presenter == Some(id), css(color_of(id.into())));
            json!({
                "id": id, "name": name, "color": color, "view": view, "stop": stop, "arrived": arrived,
                "self": own, "presenting": presenting,
            })
        };
        self.people.iter().map(describe).collect()
    }
}

fn heading(traveller: &Traveller) -> f64 {
    let [east, south] = traveller.facing.map(f64::from);
    (libm::atan2(east, -south).to_degrees() + 360.0) % 360.0
}

fn css([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
