// Cuts a layer by where it is on the screen and in depth, and hands what is left to the transparency mode.

fn deliver(layer: Layer) -> vec4f {
    if CUTS_LAYERS {
        let device = vec4f(to_device(layer.pixel), layer.depth, 1.0);
        for (var i = 0u; i < view.sections.count; i++) {
            if is_beyond(view.sections.device_planes[i], device) {
                discard;
            }
        }
    }
    return receive(layer);
}
