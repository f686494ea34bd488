// From a surface to the light that leaves it.

// The largest value of a 16-bit float target.
const BRIGHTEST = 65504.0;

// The environment through a lobe. A rough one leans from the mirror's direction towards the normal.
fn surroundings_in_lobe(normal: vec3f, v: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    // A lobe of the least roughness stands for a mirror.
    let blur = select(roughness, 0.0, roughness <= LEAST_ROUGHNESS);
    return surroundings(direction_or(mix(reflect(-v, normal), normal, alpha), normal), blur);
}

// The environment as the microfacets mirror it.
fn surroundings_mirrored(brdf: Brdf) -> vec3f {
    var normal = brdf.normal;
    if HAS_ANISOTROPY {
        // Brushed metal mirrors as a row of cylinders would, so the normal bends about their axis towards the camera.
        let axis = cross(normal, brdf.anisotropy_direction);
        let bent = direction_or(brdf.to_camera - axis * dot(axis, brdf.to_camera), normal);
        let kept = 1.0 - brdf.anisotropy * (1.0 - brdf.roughness);
        normal = direction_or(mix(bent, normal, kept * kept * kept * kept), normal);
    }
    return surroundings_in_lobe(normal, brdf.to_camera, brdf.roughness);
}

fn environment_light(brdf: Brdf) -> vec3f {
    let scattered = surroundings(brdf.normal, 1.0);
    var sum = brdf.diffuse * scattered + brdf.specular.albedo * surroundings_mirrored(brdf);
    if HAS_SHEEN {
        let wide = surroundings_in_lobe(brdf.normal, brdf.to_camera, mix(0.5, 1.0, brdf.sheen_roughness));
        sum += brdf.sheen * brdf.sheen_albedo * wide;
    }
    if HAS_CLEARCOAT {
        sum += brdf.coat.albedo * surroundings_in_lobe(brdf.coat_normal, brdf.to_camera, brdf.coat_roughness);
    }
    return sum;
}

// The light that leaves a surface towards the camera, not yet multiplied by alpha.
fn shade(surface: Surface, position: vec3f) -> vec3f {
    var color = surface.color.rgb;
    if !surface.unlit {
        let brdf = brdf_of(surface, position);
        color = surface.emissive * view.exposure * (1.0 - brdf.coat.albedo);
        if HAS_ENVIRONMENT {
            color += environment_light(brdf) * surface.occlusion * openness_at(position);
        }
        color += punctual_lights(brdf, position) * view.light_scale;
    }
    return min(max(color, vec3f(0.0)), vec3f(BRIGHTEST));
}
