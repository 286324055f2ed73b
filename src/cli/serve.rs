//! `endless-terrain serve`: static files with cross-origin isolation, and the relay of shared sessions.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use super::{Failure, relay};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to serve. Names that begin with a dot are not served
    #[arg(default_value = ".")]
    folder: PathBuf,

    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,

    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,

    /// Leave out the COOP and COEP headers, as most static hosts do; the page then uses plain workers
    #[arg(long)]
    no_isolation: bool,

    /// Let pages of other origins load these files, as a CDN does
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
    let listener = TcpListener::bind(address).await.map_err(|error| {
        format!("cannot listen on {address}: {error}; choose another --port, or --port 0 for any free one")
    })?;
    println!("{}", url(listener.local_addr()?));

    // Session messages are small and must not wait for an acknowledgement. Failing to say so only costs latency.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, site(arguments)).await?)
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

fn site(arguments: Arguments) -> Router {
    let mut headers = vec![("cache-control", "no-cache"), ("x-content-type-options", "nosniff")];
    if !arguments.no_isolation {
        headers.push(("cross-origin-opener-policy", "same-origin"));
        headers.push(("cross-origin-embedder-policy", "require-corp"));
    }
    if arguments.cors {
        headers.push(("access-control-allow-origin", "*"));
        headers.push(("cross-origin-resource-policy", "cross-origin"));
    }

    let files =
        Router::new().fallback_service(ServeDir::new(&arguments.folder)).layer(middleware::from_fn(hide_dotfiles));
    headers.into_iter().fold(files.merge(relay::router(arguments.relay)), |router, (name, value)| {
        router.layer(SetResponseHeaderLayer::overriding(HeaderName::from_static(name), HeaderValue::from_static(value)))
    })
}

/// Keeps `.git` and `.env` private when a project's own folder is served.
async fn hide_dotfiles(request: Request, next: Next) -> Response {
    let path = request.uri().path().to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/").replace("%5c", "/");
    if path.split(['/', '\\']).any(|name| name.starts_with('.')) {
        return StatusCode::NOT_FOUND.into_response();
    }
    next.run(request).await
}
