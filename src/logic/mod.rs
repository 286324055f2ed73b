//! The logic tree.
