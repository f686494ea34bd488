// What a material's own shader is checked against: the signatures of `helpers.wesl`, and a call from the strictest stage.

const PI = 3.14159265;

fn parameter(fragment: Fragment, index: u32) -> vec4f { return vec4f(); }
fn payload(fragment: Fragment) -> vec4u { return vec4u(); }
fn world_position(fragment: Fragment) -> vec3f { return vec3f(); }
fn view_direction(fragment: Fragment) -> vec3f { return vec3f(); }

@compute @workgroup_size(1)
fn check_material_shader() {
    let surface: Surface = custom__surface(Fragment(), Surface());
}
