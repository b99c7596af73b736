//! What the scenarios and the simulation both put around a real engine.

mod device;
mod keyring;

pub use device::{Clock, Device, fields};
pub use keyring::FakeKeyring;
