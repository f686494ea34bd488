// From a point on any kind of geometry to what its material is like there.
//
// Derivatives are arguments and not built-ins, so that compute shaders can call these functions too.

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

fn stock_color(fragment: Fragment) -> vec4f {
    return material_of(fragment.material).color * fragment.color * sample_color(fragment);
}

fn valid_color(fragment: Fragment, color: vec4f) -> vec4f {
    let material = material_of(fragment.material);
    let alpha = select(saturate(color.a), step(material.alpha_cutoff, saturate(color.a)), material.rounds_alpha);
    return vec4f(max(color.rgb, vec3f(0.0)), alpha);
}

// The colour of `surface_at`, without the rest of its work.
fn base_color(fragment: Fragment) -> vec4f {
    if HAS_CUSTOM_SURFACE {
        return valid_color(fragment, customised(fragment, stock_surface(fragment)).color);
    }
    return valid_color(fragment, stock_color(fragment));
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

// The tangent, the bitangent and the normal. Without a tangent of its own, a fragment follows a slot's coordinates.
fn tangent_axes(fragment: Fragment, normal: vec3f, slot: u32) -> mat3x3f {
    // As glTF has it, a back face takes the front face's normal and reverses it.
    let side = select(-1.0, 1.0, fragment.front_facing);
    let front = normal * side;
    var along_u = fragment.tangent.xyz;
    var handedness = fragment.tangent.w;
    if dot(along_u, along_u) == 0.0 {
        let at = texture_lookup(fragment, slot);
        let orientation = sign(at.dx.x * at.dy.y - at.dy.x * at.dx.y);
        along_u = (fragment.position_dx * at.dy.y - fragment.position_dy * at.dx.y) * orientation;
        // Green points up the image, against v, and the screen's y runs down: the two reversals cancel.
        handedness = orientation * side;
    }
    let tangent = direction_or(along_u - front * dot(front, along_u), vec3f(0.0));
    let bitangent = cross(front, tangent) * select(-1.0, 1.0, handedness >= 0.0);
    return mat3x3f(tangent, bitangent, front) * side;
}

fn mapped_normal(axes: mat3x3f, texel: vec4f, scale: f32) -> vec3f {
    return direction_or(axes * ((texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0)), axes[2]);
}

// The surface as the material's numbers and textures have it.
fn stock_surface(fragment: Fragment) -> Surface {
    let material = material_of(fragment.material);
    let normal = smooth_normal(fragment);
    let metallic_roughness = sample_metallic_roughness(fragment);
    let amplitude = (material.ior - 1.0) / (material.ior + 1.0);
    var surface: Surface;
    surface.color = stock_color(fragment);
    surface.normal = normal;
    if HAS_NORMAL_TEXTURE {
        let axes = tangent_axes(fragment, normal, NORMAL_SLOT);
        surface.normal = mapped_normal(axes, sample_normal(fragment), material.normal_scale);
    }
    surface.emissive = material.emissive * sample_emissive(fragment).rgb;
    surface.metallic = material.metallic * metallic_roughness.b;
    surface.roughness = material.roughness * metallic_roughness.g;
    surface.occlusion = mix(1.0, sample_occlusion(fragment).r, material.occlusion_strength);
    surface.unlit = material.unlit;
    surface.reflectance = amplitude * amplitude;
    surface.transmission = material.transmission * sample_transmission(fragment).r;
    return with_lobes(surface, fragment, normal);
}

fn surface_at(fragment: Fragment) -> Surface {
    var surface = stock_surface(fragment);
    if HAS_CUSTOM_SURFACE {
        let normal = surface.normal;
        surface = customised(fragment, surface);
        surface.normal = direction_or(surface.normal, normal);
        surface.reflectance = saturate(surface.reflectance);
        // Only glass is drawn with anything behind it to show.
        surface.transmission *= f32(material_of(fragment.material).transmission > 0.0);
    }
    surface.color = valid_color(fragment, surface.color);
    surface.metallic = saturate(surface.metallic);
    surface.roughness = saturate(surface.roughness);
    surface.transmission = saturate(surface.transmission);
    return with_valid_lobes(surface);
}
