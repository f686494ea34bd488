// Where a fragment reads one of its material's textures.

import package::gpu_scene::materials::uv_mapping_of;
import super::types::Fragment;

struct TextureLookup {
    uv: vec2f,
    dx: vec2f,
    dy: vec2f,
    layer: u32,
}

fn texture_lookup(fragment: Fragment, slot: u32) -> TextureLookup {
    let mapping = uv_mapping_of(fragment.material, slot);
    return TextureLookup(
        mapping.linear * select(fragment.uv.xy, fragment.uv.zw, mapping.second_set) + mapping.offset,
        mapping.linear * select(fragment.uv_dx.xy, fragment.uv_dx.zw, mapping.second_set),
        mapping.linear * select(fragment.uv_dy.xy, fragment.uv_dy.zw, mapping.second_set),
        mapping.layer,
    );
}
