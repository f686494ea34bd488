// Stands in for `lit.wgsl` where only alpha matters.
fn member_light(surface: Surface, position: vec3f) -> vec3f {
    return vec3f(0.0);
}
