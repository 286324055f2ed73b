//! The codecs exports.
