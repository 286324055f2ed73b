//! The pilot exports.
