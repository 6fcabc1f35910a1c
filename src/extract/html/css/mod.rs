//! The part of the CSS cascade that decides whether text is visible and where words end.
//!
//! A rule whose condition depends on the device or on user interaction may or may not apply. A
//! property that such a rule would change is unknown, and an unknown property never hides text.

pub(super) mod cascade;
mod certainty;
pub(super) mod computed;
mod declaration;
mod media;
mod selector;
pub(super) mod sheet;
mod syntax;
mod value;
