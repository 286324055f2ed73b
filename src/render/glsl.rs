//! Shader sources without their comments and indentation, which would otherwise be a tenth of the download.

/// The text of a shader file, as `include_str!` finds it.
macro_rules! glsl {
    ($path:literal) => {{
        const SOURCE: &[u8] = include_bytes!($path);
        const LEN: usize = $crate::render::glsl::strip::<0>(SOURCE).1;
        const BYTES: [u8; LEN] = $crate::render::glsl::strip(SOURCE).0;
        const TEXT: &str = match str::from_utf8(&BYTES) {
            Ok(text) => text,
            Err(_) => panic!("a shader is not UTF-8"),
        };
        TEXT
    }};
}

/// The first `N` bytes that are kept, and how many there are in all.
pub const fn strip<const N: usize>(source: &[u8]) -> ([u8; N], usize) {
    let (mut kept, mut len, mut at, mut last, mut is_comment) = ([0; N], 0, 0, b'\n', false);
    while at < source.len() {
        let byte = source[at];
        at += 1;
        is_comment = byte != b'\n' && (is_comment || byte == b'/' && source[at] == b'/');
        let is_blank = last == b'\n' && byte.is_ascii_whitespace();
        if !is_comment && !is_blank {
            if len < N {
                kept[len] = byte;
            }
            (len, last) = (len + 1, byte);
        }
    }
    (kept, len)
}
