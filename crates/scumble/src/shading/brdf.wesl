// How a surface reflects light from one direction: glTF's lobes, scaled so that they conserve energy.
//
// From the top, the layers are the clear coat, the sheen, the microfacets, and what scatters or passes through. Each
// gets what those above it do not send towards the camera.

import material::{HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_IRIDESCENCE, HAS_SHEEN, HAS_SPECULAR};
import package::gpu::math::{PI, direction_or, max_component};
import package::view::uniform::to_camera;
import super::albedo::lobe_albedos;
import super::film::under_film;
import super::types::Surface;

// A perfect mirror would reflect a punctual light in no pixel at all.
const LEAST_ROUGHNESS = 0.045;
// Below this, the sheen is too thin a rim for its table.
const LEAST_SHEEN_ROUGHNESS = 0.15;

// A microfacet lobe's Fresnel term, with the light that bounces between facets made up for.
struct Fresnel {
    face_on: vec3f,
    edge_on: vec3f,
    // The share of light from all around that the lobe returns.
    albedo: vec3f,
}

struct Brdf {
    normal: vec3f,
    to_camera: vec3f,
    n_dot_v: f32,
    roughness: f32,
    specular: Fresnel,
    // The share of light that gets under all the reflecting layers, and the share that is scattered back from there.
    entering: f32,
    diffuse: vec3f,
    anisotropy: f32,
    anisotropy_direction: vec3f,
    sheen: vec3f,
    sheen_albedo: f32,
    sheen_roughness: f32,
    coat: Fresnel,
    coat_normal: vec3f,
    coat_n_dot_v: f32,
    coat_roughness: f32,
}

fn facing_cosine(normal: vec3f, v: vec3f) -> f32 {
    return clamp(abs(dot(normal, v)), 1e-4, 1.0);
}

fn schlick_weight(cosine: f32) -> f32 {
    let grazing = 1.0 - saturate(cosine);
    return grazing * grazing * grazing * grazing * grazing;
}

// The gain is from Turquin, "Practical Multiple Scattering Compensation for Microfacet Models" (2019).
fn compensated_fresnel(face_on: vec3f, edge_on: f32, albedos: vec3f) -> Fresnel {
    let gain = 1.0 + face_on * (1.0 / (albedos.x + albedos.y) - 1.0);
    return Fresnel(face_on * gain, edge_on * gain, (face_on * albedos.x + edge_on * albedos.y) * gain);
}

fn mixed_fresnel(a: Fresnel, a_share: f32, b: Fresnel, b_share: f32) -> Fresnel {
    return Fresnel(
        a.face_on * a_share + b.face_on * b_share,
        a.edge_on * a_share + b.edge_on * b_share,
        a.albedo * a_share + b.albedo * b_share,
    );
}

// The albedos of a stretched lobe, from those of a round one of the same mean width. Their sum is read at the angle
// where that is masked as much, and then corrected by a least-squares fit to the true sum, which it meets within 1.8%.
fn stretched_albedos(brdf: Brdf) -> vec3f {
    let widths2 = stretched_alphas(brdf) * stretched_alphas(brdf);
    let mean2 = 0.5 * (widths2.x + widths2.y);
    let mean = sqrt(mean2);
    let axes = mat2x3f(brdf.anisotropy_direction, cross(brdf.normal, brdf.anisotropy_direction));
    let slopes2 = (brdf.to_camera * axes) * (brdf.to_camera * axes) * widths2;
    let whole = slopes2.x + slopes2.y + mean2 * brdf.n_dot_v * brdf.n_dot_v;
    let cosine2 = mean2 * brdf.n_dot_v * brdf.n_dot_v / whole;
    let alike = dot(lobe_albedos(sqrt(cosine2), sqrt(mean)).xy, vec2f(1.0));
    let stretch = widths2.x / mean2 - 1.0;
    let lean = (slopes2.x - slopes2.y) / whole;
    let correction = stretch * (0.455 * cosine2 * mean2 - 0.084) + lean * (0.962 * mean - 1.012 * mean2);
    let split = lobe_albedos(brdf.n_dot_v, sqrt(mean));
    return split * alike * (1.0 + (1.0 - alike) * stretch * correction) / (split.x + split.y);
}

fn brdf_of(surface: Surface, position: vec3f) -> Brdf {
    var brdf: Brdf;
    brdf.normal = surface.normal;
    brdf.to_camera = to_camera(position);
    brdf.n_dot_v = facing_cosine(brdf.normal, brdf.to_camera);
    brdf.roughness = max(surface.roughness, LEAST_ROUGHNESS);

    // What the layers so far let through.
    var left = 1.0;
    if HAS_CLEARCOAT {
        brdf.coat_normal = surface.clearcoat_normal;
        brdf.coat_n_dot_v = facing_cosine(brdf.coat_normal, brdf.to_camera);
        brdf.coat_roughness = max(surface.clearcoat_roughness, LEAST_ROUGHNESS);
        let whole = compensated_fresnel(vec3f(0.04), 1.0, lobe_albedos(brdf.coat_n_dot_v, brdf.coat_roughness));
        brdf.coat = mixed_fresnel(whole, surface.clearcoat, Fresnel(), 0.0);
        left -= brdf.coat.albedo.r;
    }
    if HAS_SHEEN {
        brdf.sheen_roughness = max(surface.sheen_roughness, LEAST_SHEEN_ROUGHNESS);
        brdf.sheen_albedo = lobe_albedos(brdf.n_dot_v, brdf.sheen_roughness).z;
        // Edge on, the lobe as published returns more than it is given.
        let color = surface.sheen_color / max(brdf.sheen_albedo, 1.0);
        brdf.sheen = color * left;
        left *= 1.0 - max_component(color) * brdf.sheen_albedo;
    }

    var albedos = lobe_albedos(brdf.n_dot_v, brdf.roughness);
    if HAS_ANISOTROPY {
        brdf.anisotropy = surface.anisotropy;
        brdf.anisotropy_direction = surface.anisotropy_direction;
        albedos = stretched_albedos(brdf);
    }
    var dielectric_f0 = vec3f(surface.reflectance);
    var dielectric_f90 = 1.0;
    var metal_f0 = surface.color.rgb;
    if HAS_SPECULAR {
        dielectric_f0 = min(dielectric_f0 * surface.specular_color, vec3f(1.0)) * surface.specular;
        dielectric_f90 = surface.specular;
    }
    if HAS_IRIDESCENCE {
        dielectric_f0 = under_film(surface, dielectric_f0, brdf.n_dot_v);
        metal_f0 = under_film(surface, metal_f0, brdf.n_dot_v);
    }
    // The gain is not linear in the reflectance, so a metal and a dielectric are mixed only after it.
    let dielectric = compensated_fresnel(dielectric_f0, dielectric_f90, albedos);
    let metal = compensated_fresnel(metal_f0, 1.0, albedos);
    brdf.specular = mixed_fresnel(dielectric, left * (1.0 - surface.metallic), metal, left * surface.metallic);
    brdf.entering = left * (1.0 - surface.metallic) * saturate(1.0 - max_component(dielectric.albedo));
    brdf.diffuse = surface.color.rgb * brdf.entering * (1.0 - surface.transmission);
    return brdf;
}

// GGX's distribution times Smith's height-correlated visibility, times the light's cosine.
fn round_lobe(normal: vec3f, n_dot_v: f32, roughness: f32, to_light: vec3f, halfway: vec3f) -> f32 {
    let n_dot_l = saturate(dot(normal, to_light));
    let n_dot_h = saturate(dot(normal, halfway));
    let alpha = roughness * roughness;
    let alpha2 = alpha * alpha;
    let spread = (1.0 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * alpha2;
    let masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2));
    let shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return alpha2 * n_dot_l / (2.0 * PI * spread * spread * (masking + shadowing));
}

// The widths of an anisotropic lobe, along its direction and across it.
fn stretched_alphas(brdf: Brdf) -> vec2f {
    let alpha = brdf.roughness * brdf.roughness;
    return vec2f(mix(alpha, 1.0, brdf.anisotropy * brdf.anisotropy), alpha);
}

// The same as `round_lobe`, with two widths.
fn stretched_lobe(brdf: Brdf, to_light: vec3f, halfway: vec3f) -> f32 {
    let axes = mat3x3f(brdf.anisotropy_direction, cross(brdf.normal, brdf.anisotropy_direction), brdf.normal);
    let alphas = vec3f(stretched_alphas(brdf), 1.0);
    let slope = (halfway * axes) / alphas;
    let spread = dot(slope, slope);
    let n_dot_l = saturate(dot(brdf.normal, to_light));
    let masking = n_dot_l * length((brdf.to_camera * axes) * alphas);
    let shadowing = brdf.n_dot_v * length((to_light * axes) * alphas);
    return n_dot_l / (2.0 * PI * alphas.x * alphas.y * spread * spread * (masking + shadowing));
}

// Estevez and Kulla's distribution of fibres, with Neubelt and Pettineo's visibility, times the light's cosine.
fn sheen_lobe(brdf: Brdf, n_dot_l: f32, halfway: vec3f) -> f32 {
    let n_dot_h = dot(brdf.normal, halfway);
    let power = 1.0 / (brdf.sheen_roughness * brdf.sheen_roughness);
    let distribution = (2.0 + power) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-7), 0.5 * power) / (2.0 * PI);
    return distribution * n_dot_l / (4.0 * (n_dot_l + brdf.n_dot_v - n_dot_l * brdf.n_dot_v));
}

// The light that leaves for each unit that arrives from a direction.
fn reflected(brdf: Brdf, to_light: vec3f) -> vec3f {
    let n_dot_l = saturate(dot(brdf.normal, to_light));
    let halfway = direction_or(to_light + brdf.to_camera, brdf.normal);
    let schlick = schlick_weight(dot(halfway, brdf.to_camera));
    var lobe: f32;
    if HAS_ANISOTROPY {
        lobe = stretched_lobe(brdf, to_light, halfway);
    } else {
        lobe = round_lobe(brdf.normal, brdf.n_dot_v, brdf.roughness, to_light, halfway);
    }
    var sum = brdf.diffuse * (n_dot_l / PI) + mix(brdf.specular.face_on, brdf.specular.edge_on, schlick) * lobe;
    if HAS_SHEEN {
        sum += brdf.sheen * sheen_lobe(brdf, n_dot_l, halfway);
    }
    if HAS_CLEARCOAT {
        let coat = round_lobe(brdf.coat_normal, brdf.coat_n_dot_v, brdf.coat_roughness, to_light, halfway);
        sum += mix(brdf.coat.face_on, brdf.coat.edge_on, schlick) * coat;
    }
    return sum;
}
