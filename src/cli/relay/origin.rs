//! Which pages may open a connection. Browsers let any page try, and say which it is in `Origin`.

use axum::http::{HeaderMap, Uri, header};
use std::net::IpAddr;

/// Reads an `--allow-origin` into the form that browsers send.
pub(super) fn parse(text: &str) -> Result<String, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let default_port = match origin.split_once("://") {
        _ if origin == "*" || origin == "null" => return Ok(origin),
        Some(("http", site)) if is_site(site) => ":80",
        Some(("https", site)) if is_site(site) => ":443",
        _ => return Err("an origin is a scheme, a host and perhaps a port, as in https://example.com, or *".into()),
    };
    Ok(origin.strip_suffix(default_port).unwrap_or(&origin).to_owned())
}

fn is_site(text: &str) -> bool {
    !text.contains(['*', '@']) && text.parse::<axum::http::uri::Authority>().is_ok()
}

pub(super) fn is_allowed(headers: &HeaderMap, allowed: &[String]) -> bool {
    // A program that is no browser sends none, and could send any.
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    if allowed.iter().any(|allowed| allowed == "*" || allowed == origin) {
        return true;
    }
    let Some(site) = Uri::try_from(origin.as_bytes()).ok().filter(|uri| uri.scheme().is_some()) else { return false };
    let Some(site) = site.authority() else { return false };
    // Anyone can point a name of theirs at this server, so only an address proves that the page came from here.
    match site.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || headers.get(header::HOST).is_some_and(|host| host == site.as_str()),
        Err(_) => site.host() == "localhost",
    }
}
