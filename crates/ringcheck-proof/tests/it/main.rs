//! Valid certificates are accepted, and each way of damaging one is caught.

mod format;
mod symmetry;
