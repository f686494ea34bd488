// What a material's own shader can call, apart from its textures. `signatures.wgsl` must declare the same.

fn parameter(fragment: Fragment, index: u32) -> vec4f {
    let row = fragment.material * MATERIAL_ROWS + MATERIAL_PARAMETER_ROW + index;
    return select(vec4f(0.0), bitcast<vec4f>(materials(row)), index < MATERIAL_ROWS - MATERIAL_PARAMETER_ROW);
}

fn payload(fragment: Fragment) -> vec4u {
    return payload_of(fragment.slot);
}

fn world_position(fragment: Fragment) -> vec3f {
    return (fragment.position + view.eye_low) + view.eye_high;
}

fn view_direction(fragment: Fragment) -> vec3f {
    return to_camera(fragment.position);
}

fn customised(fragment: Fragment, base: Surface) -> Surface {
    return custom__surface(fragment, base);
}
