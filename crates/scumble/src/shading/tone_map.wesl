// Tone mappers, from linear light of any brightness to linear light between 0 and 1, both with sRGB's primaries.
// Hosts get this text for their own shaders, so it needs nothing else and all its names start alike.

// Khronos PBR Neutral, from its specification.
fn tone_map_neutral(light: vec3f) -> vec3f {
    let darkest = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(color.r, max(color.g, color.b));
    if peak < 0.76 {
        return color;
    }
    let new_peak = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

// Stephen Hill's fit to the ACES reference and output transforms, exposed as glTF viewers expose it.
fn tone_map_aces(light: vec3f) -> vec3f {
    let to_aces = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    let from_aces = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let v = to_aces * light / 0.6;
    return from_aces * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
fn tone_map_agx(light: vec3f) -> vec3f {
    let inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    let outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(inset * light, vec3f(1e-10))) + 12.47393) / 16.5);
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(outset * curved, vec3f(1e-10)), vec3f(2.2));
}

// `mapper` is the number that `tone_mapper` in `mod.rs` gives.
fn tone_map_with(mapper: u32, light: vec3f) -> vec3f {
    switch mapper {
        case 1u: { return saturate(tone_map_neutral(light)); }
        case 2u: { return saturate(tone_map_aces(light)); }
        case 3u: { return saturate(tone_map_agx(light)); }
        default: { return light; }
    }
}
