//! Large, read-only values that go to each worker once and are then named by id.

use super::{
    JobError, Pool,
    parcel::{Bytes, Parcel},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{
    any::Any,
    fmt,
    marker::PhantomData,
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
};

/// A value that many jobs read, such as a world or a decoded image. Threads of one memory share it as it is.
pub trait Resource: Send + Sync + Sized + 'static {
    /// What is sent to a worker with its own memory.
    fn to_bytes(&self) -> Vec<u8>;

    /// Rebuilds the value, once on each such worker.
    fn from_bytes(bytes: &[u8]) -> Result<Self, JobError>;
}

/// Keeps a resource, and its pool, available. Workers forget it once the last clone is dropped and the jobs that name
/// it have settled.
pub struct Shared<R> {
    value: Arc<R>,
    lease: Rc<Lease>,
}

impl<R: Resource> Shared<R> {
    pub(super) fn new(pool: &Pool, value: Arc<R>) -> Self {
        let to_bytes: ToBytes = |any| any.downcast_ref().map(R::to_bytes).unwrap_or_default();
        Self { lease: pool.lease(Held::new(Form::Value(value.clone(), to_bytes))), value }
    }

    /// What a job carries in place of the value.
    pub fn id(&self) -> ResourceId<R> {
        ResourceId(self.lease.id, PhantomData)
    }

    /// The value.
    pub fn value(&self) -> &Arc<R> {
        &self.value
    }
}

impl<R> Clone for Shared<R> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), lease: self.lease.clone() }
    }
}

/// Held by each [`Shared`] and each unsettled job that names the resource.
pub(super) struct Lease {
    pub id: u32,
    pub held: Held,
    pub pool: Pool,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.forget(self.id);
    }
}

/// Names a shared resource inside a job. [`JobContext::get`](super::JobContext::get) gives the value.
pub struct ResourceId<R>(u32, PhantomData<fn() -> R>);

impl<R> Clone for ResourceId<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for ResourceId<R> {}

impl<R> PartialEq for ResourceId<R> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<R> Eq for ResourceId<R> {}

impl<R> fmt::Debug for ResourceId<R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "ResourceId({})", self.0)
    }
}

impl<R> Serialize for ResourceId<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Parcel::with_open(|parcel| parcel.resources.push(self.0));
        serializer.serialize_u32(self.0)
    }
}

impl<'de, R> Deserialize<'de> for ResourceId<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(|id| Self(id, PhantomData))
    }
}

type AnyValue = Arc<dyn Any + Send + Sync>;
type ToBytes = fn(&(dyn Any + Send + Sync)) -> Vec<u8>;

/// A resource of any type. One that came as bytes is rebuilt by the first job that asks, since only that knows the
/// type. The lock is never contended on a page, where that would trap: no other thread shares its memory.
#[derive(Clone)]
pub(super) struct Held(Arc<Mutex<Form>>);

enum Form {
    Bytes(Vec<u8>),
    Value(AnyValue, ToBytes),
}

impl Held {
    fn new(form: Form) -> Self {
        Self(Arc::new(Mutex::new(form)))
    }

    fn value(&self, rebuild: fn(&[u8]) -> Result<AnyValue, JobError>) -> Result<AnyValue, JobError> {
        let mut form = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*form {
            Form::Value(value, _) => Ok(value.clone()),
            Form::Bytes(bytes) => {
                let value = rebuild(bytes)?;
                // Workers never pass a resource on.
                *form = Form::Value(value.clone(), |_| Vec::new());
                Ok(value)
            }
        }
    }
}

impl Serialize for Held {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            Form::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Form::Value(value, to_bytes) => serializer.serialize_bytes(&to_bytes(&**value)),
        }
    }
}

impl<'de> Deserialize<'de> for Held {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Bytes::deserialize(deserializer).map(|bytes| Self::new(Form::Bytes(bytes.0)))
    }
}

/// The resources that one worker knows. A job runs on a snapshot, so reading takes no lock on the list.
#[derive(Clone, Default)]
pub(super) struct Resources(Arc<Vec<(u32, Held)>>);

impl Resources {
    pub fn insert(&mut self, id: u32, held: Held) {
        Arc::make_mut(&mut self.0).push((id, held));
    }

    pub fn remove(&mut self, id: u32) {
        Arc::make_mut(&mut self.0).retain(|(known, _)| *known != id);
    }

    pub fn get<R: Resource>(&self, id: ResourceId<R>) -> Result<Arc<R>, JobError> {
        let value = self.find(id.0)?.value(|bytes| Ok(Arc::new(R::from_bytes(bytes)?)))?;
        value.downcast().map_err(|_| unknown_resource())
    }

    fn find(&self, id: u32) -> Result<&Held, JobError> {
        self.0.iter().find(|(known, _)| *known == id).map(|(_, held)| held).ok_or_else(unknown_resource)
    }
}

pub(super) fn unknown_resource() -> JobError {
    "the job names a resource that this pool does not have: keep its `Shared` until the job is submitted".into()
}
