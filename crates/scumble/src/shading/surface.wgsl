// From a point on any kind of geometry to what its material is like there.
//
// Derivatives are arguments and not built-ins, so that compute shaders can call these functions too.

struct Fragment {
    // Relative to the eye.
    position: vec3f,
    // Its change over one pixel to the right, and one down.
    position_dx: vec3f,
    position_dy: vec3f,
    // Of the front face, of any length; zero to shade flat.
    normal: vec3f,
    // With the sign of the bitangent; zero to follow the texture coordinates.
    tangent: vec4f,
    // Both sets.
    uv: vec4f,
    uv_dx: vec4f,
    uv_dy: vec4f,
    // Multiplies the material's.
    color: vec4f,
    front_facing: bool,
    material: u32,
    slot: u32,
}

struct Surface {
    // With straight alpha.
    color: vec4f,
    // A unit vector on the side that is seen.
    normal: vec3f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    unlit: bool,
    // What a dielectric reflects face on.
    reflectance: f32,
    transmission: f32,
}

struct TextureLookup {
    uv: vec2f,
    dx: vec2f,
    dy: vec2f,
}

fn texture_lookup(fragment: Fragment, slot: u32) -> TextureLookup {
    let mapping = uv_mapping_of(fragment.material, slot);
    return TextureLookup(
        mapping.linear * select(fragment.uv.xy, fragment.uv.zw, mapping.second_set) + mapping.offset,
        mapping.linear * select(fragment.uv_dx.xy, fragment.uv_dx.zw, mapping.second_set),
        mapping.linear * select(fragment.uv_dy.xy, fragment.uv_dy.zw, mapping.second_set),
    );
}

fn base_color(fragment: Fragment) -> vec4f {
    let material = material_of(fragment.material);
    let color = material.color * fragment.color * sample_color(fragment);
    let alpha = select(saturate(color.a), step(material.alpha_cutoff, saturate(color.a)), material.rounds_alpha);
    return vec4f(max(color.rgb, vec3f(0.0)), alpha);
}

// Whether an alpha-masked material has a hole here.
fn is_cut_out(fragment: Fragment) -> bool {
    return base_color(fragment).a < material_of(fragment.material).alpha_cutoff;
}

// The normal of the plane that the fragment lies in, on the side that is seen.
fn flat_normal(fragment: Fragment) -> vec3f {
    let across = direction_or(fragment.position_dx, vec3f(0.0));
    let down = direction_or(fragment.position_dy, vec3f(0.0));
    return direction_or(cross(down, across), -view.forward);
}

// The interpolated normal, before any normal map, on the side that is seen.
fn smooth_normal(fragment: Fragment) -> vec3f {
    return direction_or(select(-fragment.normal, fragment.normal, fragment.front_facing), flat_normal(fragment));
}

fn mapped_normal(fragment: Fragment, normal: vec3f, scale: f32) -> vec3f {
    // As glTF has it, a back face takes the front face's normal and reverses it.
    let side = select(-1.0, 1.0, fragment.front_facing);
    let front = normal * side;
    var along_u = fragment.tangent.xyz;
    var handedness = fragment.tangent.w;
    if dot(along_u, along_u) == 0.0 {
        let at = texture_lookup(fragment, NORMAL_SLOT);
        let orientation = sign(at.dx.x * at.dy.y - at.dy.x * at.dx.y);
        along_u = (fragment.position_dx * at.dy.y - fragment.position_dy * at.dx.y) * orientation;
        // Green points up the image, against v, and the screen's y runs down: the two reversals cancel.
        handedness = orientation * side;
    }
    let tangent = direction_or(along_u - front * dot(front, along_u), vec3f(0.0));
    let bitangent = cross(front, tangent) * select(-1.0, 1.0, handedness >= 0.0);
    let texel = sample_normal(fragment).xyz * 2.0 - 1.0;
    return direction_or((tangent * texel.x + bitangent * texel.y) * scale + front * texel.z, front) * side;
}

fn surface_at(fragment: Fragment) -> Surface {
    let material = material_of(fragment.material);
    var normal = smooth_normal(fragment);
    if HAS_NORMAL_TEXTURE {
        normal = mapped_normal(fragment, normal, material.normal_scale);
    }
    let metallic_roughness = sample_metallic_roughness(fragment);
    let amplitude = (material.ior - 1.0) / (material.ior + 1.0);
    return Surface(
        base_color(fragment),
        normal,
        material.emissive * sample_emissive(fragment).rgb,
        saturate(material.metallic * metallic_roughness.b),
        saturate(material.roughness * metallic_roughness.g),
        mix(1.0, sample_occlusion(fragment).r, material.occlusion_strength),
        material.unlit,
        amplitude * amplitude,
        saturate(material.transmission * sample_transmission(fragment).r),
    );
}
