//! Reads glTF and scene files into a Scumble scene.
