//! A blocking socket on a thread of its own.

use super::SocketEvent;
use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, Message};

/// One thread reads and writes, so a message may wait this long for a read to give way.
const READ_TURN: Duration = Duration::from_millis(4);

pub struct Socket(Sender<Vec<u8>>);

impl Socket {
    pub fn open(url: &str, report: impl Fn(SocketEvent) + Send + 'static) -> Self {
        let ((sender, outgoing), url) = (channel(), url.to_owned());
        std::thread::spawn(move || {
            if let Err(error) = converse(&url, &outgoing, &report) {
                report(SocketEvent::Closed(error.to_string()));
            }
        });
        Self(sender)
    }

    pub fn send(&self, bytes: Vec<u8>) {
        // If the thread has ended, its `Closed` event is on the way.
        _ = self.0.send(bytes);
    }
}

fn converse(url: &str, outgoing: &Receiver<Vec<u8>>, report: &dyn Fn(SocketEvent)) -> Result<(), Error> {
    let (mut socket, _) = tungstenite::connect(url)?;
    if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
        stream.set_read_timeout(Some(READ_TURN))?;
    }
    report(SocketEvent::Opened);
    loop {
        match outgoing.try_recv() {
            Ok(bytes) => socket.send(Message::binary(bytes))?,
            Err(TryRecvError::Disconnected) => return socket.close(None),
            Err(TryRecvError::Empty) => match socket.read() {
                Ok(Message::Binary(bytes)) => report(SocketEvent::Received(bytes.into())),
                Ok(_) => {}
                Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Err(error) => return Err(error),
            },
        }
    }
}
