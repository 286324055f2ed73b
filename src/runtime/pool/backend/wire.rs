//! A batch of requests or replies as a JavaScript message: an array of `ArrayBuffer`s, all transferred. The first holds
//! the batch itself and the rest are its jobs' buffers.

use crate::runtime::{
    Buffer, JobError,
    pool::parcel::{Bytes, Parcel},
};
use js_sys::{Array, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;

pub(super) fn encode<T: Serialize>(batch: Vec<T>) -> Array {
    let parcel = Parcel::pack(&batch).unwrap_or_default();
    // With the batch gone, a buffer that nobody else holds is handed over without a copy.
    drop(batch);
    to_message(parcel)
}

pub(super) fn decode<T: DeserializeOwned>(message: &Array) -> Result<Vec<T>, JobError> {
    from_message(message).unpack()
}

fn to_message(parcel: Parcel) -> Array {
    let message = Array::new();
    message.push(&Uint8Array::from(&parcel.bytes.0[..]).buffer());
    for buffer in parcel.buffers {
        message.push(&buffer.into_js());
    }
    message
}

fn from_message(message: &Array) -> Parcel {
    let bytes = Bytes(Uint8Array::new(&message.get(0)).to_vec());
    let buffers = (1..message.length()).map(|index| Buffer::from_js(message.get(index).unchecked_into())).collect();
    Parcel { bytes, buffers, resources: Vec::new() }
}
