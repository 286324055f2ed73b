//! The session exports.
