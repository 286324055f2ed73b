//! What is wrong with some settings, and where.

use std::fmt;

/// A refused setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingsError {
    /// The field, such as `layers.0.octaves`. Empty when the fault lies with the settings as a whole.
    pub path: String,
    /// What was found and what is allowed.
    pub message: String,
}

impl SettingsError {
    /// An error whose message is `parts` joined.
    #[cold]
    #[inline(never)]
    pub(crate) fn new(path: &str, parts: &[&str]) -> Self {
        Self { path: path.to_owned(), message: parts.concat() }
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.path.is_empty() { "settings" } else { &self.path })?;
        f.write_str(": ")?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for SettingsError {}

/// A number as a message shows it. On the web JavaScript spells it, which keeps Rust's tables out of the download.
pub fn number_text(number: f64) -> String {
    #[cfg(target_arch = "wasm32")]
    return js_sys::Number::from(number).to_string_with_radix(10).map(String::from).unwrap_or_default();
    #[cfg(not(target_arch = "wasm32"))]
    if number.abs() < 1e21 { number.to_string() } else { format!("{number:e}") }
}

/// The path of `key` within `parent`.
#[inline(never)]
pub(super) fn child(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { [parent, ".", key].concat() }
}

/// The path of an item of a list.
#[inline(never)]
pub(super) fn item(parent: &str, index: usize) -> String {
    child(parent, &number_text(index as f64))
}

/// The start of a user's text, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(40);
    [&text[..end], if end < text.len() { "…" } else { "" }].concat()
}

/// The end of a message about an unknown name: the nearest of `names`, then all of them.
#[cold]
#[inline(never)]
pub(super) fn suggest(unknown: &str, names: &[&str]) -> String {
    let unknown = excerpt(unknown);
    let Some(nearest) = names.iter().min_by_key(|name| edit_distance(&unknown, name)) else {
        return "There are none.".to_owned();
    };
    ["Did you mean \"", nearest, "\"? Allowed: ", &names.join(", "), "."].concat()
}

/// Levenshtein distance, ignoring letter case.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut costs: Vec<usize> = (0..=b.len()).collect();
    for from in a.bytes() {
        let mut diagonal = costs[0];
        costs[0] += 1;
        for (at, to) in b.bytes().enumerate() {
            let replace = diagonal + usize::from(!from.eq_ignore_ascii_case(&to));
            diagonal = costs[at + 1];
            costs[at + 1] = replace.min(diagonal + 1).min(costs[at] + 1);
        }
    }
    costs[b.len()]
}
