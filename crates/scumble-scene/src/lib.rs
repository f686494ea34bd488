//! Scumble's scene: nodes, geometry, materials, cameras, lights and animation, as plain data.
