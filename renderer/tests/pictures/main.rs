//! The picture, checked by number against closed forms, with validation on.

mod damage;
mod geometry;
mod lighting;
mod overlay;
mod see_through;
mod studio;
