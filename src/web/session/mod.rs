//! The `sim` module: the main layer of a session of travellers, and the entry of its workers.

mod orders;
mod roster;

use crate::logic::lockstep::protocol::Refusal;
use crate::logic::lockstep::{Lockstep, Notice, Server, Session};
use crate::logic::{Flow, LayerError, Mode, Threading, install_logger};
use crate::sim::travellers::{MAX_FILE_BYTES, Picture, SavedSession, Travellers, fingerprint};
use js_sys::Function;
use log::{Level, LevelFilter};
use roster::{Presence, Roster};
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::console;

/// Runs as the module loads, on the page and on each worker.
#[wasm_bindgen(start)]
fn prepare() {
    crate::runtime::web::report_panics();
    // It fails only if there is a logger already.
    _ = install_logger(LevelFilter::Info, |level, line| match level {
        Level::Error => console::error_1(&line.into()),
        _ => console::debug_1(&line.into()),
    });
}

/// What each layer's worker calls.
#[wasm_bindgen(js_name = serveLayer)]
pub fn serve_layer() {
    crate::logic::serve_layer::<Lockstep<Travellers>>();
}

/// A saved session that has been read and checked.
#[wasm_bindgen]
pub struct SessionFile(SavedSession);

#[wasm_bindgen]
impl SessionFile {
    /// Throws with what is wrong.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        SavedSession::from_json(text).map(Self).map_err(error)
    }

    /// The largest file that is read, in bytes.
    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes() -> usize {
        MAX_FILE_BYTES
    }

    /// Its world's settings, as JSON.
    pub fn settings(&self) -> String {
        self.0.settings.to_string()
    }

    /// Its last tick.
    pub fn end(&self) -> f64 {
        self.0.recording.end as f64
    }

    /// The hash that its replay should end on.
    pub fn hash(&self) -> String {
        hex(self.0.recording.hash)
    }
}

/// Tells apart worlds, given as JSON, that cannot share a room.
#[wasm_bindgen(js_name = worldFingerprint)]
pub fn world_fingerprint(settings: &str) -> Result<String, JsError> {
    Ok(hex(fingerprint(&serde_json::from_str(settings)?)))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    threading: String,
    /// Milliseconds.
    max_delay: u16,
    room: Option<String>,
    key: u64,
    settings: Value,
}

/// One run of the three layers. Values cross to JavaScript as JSON, except the figures.
#[wasm_bindgen]
pub struct SessionCore {
    session: Session<Travellers>,
    roster: Rc<RefCell<Roster>>,
}

#[wasm_bindgen]
impl SessionCore {
    /// Plays `file` first, if there is one. `on_notice` gets a kind and a detail, and may call this object.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, file: Option<SessionFile>, speed: f64, on_notice: Function) -> Result<Self, JsError> {
        let Options { threading, max_delay, room, key, settings } = serde_json::from_str(options)?;
        let threading =
            Threading { mode: Mode::from_name(&threading)?, max_delay: Duration::from_millis(max_delay.into()) };
        let replay = file.map_or(Server::StandIn, |file| Server::Replay(file.0.recording, speed));
        let app = Lockstep::new(room.map_or(replay, Server::Relay), fingerprint(&settings), key);
        let (session, roster) = (Session::start(&app, threading)?, Rc::new(RefCell::new(Roster::new(settings))));

        // A listener's failure is its own.
        let tell =
            Rc::new(move |kind: &str, detail: JsValue| _ = on_notice.call2(&JsValue::NULL, &kind.into(), &detail));
        let (tell_fault, noted) = (tell.clone(), roster.clone());
        session.root().listen(0, move |_, fault: &LayerError| {
            tell_fault("fault", fault.to_string().into());
            Flow::Consume
        });
        session.on_notice(move |notice| {
            noted.borrow_mut().note(notice);
            let (kind, detail) = describe(notice, &noted.borrow());
            tell(kind, detail);
        });
        Ok(Self { session, roster })
    }

    /// Sends a command, as `orders.rs` describes it. An `applied` notice follows.
    pub fn command(&self, command: &str) -> Result<(), JsError> {
        Ok(self.session.command(&orders::read(command).map_err(error)?)?)
    }

    /// Tells the others this person's name and camera.
    #[wasm_bindgen(js_name = setPresence)]
    pub fn set_presence(&self, presence: &str) -> Result<(), JsError> {
        let presence: Presence = serde_json::from_str(presence)?;
        self.session.set_presence(&presence)?;
        self.roster.borrow_mut().own = Some(presence);
        Ok(())
    }

    /// Takes or gives up the presenter's role.
    pub fn present(&self, presenting: bool) {
        self.session.present(presenting);
    }

    /// Asks for a `saved` notice, with the text of a file that holds these settings.
    pub fn save(&self, settings: &str) -> Result<(), JsError> {
        self.roster.borrow_mut().settings = serde_json::from_str(settings)?;
        self.session.save();
        Ok(())
    }

    /// Outside a room, a file to replay that leads to the present state. It needs no word from any other layer.
    pub fn rescue(&self) -> Option<String> {
        SavedSession { settings: Value::Null, recording: self.roster.borrow().recording.clone()? }.to_json().ok()
    }

    /// What to show, for `PilotHandle.setFigures`.
    pub fn figures(&self) -> Vec<f64> {
        self.roster.borrow().figures()
    }

    /// All travellers, or the one with this id.
    pub fn travellers(&self, id: Option<f64>) -> String {
        self.roster.borrow().travellers(id.map(|id| id as u64)).to_string()
    }

    /// Whether this traveller's last order was beyond the limit.
    pub fn declined(&self, id: f64) -> bool {
        self.roster.borrow().picture.declined.contains(&(id as u64))
    }

    /// All flags.
    pub fn flags(&self) -> String {
        self.roster.borrow().flags().to_string()
    }

    /// Everyone in the room.
    pub fn people(&self) -> String {
        self.roster.borrow().people().to_string()
    }
}

fn describe(notice: &Notice<Picture>, roster: &Roster) -> (&'static str, JsValue) {
    let number = |value: u64| JsValue::from(value as f64);
    match notice {
        Notice::Joined(_) => ("joined", JsValue::UNDEFINED),
        Notice::Offline(why) => ("offline", why.into()),
        Notice::Refused(why) => {
            let code = if *why == Refusal::DifferentWorld { "world" } else { "room" };
            ("refused", json!({ "code": code, "message": why.to_string(), "final": why.is_final() }).to_string().into())
        }
        Notice::Picture(tick, _) => ("picture", number(*tick)),
        Notice::Checked(tick, hash) => ("checked", json!({ "tick": tick, "hash": hex(*hash) }).to_string().into()),
        Notice::Mismatch(tick) => ("mismatch", number(*tick)),
        Notice::Presence(_) | Notice::Presenter(_) => ("people", JsValue::UNDEFINED),
        Notice::Saved(recording) => {
            let saved = SavedSession { settings: roster.settings.clone(), recording: recording.clone() };
            ("saved", saved.to_json().map_or_else(|why| error(why).into(), JsValue::from))
        }
        Notice::Recorded(..) => ("recorded", JsValue::UNDEFINED),
        Notice::Replayed(hash) => ("replayed", hex(*hash).into()),
        Notice::Applied(count) => ("applied", number(*count as u64)),
    }
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

fn error(message: String) -> JsError {
    JsError::new(&message)
}
