//! The page exports.
