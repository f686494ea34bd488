// From a surface to the light that leaves it, by the metallic-roughness model of glTF 2.0, appendix B.

// The largest value of a 16-bit float target.
const BRIGHTEST = 65504.0;

struct Brdf {
    normal: vec3f,
    to_camera: vec3f,
    n_dot_v: f32,
    diffuse: vec3f,
    // The reflectance face on.
    f0: vec3f,
    dielectric_f0: f32,
    roughness: f32,
}

fn brdf_of(surface: Surface, position: vec3f) -> Brdf {
    let v = to_camera(position);
    return Brdf(
        surface.normal,
        v,
        clamp(abs(dot(surface.normal, v)), 1e-4, 1.0),
        surface.color.rgb * (1.0 - surface.metallic) * (1.0 - surface.transmission),
        mix(vec3f(surface.reflectance), surface.color.rgb, surface.metallic),
        surface.reflectance,
        // A perfect mirror would reflect a punctual light in no pixel at all.
        max(surface.roughness, 0.045),
    );
}

// The light that leaves for each unit that arrives from a direction.
fn reflected(brdf: Brdf, to_light: vec3f) -> vec3f {
    let n_dot_l = saturate(dot(brdf.normal, to_light));
    let halfway = direction_or(to_light + brdf.to_camera, brdf.normal);
    let n_dot_h = saturate(dot(brdf.normal, halfway));
    let alpha = brdf.roughness * brdf.roughness;
    let alpha2 = alpha * alpha;

    let spread = (1.0 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * alpha2;
    let distribution = alpha2 / (PI * spread * spread);
    let masking = n_dot_l * sqrt(mix(brdf.n_dot_v * brdf.n_dot_v, 1.0, alpha2));
    let shadowing = brdf.n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    let visibility = 0.5 / (masking + shadowing);

    let grazing = 1.0 - saturate(dot(halfway, brdf.to_camera));
    let schlick = grazing * grazing * grazing * grazing * grazing;
    let diffuse = brdf.diffuse * (1.0 - mix(brdf.dielectric_f0, 1.0, schlick)) / PI;
    return (diffuse + mix(brdf.f0, vec3f(1.0), schlick) * distribution * visibility) * n_dot_l;
}

// The share of light from all around that is reflected specularly, by Karis's fit to the split-sum table, from
// "Physically Based Shading on Mobile" (2014).
fn specular_weight(brdf: Brdf) -> vec3f {
    let r = brdf.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let split = vec2f(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * brdf.n_dot_v)) * r.x + r.y) + r.zw;
    return saturate(brdf.f0 * split.x + split.y);
}

// The built-in environment is a room that is brighter above than below, with round key, fill and rim lights.
const SOFT_BOX_DIRECTIONS = mat3x3f(-0.3440, 0.6880, 0.6389, 0.9209, 0.1535, 0.3581, -0.2506, 0.3509, -0.9023);
const SOFT_BOX_COLORS = mat3x3f(1.7, 1.65, 1.55, 0.6, 0.63, 0.7, 0.85, 0.85, 0.85);

// The environment as a surface mirrors it. Each light is a spherical Gaussian that roughness widens.
fn surroundings_mirrored(brdf: Brdf) -> vec3f {
    let mirror = normalize(mix(reflect(-brdf.to_camera, brdf.normal), brdf.normal, 0.45 * brdf.roughness));
    let horizon = smoothstep(-1.0, 1.0, mirror.y / (0.15 + 1.5 * brdf.roughness));
    let alpha = brdf.roughness * brdf.roughness;
    let sharpness = 1.0 / (0.04 + min(2.0 * alpha * alpha, 0.6));
    let highlights = sharpness / (2.0 * PI) * exp(sharpness * (mirror * SOFT_BOX_DIRECTIONS - 1.0));
    return (mix(0.2, 0.55, horizon) + SOFT_BOX_COLORS * highlights) * f32(view.studio);
}

// The environment as a white matte surface shows it.
fn surroundings_scattered(normal: vec3f) -> vec3f {
    let wrapped = saturate((normal * SOFT_BOX_DIRECTIONS + 0.15) / 1.15);
    return 0.36 + 0.12 * normal.y + SOFT_BOX_COLORS * wrapped / PI;
}

fn studio_light(brdf: Brdf) -> vec3f {
    return mix(brdf.diffuse * surroundings_scattered(brdf.normal), surroundings_mirrored(brdf), specular_weight(brdf));
}

// The light that leaves a surface towards the camera, not yet multiplied by alpha.
fn shade(surface: Surface, position: vec3f) -> vec3f {
    var color = surface.color.rgb;
    if !surface.unlit {
        let brdf = brdf_of(surface, position);
        color = surface.emissive;
        if view.studio != 0u {
            color += studio_light(brdf) * surface.occlusion;
        }
        color += punctual_lights(brdf, position);
    }
    return min(max(color, vec3f(0.0)), vec3f(BRIGHTEST));
}
