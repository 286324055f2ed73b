//! A batch of requests or replies as a JavaScript array. Its first element packs a fixed header and the payload of
//! each item. The items' buffers follow, and any after those are spares for the receiver to reuse; all are
//! transferred. Deriving this with serde would add several kilobytes to what every page downloads.

use crate::runtime::{
    Buffer, JobError,
    pool::{
        parcel::Parcel,
        protocol::{Order, Reply, Report, Request},
        resource::Held,
    },
    web::worker::{pack, unpack},
};
use bytemuck::{Pod, Zeroable};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};

const SHARE: u32 = 0;
const FORGET: u32 = 1;
const RUN: u32 = 2;
const CANCEL: u32 = 3;
const READY: u32 = 4;
const PULSE: u32 = 5;
const PROGRESS: u32 = 6;
const MESSAGE: u32 = 7;
const SUCCEEDED: u32 = 8;
const CANCELLED: u32 = 9;
const FAILED: u32 = 10;
const CRASHED: u32 = 11;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    tag: u32,
    /// A job's slot or a resource's id.
    id: u32,
    /// A job's kind, or the thread that ran it.
    word: u32,
    /// A job's expected or actual duration, or its progress.
    amount: f32,
    start_ms: f64,
    byte_len: u32,
    buffer_count: u32,
}

pub(super) struct Frame(Header, Parcel);

/// What can be an item of a message.
pub(super) trait Framed: Sized {
    fn into_frame(self) -> Frame;
    fn from_frame(frame: Frame) -> Option<Self>;
}

fn header(tag: u32, id: u32) -> Header {
    Header { tag, id, ..Header::zeroed() }
}

impl Framed for Request {
    fn into_frame(self) -> Frame {
        match self {
            Self::Share { id, held } => Frame(header(SHARE, id), Parcel::of_bytes(held.to_bytes())),
            Self::Forget { id } => Frame(header(FORGET, id), Parcel::default()),
            Self::Cancel { slot } => Frame(header(CANCEL, slot), Parcel::default()),
            Self::Run(Order { slot, kind, expected_ms, input }) => {
                Frame(Header { word: kind, amount: expected_ms, ..header(RUN, slot) }, input)
            }
        }
    }

    fn from_frame(Frame(Header { tag, id, word, amount, .. }, parcel): Frame) -> Option<Self> {
        Some(match tag {
            SHARE => Self::Share { id, held: Held::from_bytes(parcel.bytes) },
            FORGET => Self::Forget { id },
            CANCEL => Self::Cancel { slot: id },
            RUN => Self::Run(Order { slot: id, kind: word, expected_ms: amount, input: parcel }),
            _ => return None,
        })
    }
}

impl Framed for Reply {
    fn into_frame(self) -> Frame {
        match self {
            Self::Ready => Frame(header(READY, 0), Parcel::default()),
            Self::Pulse { slot } => Frame(header(PULSE, slot), Parcel::default()),
            Self::Progress { slot, fraction } => {
                Frame(Header { amount: fraction, ..header(PROGRESS, slot) }, Parcel::default())
            }
            Self::Message { slot, parcel } => Frame(header(MESSAGE, slot), parcel),
            Self::Done(Report { slot, thread, start_ms, duration_ms, outcome }) => {
                let (tag, parcel) = match outcome {
                    Ok(output) => (SUCCEEDED, output),
                    Err(JobError::Cancelled) => (CANCELLED, Parcel::default()),
                    Err(JobError::Failed(text)) => (FAILED, Parcel::of_bytes(text.into_bytes())),
                    Err(JobError::Crashed(text)) => (CRASHED, Parcel::of_bytes(text.into_bytes())),
                };
                Frame(Header { word: thread, amount: duration_ms, start_ms, ..header(tag, slot) }, parcel)
            }
        }
    }

    fn from_frame(Frame(Header { tag, id: slot, word, amount, start_ms, .. }, parcel): Frame) -> Option<Self> {
        let outcome = match tag {
            READY => return Some(Self::Ready),
            PULSE => return Some(Self::Pulse { slot }),
            PROGRESS => return Some(Self::Progress { slot, fraction: amount }),
            MESSAGE => return Some(Self::Message { slot, parcel }),
            SUCCEEDED => Ok(parcel),
            CANCELLED => Err(JobError::Cancelled),
            FAILED => Err(JobError::Failed(text_of(parcel))),
            CRASHED => Err(JobError::Crashed(text_of(parcel))),
            _ => return None,
        };
        Some(Self::Done(Report { slot, thread: word, start_ms, duration_ms: amount, outcome }))
    }
}

#[cold]
#[inline(never)]
fn text_of(parcel: Parcel) -> String {
    String::from_utf8(parcel.bytes).unwrap_or_default()
}

pub(super) fn encode<T: Framed>(batch: Vec<T>) -> Array {
    write(&mut batch.into_iter().map(T::into_frame))
}

/// `None` if the message comes from another version.
pub(super) fn decode<T: Framed>(message: &Array) -> Option<Vec<T>> {
    let mut batch = Vec::new();
    read(message, &mut |frame| T::from_frame(frame).map(|item| batch.push(item)))?;
    Some(batch)
}

fn write(frames: &mut dyn Iterator<Item = Frame>) -> Array {
    let (message, mut bytes) = (Array::new(), Vec::new());
    // An array that has ever had a hole is cloned as a sparse one, which is slower.
    message.push(&JsValue::NULL);
    for Frame(header, parcel) in frames {
        let (byte_len, buffer_count) = (parcel.bytes.len() as u32, parcel.buffers.len() as u32);
        bytes.extend_from_slice(bytemuck::bytes_of(&Header { byte_len, buffer_count, ..header }));
        bytes.extend_from_slice(&parcel.bytes);
        for buffer in parcel.buffers {
            message.push(&buffer.into_js());
        }
    }
    message.set(0, pack(&bytes));
    message
}

fn read(message: &Array, take: &mut dyn FnMut(Frame) -> Option<()>) -> Option<()> {
    let bytes = unpack(message.get(0));
    let (mut rest, mut next_buffer) = (&bytes[..], 1);
    while !rest.is_empty() {
        let header: Header = bytemuck::pod_read_unaligned(rest.split_off(..size_of::<Header>())?);
        let mut parcel = Parcel::of_bytes(rest.split_off(..header.byte_len as usize)?.to_vec());
        for _ in 0..header.buffer_count {
            parcel.buffers.push(Buffer::from_js(message.get(next_buffer).unchecked_into()));
            next_buffer += 1;
        }
        take(Frame(header, parcel))?;
    }
    (next_buffer..message.length()).for_each(|spare| drop(Buffer::from_js(message.get(spare).unchecked_into())));
    Some(())
}
