//! Drives the widget with made-up input, on a real device.

mod camera;
mod gizmo;
mod picture;
mod review;
mod rig;
mod selection;
