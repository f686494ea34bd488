// Stands in for `colors.wgsl` in a view whose sheets all fit the cache.
fn packed_color(sheet: u32, pixel: vec2u) -> vec2u {
    return vec2u(0u);
}
