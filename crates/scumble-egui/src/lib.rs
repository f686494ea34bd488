//! A viewport widget for egui.
