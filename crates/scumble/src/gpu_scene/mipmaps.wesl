// Makes a mipmap from the next larger one, as the mean of the area that each texel covers. Along an odd side that is
// three texels, not two, so that none is skipped.

@group(0) @binding(0) var larger: texture_2d<f32>;

@fragment
fn halve(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let size = textureDimensions(larger);
    let span = vec2f(size) / vec2f(max(size / 2u, vec2u(1u)));
    let start = floor(position.xy) * span;
    var sum = vec4f(0.0);
    for (var i = 0u; i < 9u; i++) {
        let texel = 2.0 * floor(position.xy) + vec2f(vec2u(i % 3u, i / 3u));
        let overlap = max(min(texel + 1.0, start + span) - max(texel, start), vec2f(0.0));
        if overlap.x * overlap.y > 0.0 {
            sum += overlap.x * overlap.y * textureLoad(larger, min(vec2u(texel), size - 1u), 0);
        }
    }
    return sum / (span.x * span.y);
}
