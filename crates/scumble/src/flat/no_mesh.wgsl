// Stands in for `mesh.wgsl` where no painter group holds a mesh.

fn mesh_color(spot: SheetSpot, attributes: u32, brush: vec4u, slot: u32, local: mat3x2f) -> vec4f {
    return vec4f(0.0);
}

fn mesh_adds(brush: vec4u) -> bool {
    return false;
}
