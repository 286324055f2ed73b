//! The viewer exports.
