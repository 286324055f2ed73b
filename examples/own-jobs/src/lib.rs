//! A crate with a job type of its own and no terrain. Workers synthesise the notes of a chord; the main thread, which
//! alone has the DOM and the speakers, lists their messages and plays the result.
//!
//! Build it with `wasm-pack build --target web`, then serve this folder.

use endless_terrain::runtime::{Buffer, Dispatcher, Job, JobContext, JobError, Pool, PoolBuilder};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use wasm_bindgen::prelude::*;
use web_sys::{AudioContext, Element};

const SAMPLE_RATE: f32 = 44_100.0;

/// One second of a fading sine wave.
#[derive(Serialize, Deserialize)]
struct Note {
    hertz: f32,
}

impl Job for Note {
    const NAME: &'static str = "note";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        cx.post(&format!("A worker is making {} Hz", self.hertz))?;
        let mut samples = cx.buffer::<f32>(SAMPLE_RATE as usize);
        for (index, sample) in samples.as_mut_slice::<f32>().iter_mut().enumerate() {
            let seconds = index as f32 / SAMPLE_RATE;
            *sample = 0.2 * (TAU * self.hertz * seconds).sin() * (1.0 - seconds).powi(3);
        }
        Ok(samples)
    }
}

fn builder() -> PoolBuilder {
    Pool::builder().register::<Note>()
}

/// Each worker of the pool calls the export of this name.
#[wasm_bindgen]
pub fn pool_worker() {
    builder().serve();
}

/// Plays an A major chord, and tells what happens in `list`.
#[wasm_bindgen]
pub async fn play_chord(audio: AudioContext, list: Element) -> Result<(), JsValue> {
    let pool = builder().build(&Dispatcher::install());
    let notes = [440.0, 554.0, 659.0].map(|hertz| {
        let (note, list) = (pool.run(Note { hertz }), list.clone());
        note.on_message(move |text: String| add_line(&list, &text).unwrap_throw());
        note
    });
    for note in notes {
        play(&audio, &note.await.map_err(JsError::from)?.as_slice())?;
    }
    add_line(&list, &format!("Played, on the {} pool", pool.stats().backend.name()))
}

fn add_line(list: &Element, text: &str) -> Result<(), JsValue> {
    let item = list.owner_document().ok_or("the list has no document")?.create_element("li")?;
    item.set_text_content(Some(text));
    list.append_with_node_1(&item)
}

fn play(audio: &AudioContext, samples: &[f32]) -> Result<(), JsValue> {
    let sound = audio.create_buffer(1, samples.len() as u32, SAMPLE_RATE)?;
    sound.copy_to_channel(samples, 0)?;
    let source = audio.create_buffer_source()?;
    source.set_buffer(Some(&sound));
    source.connect_with_audio_node(&audio.destination())?;
    source.start()
}
