//! A serialised value, with the buffers that travel beside it rather than inside it.

use super::{Buffer, JobError};
use serde::{Serialize, de::DeserializeOwned};
use std::cell::RefCell;

#[derive(Clone, Default)]
pub(super) struct Parcel {
    pub bytes: Vec<u8>,
    pub buffers: Vec<Buffer>,
    /// The resources that the value names. Only the sender needs them.
    pub resources: Vec<u32>,
}

thread_local! {
    /// Serde passes no context, so buffers and resource ids meet the parcel being packed or unpacked here.
    /// While unpacking, the next buffer is last.
    static OPEN: RefCell<Option<Parcel>> = const { RefCell::new(None) };
}

impl Parcel {
    #[cfg(target_arch = "wasm32")]
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub fn pack<T: Serialize>(value: &T) -> Result<Self, JobError> {
        let outer = OPEN.replace(Some(Self::default()));
        let bytes = postcard::to_allocvec(value);
        Self::close(outer, bytes.ok())
    }

    fn close(outer: Option<Self>, bytes: Option<Vec<u8>>) -> Result<Self, JobError> {
        let parcel = OPEN.replace(outer).unwrap_or_default();
        let bytes = bytes.ok_or("the job or its output cannot be serialised: sequences need a known length")?;
        Ok(Self { bytes, ..parcel })
    }

    pub fn unpack<T: DeserializeOwned>(self) -> Result<T, JobError> {
        let (bytes, outer) = self.open();
        let value = postcard::from_bytes(&bytes);
        OPEN.set(outer);
        value.map_err(|_| unreadable())
    }

    fn open(mut self) -> (Vec<u8>, Option<Self>) {
        self.buffers.reverse();
        (std::mem::take(&mut self.bytes), OPEN.replace(Some(self)))
    }

    /// Calls `access` on the parcel that is being packed or unpacked, if any.
    pub fn with_open<T>(access: impl FnOnce(&mut Self) -> T) -> Option<T> {
        OPEN.with_borrow_mut(|open| open.as_mut().map(access))
    }
}

#[cold]
#[inline(never)]
fn unreadable() -> JobError {
    "the job or its output cannot be deserialised: serde's `untagged`, `tag`, `flatten` and `skip_serializing_if` \
     are not supported"
        .into()
}
