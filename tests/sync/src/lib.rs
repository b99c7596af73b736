//! What the scenarios and the simulation both put around a real engine.

mod device;
mod keyring;
pub mod simulation;

pub use device::{Clock, Device, fields, id_of};
pub use keyring::FakeKeyring;
