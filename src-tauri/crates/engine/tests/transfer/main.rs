//! The ways in and out: quick add, import and export.

mod bad_input;
mod desk;
mod merging;
mod quick_add;
mod reading;
mod round_trip;
