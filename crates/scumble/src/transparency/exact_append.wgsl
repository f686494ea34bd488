// Adds a layer to its pixel's list. The hardware's depth test comes too late to stop that, so the test is made here.

@group(2) @binding(3) var sample_depths: texture_2d<f32>;

fn deliver(layer: Layer) -> vec4f {
    let pixel = vec2u(layer.pixel);
    var depths = vec4f(layer.depth);
    var shown = vec4u(1u, 0u, 0u, 0u);
    // Lets a layer that lies on an opaque surface pass, although its depths are not rounded as the hardware's were.
    var slack = 0.0;
    if LISTED_SAMPLES > 1u {
        depths += layer.depth_slope.x * SAMPLE_X + layer.depth_slope.y * SAMPLE_Y;
        shown = (vec4u(layer.coverage) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u);
        slack = 4e-7 * layer.depth + dot(abs(layer.depth_slope), vec2f(1.0 / 256.0));
    }
    shown *= vec4u(depths + slack >= textureLoad(sample_depths, pixel, 0));
    let count = dot(shown, vec4u(1u));
    if count == 0u || all(layer.color == vec4f(0.0)) || !take_turn(layer) {
        discard;
    }
    let number = atomicAdd(&list_heads[0], 1u) + 1u;
    if number <= blending.capacity {
        // The pixel's centre may lie outside a sliver, where its depth means nothing, so sort by the samples shown.
        let depth = select(layer.depth + dot(vec4f(shown), depths - layer.depth) / f32(count), layer.depth, count == 4u);
        let next = atomicExchange(&list_heads[list_of(pixel)], number);
        listed[3u * number] = pack_half4(layer.color);
        listed[3u * number + 1u] = vec2u(bitcast<u32>(depth), (dot(shown, vec4u(1u, 2u, 4u, 8u)) << LINK_BITS) | next);
        listed[3u * number + 2u] = vec2u(layer.slot, layer.detail);
        discard;
    }
    return layer.color;
}
