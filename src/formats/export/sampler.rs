//! Where an export's samples come from. Encoders are the same everywhere; who computes the ground is not.

use std::pin::Pin;

use crate::formats::Error;
use crate::terrain::products::{Channels, Region, Samples};
use crate::terrain::{Prop, Reach, World};

/// Something that is being computed.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Error>> + 'a>>;

/// Computes the ground for an export.
pub(crate) trait Sampler {
    /// Starts at once, not on the first poll, so that the next band is computed while this one is encoded.
    fn start(&self, region: Region, channels: Channels) -> Pending<'_, Samples>;

    fn props(&self, region: Region) -> Pending<'_, Vec<Prop>>;

    /// Of a square's corner and width.
    fn rivers(&self, square: [f64; 3]) -> Pending<'_, Vec<Reach>>;
}

/// Computes in this process. Awaiting it blocks until the result is there.
struct Local<'scope, 'env> {
    world: &'env World,
    threads: &'scope std::thread::Scope<'scope, 'env>,
}

impl Sampler for Local<'_, '_> {
    fn start(&self, region: Region, channels: Channels) -> Pending<'_, Samples> {
        let world = self.world;
        if cfg!(target_arch = "wasm32") {
            return Box::pin(async move { Ok(world.sample(&region, channels)) });
        }
        let thread = self.threads.spawn(move || world.sample(&region, channels));
        Box::pin(async move { Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))) })
    }

    fn props(&self, region: Region) -> Pending<'_, Vec<Prop>> {
        Box::pin(async move { self.world.props_in(&region).map_err(|error| Error::Invalid(error.to_string())) })
    }

    fn rivers(&self, [x, z, extent]: [f64; 3]) -> Pending<'_, Vec<Reach>> {
        Box::pin(async move { self.world.rivers(x, z, extent).map_err(|error| Error::Invalid(error.to_string())) })
    }
}

pub(super) fn with_local<T>(world: &World, run: impl FnOnce(&dyn Sampler) -> T) -> T {
    std::thread::scope(|threads| run(&Local { world, threads }))
}
