//! The picture, checked by number against closed forms, with validation on.

mod coatings;
mod damage;
mod geometry;
mod lens;
mod lighting;
mod overlay;
mod particles;
mod rasterizers;
mod see_through;
mod studio;
mod water;
