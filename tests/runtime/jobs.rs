//! The job types of these tests, and the workers' entry point.

use endless_terrain::runtime::{
    Buffer, Clock, Job, JobContext, JobError, Pool, PoolBuilder, Resource, ResourceId, SystemClock,
};
use serde::{Deserialize, Serialize};
use std::{
    cell::Cell,
    sync::atomic::{AtomicU32, Ordering},
};

pub fn builder() -> PoolBuilder {
    Pool::builder()
        .register::<Echo>()
        .register::<EchoBytes>()
        .register::<Scale>()
        .register::<Lookup>()
        .register::<Count>()
        .register::<Spin>()
        .register::<Misbehave>()
        .register::<IsOnMainThread>()
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn pool_worker() {
    builder().serve();
}

macro_rules! job {
    ($name:ident -> $output:ty, |$job:pat_param, $cx:pat_param| $body:expr) => {
        impl Job for $name {
            const NAME: &'static str = stringify!($name);
            type Output = $output;

            fn run(self, $cx: &JobContext) -> Result<$output, JobError> {
                let $job = self;
                $body
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
pub struct Echo(pub u32);
job!(Echo -> u32, |Echo(value), _| Ok(value));

#[derive(Serialize, Deserialize)]
pub struct EchoBytes(pub Vec<u8>);
job!(EchoBytes -> Vec<u8>, |EchoBytes(bytes), _| Ok(bytes));

#[derive(Serialize, Deserialize)]
pub struct Unregistered;
job!(Unregistered -> (), |_, _| Ok(()));

/// Gives the scaled values, a label and their count as bytes.
#[derive(Serialize, Deserialize)]
pub struct Scale(pub Buffer, pub f32);
job!(Scale -> (Buffer, String, Buffer), |Scale(mut values, factor), cx| {
    let floats = values.as_mut_slice::<f32>();
    floats.iter_mut().for_each(|value| *value *= factor);
    let zeroes = cx.buffer::<u8>(floats.len());
    Ok((values, "scaled".into(), zeroes))
});

pub struct Table {
    pub entries: Vec<u8>,
    pub times_sent: AtomicU32,
}

impl Table {
    pub fn new(entries: &[u8]) -> Self {
        Self { entries: entries.to_vec(), times_sent: AtomicU32::new(0) }
    }
}

impl Resource for Table {
    fn to_bytes(&self) -> Vec<u8> {
        self.times_sent.fetch_add(1, Ordering::Relaxed);
        self.entries.clone()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, JobError> {
        Ok(Self::new(bytes))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Lookup(pub ResourceId<Table>, pub usize);
job!(Lookup -> u8, |Lookup(table, index), cx| Ok(cx.get(table)?.entries[index]));

/// Posts each number below its own.
#[derive(Serialize, Deserialize)]
pub struct Count(pub u32);
job!(Count -> (), |Count(end), cx| (0..end).try_for_each(|number| {
    cx.progress((number + 1) as f32 / end as f32);
    cx.post(&(number, "posted".to_owned()))
}));

/// Says that it has begun, then computes for this many milliseconds or until cancelled.
#[derive(Serialize, Deserialize)]
pub struct Spin(pub f64);
job!(Spin -> (), |Spin(ms), cx| {
    cx.post(&())?;
    let start = SystemClock.now_ms();
    while SystemClock.now_ms() - start < ms {
        cx.check()?;
    }
    Ok(())
});

#[derive(Serialize, Deserialize)]
pub enum Misbehave {
    Fail,
    Panic,
    /// Never answers and never raises an error.
    #[cfg(target_arch = "wasm32")]
    Hang,
}
job!(Misbehave -> (), |how, _| match how {
    Misbehave::Fail => Err("no such file".into()),
    Misbehave::Panic => panic!("on purpose"),
    #[cfg(target_arch = "wasm32")]
    Misbehave::Hang => loop {
        std::hint::spin_loop();
    },
});

thread_local!(pub static IS_MAIN_THREAD: Cell<bool> = const { Cell::new(false) });

#[derive(Serialize, Deserialize)]
pub struct IsOnMainThread;
job!(IsOnMainThread -> (bool, bool), |_, _| Ok((IS_MAIN_THREAD.get(), rayon::current_thread_index().is_some())));
