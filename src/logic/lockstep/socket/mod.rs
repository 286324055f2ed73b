//! A WebSocket client with one interface, natively and in the browser. Dropping a socket closes it.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::Socket;
#[cfg(target_arch = "wasm32")]
pub(super) use web::Socket;

pub(super) enum SocketEvent {
    Opened,
    Received(Vec<u8>),
    /// The last event, with its reason. It may come without `Opened`.
    Closed(String),
}
