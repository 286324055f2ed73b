//! What covers the height field: materials, their colours, and props.

mod form;
mod paint;
mod patch;
mod props;

pub use form::Form;
pub(super) use paint::Painter;
pub use patch::{Patch, Surface, Traits};
pub use props::Prop;
