//! A relay on loopback, and a client that speaks the protocol by hand.

use endless_terrain::cli::relay::{Options, router};
use endless_terrain::logic::lockstep::Snapshot;
use endless_terrain::logic::lockstep::protocol::{Hello, Refusal, ToMember, ToRoom, VERSION, decode, encode};
use endless_terrain::sim::travellers::Travellers;
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;
use tungstenite::{Message, WebSocket};

pub const PATIENCE: Duration = Duration::from_secs(60);

/// Dropping it ends the server and its connections.
pub struct Relay {
    pub address: SocketAddr,
    _runtime: tokio::runtime::Runtime,
}

impl Relay {
    pub fn start(options: Options) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| stream.set_nodelay(true).unwrap());
        runtime.spawn(axum::serve(listener, router(options)).into_future());
        Self { address, _runtime: runtime }
    }

    pub fn url(&self, room: &str) -> String {
        format!("ws://{}/room/{room}", self.address)
    }

    /// The HTTP status if the handshake is refused.
    pub fn connect(&self, room: &str, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        let mut request = tungstenite::client::IntoClientRequest::into_client_request(self.url(room)).unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        // Each read clears the buffer first, which at the default size would be most of a benchmark's time.
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(16 << 10);
        match tungstenite::client::client_with_config(request, stream, Some(config)) {
            Ok((socket, _)) => Ok(Client(socket)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn join(&self, room: &str, key: u64) -> Result<Client, Refusal> {
        let mut client = self.connect(room, &[]).unwrap();
        let snapshot = Snapshot { tick: 0, state: encode(&Travellers::default()) };
        client.send(&ToRoom::Hello(Hello { version: VERSION, world: 0, key, snapshot, busy: false }));
        match client.receive() {
            Some(ToMember::Refused(why)) => Err(why),
            _ => Ok(client),
        }
    }
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    /// Says whether the connection took it.
    pub fn send(&mut self, message: &ToRoom) -> bool {
        self.0.send(Message::binary(encode(message))).is_ok()
    }

    /// `None` once the connection has ended.
    pub fn receive(&mut self) -> Option<ToMember> {
        loop {
            match self.0.read().ok()? {
                Message::Binary(bytes) => match decode(&bytes).unwrap() {
                    ToMember::Heartbeat => _ = self.send(&ToRoom::Heartbeat),
                    message => return Some(message),
                },
                Message::Close(_) => return None,
                _ => {}
            }
        }
    }

    pub fn wait<T>(&mut self, pick: impl FnMut(ToMember) -> Option<T>) -> Option<T> {
        std::iter::from_fn(|| self.receive()).find_map(pick)
    }
}
