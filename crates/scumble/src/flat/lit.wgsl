// Lights the meshes of a painter group.
fn member_light(surface: Surface, position: vec3f) -> vec3f {
    return shade(surface, position);
}
