//! The relay on a real loopback socket, with real sessions and with clients that misbehave.
#![cfg(all(feature = "cli", feature = "travellers", not(target_arch = "wasm32")))]

#[path = "../../examples/lockstep.rs"]
#[expect(dead_code, reason = "the example's main")]
mod example;
mod guards;
mod sessions;
mod support;
