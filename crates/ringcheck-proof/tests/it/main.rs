//! Valid certificates are accepted, and each way of damaging one is caught.

mod bundle;
mod format;
mod lrat;
mod replay;
mod symmetry;
