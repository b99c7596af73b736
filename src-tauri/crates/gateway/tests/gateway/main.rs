//! A real gateway and engine, between an HTTP client that plays the window and the stand-in server.

mod echoes;
mod files;
mod guards;
mod relaying;
mod rig;
mod tasks;
