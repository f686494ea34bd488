// The colours of a thin film, after Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of
// Varying Iridescence" (2017), as glTF's iridescence extension simplifies it.

import package::gpu::math::PI;
import super::brdf::schlick_weight;
import super::types::Surface;

// The Fourier transform of the eye's response, as linear sRGB, at a path difference in nanometres. It is the sum of one
// Gaussian for each of X, Y and Z, and a second for X.
fn fringe_color(path: f32, shift: vec3f) -> vec3f {
    let phase = 2.0 * PI * path;
    let heights = vec4f(0.84659, 1.00022, 1.00112, 0.15387);
    let frequencies = vec4f(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    let variances = vec4f(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    let waves = heights * cos(frequencies * phase + shift.xyzx) * exp(-phase * phase * variances);
    let rgb_from_xyz = mat3x3f(3.240454, -0.969266, 0.055643, -1.537139, 1.876011, -0.204026, -0.498531, 0.041556, 1.057225);
    return rgb_from_xyz * vec3f(waves.x + waves.w, waves.yz);
}

// The reflectance of a film over a base that reflects `base` face on.
fn film_reflectance(ior: f32, thickness: f32, base: vec3f, n_dot_v: f32) -> vec3f {
    let inside = sqrt(max(1.0 - (1.0 - n_dot_v * n_dot_v) / (ior * ior), 0.0));
    let top_amplitude = (ior - 1.0) / (ior + 1.0);
    let top = mix(top_amplitude * top_amplitude, 1.0, schlick_weight(n_dot_v));
    let base_amplitude = sqrt(clamp(base, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    let bottom_amplitude = (base_ior - ior) / (base_ior + ior);
    let bottom = mix(bottom_amplitude * bottom_amplitude, vec3f(1.0), schlick_weight(inside));

    let path = 2.0 * ior * thickness * inside;
    let shift = select(vec3f(PI), vec3f(0.0), base_ior < vec3f(ior));
    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let from_below = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    let first = 2.0 * (from_below - (1.0 - top)) * sqrt(round_trip);
    let fringes = fringe_color(path, shift) + sqrt(round_trip) * fringe_color(2.0 * path, 2.0 * shift);
    return top + from_below + first * fringes;
}

// The reflectance face on that gives, by Schlick's curve, what a surface's film reflects at this angle.
fn under_film(surface: Surface, base: vec3f, n_dot_v: f32) -> vec3f {
    // A film of no thickness must have no effect.
    let ior = mix(1.0, max(surface.iridescence_ior, 1.0), smoothstep(0.0, 0.03, surface.iridescence_thickness));
    let reflectance = film_reflectance(ior, surface.iridescence_thickness, base, n_dot_v);
    let schlick = min(schlick_weight(n_dot_v), 0.999);
    let share = select(0.0, surface.iridescence, surface.iridescence_thickness > 0.0);
    return mix(base, saturate((reflectance - schlick) / (1.0 - schlick)), share);
}
