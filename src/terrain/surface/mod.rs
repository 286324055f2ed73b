//! What covers the height field: materials, their colours, and props.

mod paint;
mod patch;
mod props;

pub(super) use paint::Painter;
pub use patch::{Patch, Surface};
pub use props::Prop;
