//! `endless-terrain serve`: static files with cross-origin isolation, and the relay of shared sessions.

mod guards;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, header};
use axum::serve::Listener;
use axum::{Router, middleware};
use guards::Site;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tower::ServiceExt;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use super::{Failure, relay};

/// A connection is closed when it has gone this long without a whole request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to serve. Names that begin with a dot are not served, nor links that lead out of it
    #[arg(default_value = ".")]
    folder: PathBuf,

    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,

    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,

    /// Also answer to this host name, besides localhost and IP addresses; * for any
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// Leave out the COOP and COEP headers, as most static hosts do; the page then uses plain workers
    #[arg(long)]
    no_isolation: bool,

    /// Let pages of other origins load every file, as a CDN does, and not only those of the package
    #[arg(long)]
    cors: bool,

    #[command(flatten)]
    relay: relay::Options,
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    if !arguments.folder.is_dir() {
        return Err(format!("cannot serve {}: it is not a folder", arguments.folder.display()).into());
    }
    tokio::runtime::Runtime::new()?.block_on(listen(arguments))
}

async fn listen(arguments: Arguments) -> Result<(), Failure> {
    let address = SocketAddr::new(arguments.host, arguments.port);
    let mut listener = TcpListener::bind(address).await.map_err(|error| {
        format!("cannot listen on {address}: {error}; choose another --port, or --port 0 for any free one")
    })?;
    println!("{}", url(listener.local_addr()?));

    let service = TowerToHyperService::new(site(arguments)?);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        // Session messages are small and must not wait for an acknowledgement. Failing to say so only costs latency.
        _ = stream.set_nodelay(true);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service.clone()).with_upgrades());
    }
}

/// The address to type into a browser on this machine.
fn url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}/")
}

fn site(arguments: Arguments) -> std::io::Result<Router> {
    let mut headers = vec![("cache-control", "no-cache"), ("x-content-type-options", "nosniff")];
    if !arguments.no_isolation {
        headers.push(("cross-origin-opener-policy", "same-origin"));
        headers.push(("cross-origin-embedder-policy", "require-corp"));
    }
    if arguments.cors {
        headers.extend(guards::CORS);
    }

    let site = Arc::new(Site::new(&arguments.folder, arguments.allow_host, &arguments.relay.allow_origin)?);
    let files = Router::new().fallback_service(ServeDir::new(&arguments.folder));
    let (files, rooms) =
        (files.layer(middleware::from_fn_with_state(site, guards::admit)), relay::router(arguments.relay));
    // Only a WebSocket goes to the relay, so that a folder may be called `room` too.
    let router = Router::new().fallback(move |request: Request| {
        let is_socket =
            request.headers().get(header::UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
        if is_socket { rooms } else { files }.oneshot(request)
    });
    Ok(headers.into_iter().fold(router, |router, (name, value)| {
        router.layer(SetResponseHeaderLayer::overriding(HeaderName::from_static(name), HeaderValue::from_static(value)))
    }))
}
