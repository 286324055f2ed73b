//! Which requests for files are answered: only those for the server's own names, and for what lies in its folder.
//! Pages of other origins may read only the package.

use std::io;
use std::net::IpAddr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The build writes this beside the package's scripts: their paths, one to a line.
const PACKAGE_LIST: &str = "endless-terrain.files.txt";

pub(super) struct Site {
    /// With every link resolved.
    root: PathBuf,
    names: Vec<String>,
}

impl Site {
    /// Whoever lets an origin into the rooms trusts its name for files too.
    pub(super) fn new(folder: &Path, mut names: Vec<String>, origins: &[String]) -> io::Result<Self> {
        names.extend(origins.iter().filter_map(|origin| Some(origin.parse::<Uri>().ok()?.host()?.to_owned())));
        Ok(Self { root: folder.canonicalize()?, names })
    }

    /// Any site can point a name of its own at this machine, after which a browser lets its pages read the answers.
    /// It cannot do so with an address, or with `localhost`.
    fn answers_to(&self, authority: &Authority) -> bool {
        let host = authority.host().trim_end_matches('.').to_ascii_lowercase();
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || host.rsplit('.').next() == Some("localhost")
            || self.names.iter().any(|name| name == "*" || name.eq_ignore_ascii_case(&host))
    }

    /// Keeps `.git` and `.env` private when a project's own folder is served, even behind a link.
    async fn shows(&self, path: &str) -> bool {
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
        let is_public = |path: &Path| {
            path.components()
                .all(|step| matches!(step, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
        };
        let path = Path::new(path.trim_start_matches('/'));
        if !is_public(path) {
            return false;
        }
        let file = self.root.join(path);
        for candidate in [file.join("index.html"), file] {
            if let Ok(real) = tokio::fs::canonicalize(candidate).await {
                return real.strip_prefix(&self.root).is_ok_and(is_public);
            }
        }
        false
    }

    /// Whether a file is one of the package's own, which the list in its folder names. Those hold nothing of the user's.
    async fn is_of_package(&self, path: &str) -> bool {
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        let path = Path::new(path.trim_start_matches('/'));
        for folder in path.ancestors().skip(1) {
            if let Ok(list) = tokio::fs::read_to_string(self.root.join(folder).join(PACKAGE_LIST)).await {
                return list.lines().any(|name| folder.join(name) == path);
            }
        }
        false
    }
}

/// The headers that let pages of any origin load a response.
pub(super) const CORS: [(&str, &str); 2] =
    [("access-control-allow-origin", "*"), ("cross-origin-resource-policy", "cross-origin")];

pub(super) async fn admit(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    // Every browser sends the header.
    let host = request.headers().get(header::HOST).map(|host| Authority::try_from(host.as_bytes()));
    if host.is_some_and(|host| !host.is_ok_and(|host| site.answers_to(&host))) {
        return (StatusCode::FORBIDDEN, "this server does not answer to that name; see --allow-host").into_response();
    }
    if !site.shows(request.uri().path()).await {
        return StatusCode::NOT_FOUND.into_response();
    }
    let is_shared = site.is_of_package(request.uri().path()).await;
    let response = next.run(request).await;
    if is_shared { (CORS, response).into_response() } else { response }
}
