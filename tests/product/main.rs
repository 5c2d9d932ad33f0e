//! The built program, driven as a user drives it, on lavapipe under the validation layer.

mod support;
