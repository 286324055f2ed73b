//! A serialised value, with the buffers that travel beside it rather than inside it.

use super::{Buffer, JobError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use std::cell::RefCell;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Parcel {
    pub bytes: Bytes,
    pub buffers: Vec<Buffer>,
    /// The resources that the value names. Only the sender needs them.
    #[serde(skip)]
    pub resources: Vec<u32>,
}

thread_local! {
    /// Serde passes no context, so buffers and resource ids meet the parcel being packed or unpacked here.
    /// While unpacking, the next buffer is last.
    static OPEN: RefCell<Option<Parcel>> = const { RefCell::new(None) };
}

impl Parcel {
    pub fn pack<T: Serialize>(value: &T) -> Result<Self, JobError> {
        let outer = OPEN.replace(Some(Self::default()));
        let bytes = postcard::to_allocvec(value);
        Self::close(outer, bytes.ok())
    }

    fn close(outer: Option<Self>, bytes: Option<Vec<u8>>) -> Result<Self, JobError> {
        let parcel = OPEN.replace(outer).unwrap_or_default();
        let bytes = bytes.ok_or("the job or its output cannot be serialised: sequences need a known length")?;
        Ok(Self { bytes: Bytes(bytes), ..parcel })
    }

    pub fn unpack<T: DeserializeOwned>(self) -> Result<T, JobError> {
        let (bytes, outer) = self.open();
        let value = postcard::from_bytes(&bytes);
        OPEN.set(outer);
        value.map_err(|_| unreadable())
    }

    fn open(mut self) -> (Vec<u8>, Option<Self>) {
        self.buffers.reverse();
        (std::mem::take(&mut self.bytes.0), OPEN.replace(Some(self)))
    }

    /// Calls `access` on the parcel that is being packed or unpacked, if any.
    pub fn with_open<T>(access: impl FnOnce(&mut Self) -> T) -> Option<T> {
        OPEN.with_borrow_mut(|open| open.as_mut().map(access))
    }
}

fn unreadable() -> JobError {
    "the job or its output cannot be deserialised: serde's `untagged`, `tag`, `flatten` and `skip_serializing_if` \
     are not supported"
        .into()
}

/// Bytes that serde copies in one piece.
#[derive(Clone, Default)]
pub(super) struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.to_vec()))
    }
}
