// Puts the compute rasteriser's lines and points into the id pass's planes, through the usual depth test.

@group(3) @binding(2) var<storage> winners: array<vec2u>;
@group(3) @binding(3) var<storage> resolved: array<vec4u>;

@fragment
fn identify_winning_mark(@builtin(position) pixel: vec4f) -> TexelAtDepth {
    let at = u32(pixel.y) * u32(view.size.x) + u32(pixel.x);
    if winners[at].x == 0u {
        discard;
    }
    let mark = resolved[at];
    let position = position_at(pixel.xy, bitcast<f32>(mark.z));
    let kind = select(KIND_LINE, KIND_POINT, mark.w != 0u);
    let texel = identify(pixel.xy, Found(mark.x, position, -view.forward, kind, mark.y));
    return texel_at_depth(texel, bitcast<f32>(winners[at].y));
}
