// The albedo that a surface with a material reports or, to the shadow map of glass, the light that it lets through.

import package::gpu_scene::materials::material_of;
import package::shading::surface::{base_color, surface_at};
import package::shading::types::Fragment;
import package::view::uniform::to_camera;
import super::ids::note_albedo;

// For the faces behind the nearest, which a map does not hold. It also keeps the shadow of clear glass in sight.
const UNSEEN_FACES = 0.8;

// Light loses what two faces reflect and the volume absorbs. A solid also bends it aside, most of all at its rim.
fn light_through(fragment: Fragment) -> vec3f {
    let surface = surface_at(fragment);
    let material = material_of(fragment.material);
    let cosine = saturate(abs(dot(surface.normal, to_camera(fragment.position))));
    let kept = 1.0 - mix(surface.reflectance, 1.0, pow(max(1.0 - cosine, 1e-6), 5.0));
    let through_solid = exp(-material.absorption * material.thickness) * select(1.0, sqrt(cosine), material.thickness > 0.0);
    let passed = surface.color.rgb * surface.transmission * (1.0 - surface.metallic) * kept * kept * through_solid;
    return mix(vec3f(1.0), UNSEEN_FACES * passed, surface.color.a);
}

fn note_surface(fragment: Fragment) {
    @if(TINTS) note_albedo(light_through(fragment));
    @elif(ALBEDO) note_albedo(base_color(fragment).rgb);
}
