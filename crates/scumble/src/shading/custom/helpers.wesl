// What a material's own shader can call, apart from its textures. `signatures.wgsl` must declare the same.

import material::sample_all;
import package::gpu_scene::looks::payload_of;
import package::gpu_scene::materials::parameter_of;
import package::shading::types::{Fragment, Surface};
import package::view::uniform::{to_camera, view};

const PI = package::gpu::math::PI;

fn parameter(fragment: Fragment, index: u32) -> vec4f {
    return parameter_of(fragment.material, index);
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
    // The shader's own text joins after linking, so the linker must be told here not to drop what that may use.
    if false {
        _ = PI;
        _ = parameter(fragment, 0u);
        _ = payload(fragment);
        _ = world_position(fragment);
        _ = view_direction(fragment);
        sample_all(fragment);
    }
    return custom__surface(fragment, base);
}
