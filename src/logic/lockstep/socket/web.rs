//! The browser's WebSocket.

use super::SocketEvent;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, Event, MessageEvent, WebSocket};

type Listener = Closure<dyn Fn(Event)>;

/// Empty if the browser would not even try.
pub struct Socket(Option<(WebSocket, Listener)>);

impl Socket {
    pub fn open(url: &str, report: impl Fn(SocketEvent) + 'static) -> Self {
        let socket = match WebSocket::new(url) {
            Ok(socket) => socket,
            Err(error) => {
                report(SocketEvent::Closed(error.unchecked_into::<js_sys::Error>().message().into()));
                return Self(None);
            }
        };
        socket.set_binary_type(BinaryType::Arraybuffer);
        let listener = Listener::new(move |event: Event| {
            report(match event.type_().as_str() {
                "open" => SocketEvent::Opened,
                "message" => {
                    SocketEvent::Received(Uint8Array::new(&event.unchecked_into::<MessageEvent>().data()).to_vec())
                }
                // Browsers do not say which.
                _ => SocketEvent::Closed("it is down, or does not allow this page's origin (--allow-origin)".into()),
            });
        });
        listen(&socket, Some(listener.as_ref().unchecked_ref()));
        Self(Some((socket, listener)))
    }

    pub fn send(&self, bytes: Vec<u8>) {
        if let Some((socket, _)) = self.0.as_ref().filter(|(socket, _)| socket.ready_state() == WebSocket::OPEN) {
            // Sending throws only before the socket is open.
            _ = socket.send_with_array_buffer(&Uint8Array::from(&bytes[..]).buffer());
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some((socket, _)) = &self.0 {
            listen(socket, None);
            _ = socket.close();
        }
    }
}

fn listen(socket: &WebSocket, listener: Option<&Function>) {
    socket.set_onopen(listener);
    socket.set_onmessage(listener);
    socket.set_onclose(listener);
}
